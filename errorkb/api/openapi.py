"""The OpenAPI schema, and the page that shows it."""

from functools import cache
from typing import Any

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from errorkb.addresses import base_url
from errorkb.api import shapes
from errorkb.api.tokens import TokenAuthentication

_FAILURES = {
    "4XX": "The request was refused; `error` says why.",
    "503": "The database is down, or the disk is full.",
}


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def complete(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """Add what all routes share."""
    result["components"].setdefault("schemas", {}).update(shapes.COMPONENTS)
    result["paths"] = {path.rstrip("/"): item for path, item in result["paths"].items()}
    content = {"application/json": {"schema": shapes.ERROR}}
    for item in result["paths"].values():
        for operation in item.values():
            for status, description in _FAILURES.items():
                operation["responses"][status] = {"description": description, "content": content}
    return result


@cache
def _schema() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


class SchemaView(APIView):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(_schema())


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    """Whoever tries /api is looking for the docs."""
    if "text/html" in request.headers.get("Accept", ""):
        return redirect("api:docs")
    pages = {name: base_url(request) + reverse(f"api:{name}") for name in ("docs", "schema")}
    return JsonResponse(pages)


# Swagger UI's icons are data: URLs in its stylesheet.
@csp_update({"img-src": ["'self'", "data:"]})
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api.html")
