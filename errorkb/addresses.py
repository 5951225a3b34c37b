"""The address at which a request reached this site."""

from django.http import HttpRequest


def base_url(request: HttpRequest) -> str:
    """Such as "https://errors.example.com", with no slash at its end."""
    return request.build_absolute_uri("/").removesuffix("/")
