"""Keeps the browser's Back button working on pages that answer a form."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def keep_posted_pages(get_response: View) -> View:
    """Drops `Vary: Cookie` from the answer to a POST, which no shared cache keeps anyway.

    A browser goes back to such a page only from its own cache. With that header, any cookie set
    since, such as a first CSRF token, would make it show an error instead.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method == "POST" and response.get("Vary") == "Cookie":
            del response["Vary"]
        return response

    return middleware
