from collections.abc import Iterable

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request


class AsciiJSONRenderer(JSONRenderer):
    """Escapes non-ASCII, since an imported record may hold a surrogate that UTF-8 cannot encode."""

    ensure_ascii = True


class AlwaysJSON(DefaultContentNegotiation):
    """A client that asks for something else is better served by JSON than by a 406."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
