"""Waitress, made to refuse a request in the same form as the site does."""

import json
from http import HTTPStatus
from typing import Any

from django.conf import settings
from waitress import utilities
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server

from errorkb.access.failures import refusal_page
from errorkb.access.outages import outage_of
from errorkb.errors import InputError

_THREADS = 8
_CONNECTIONS = 500


class _Refusal(utilities.Error):
    def __init__(self, code: int, reason: str, for_browser: bool) -> None:
        super().__init__(reason)
        self.code, self._for_browser = code, for_browser

    def to_response(self, ident: str | None = None) -> Any:
        if self._for_browser:
            kind, body = "text/html; charset=utf-8", refusal_page(self.code, self.body)
        else:
            kind, body = "application/json", json.dumps({"error": self.body})
        status = f"{self.code} {HTTPStatus(self.code).phrase}"
        return status, [("Content-Type", kind)], body.encode()


class _Parser(HTTPRequestParser):
    def received(self, data: bytes) -> int:
        try:
            consumed = super().received(data)
        except OSError as error:
            # A large body waits in a temporary file.
            if not (outage := outage_of(error)):
                raise
            self._refuse(503, outage)
            return len(data)
        if isinstance(self.error, utilities.RequestEntityTooLarge):
            megabytes = settings.ERRORKB_MAX_LOG_BYTES / 2**20
            self._refuse(413, f"the request is over this server's limit of {megabytes:g} MB")
        elif self.error and not isinstance(self.error, _Refusal):
            self._refuse(self.error.code, f"{self.error.reason.lower()}: {self.error.body}")
        return consumed

    def _refuse(self, code: int, reason: str) -> None:
        self.error = _Refusal(code, reason, "text/html" in self.headers.get("ACCEPT", ""))
        # A client that asks before it uploads is spared the upload.
        self.completed, self.expect_continue = True, False


class _Channel(HTTPChannel):
    parser_class = _Parser


def listen(application: Any, host: str, port: int) -> tuple[Any, int]:
    """The server, ready to run, and its port: a free one if 0 was asked for."""
    sockets: dict[int, Any] = {}
    try:
        server = create_server(
            application,
            sockets,
            host=host,
            port=port,
            threads=_THREADS,
            connection_limit=_CONNECTIONS,
            asyncore_use_poll=True,
            ident="errorkb",
            max_request_body_size=settings.ERRORKB_MAX_REQUEST_BYTES,
            # The site decides what to believe, so that it does alike under any server.
            clear_untrusted_proxy_headers=False,
        )
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(f"cannot listen on {host} port {port}: {error}") from error
    listeners = [each for each in sockets.values() if isinstance(each, BaseWSGIServer)]
    for listener in listeners:
        listener.channel_class = _Channel
    return server, int(listeners[0].getsockname()[1])
