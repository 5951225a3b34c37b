"""One web process. Waitress takes in whole requests, and each lane's threads answer its own."""

import json
import socket
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any, cast

from django.conf import settings
from waitress import utilities, wasyncore
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer
from waitress.task import ThreadedTaskDispatcher

from errorkb.access.failures import refusal_page
from errorkb.access.lanes import LANES, LARGE_LOGS, PAGES, SMALL_LOGS, Lane, lane_of
from errorkb.access.outages import outage_of
from errorkb.cli.serving.memory import release_memory

STOP_SECONDS = 5
_CONNECTIONS = 500
_RETRY_SECONDS = 5
# After a request this large or this slow, it is worth the time to hand memory back.
_HUNGRY_BYTES, _HUNGRY_SECONDS = 8 << 20, 2
_POLL_SECONDS = 0.2
_RECEIVED_AT_ONCE = 1 << 18
# A page needs Python's lock dozens of times, and waits this long each time for a diagnosis.
_SWITCH_SECONDS = 0.0002
# A request that is being answered weighs as much as this many idle connections.
_BUSY_WEIGHT = 4
# Time enough for a process with less to do to take a new connection.
_GIVE_WAY_SECONDS = 0.002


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
        retry = [("Retry-After", str(_RETRY_SECONDS))] if self.code == 503 else []
        return status, [("Content-Type", kind), *retry], body.encode()


class _Parser(HTTPRequestParser):
    path: str
    query: str

    @property
    def lane(self) -> Lane:
        if self.error:
            return PAGES
        return lane_of(str(self.command), self.path, self.body_bytes_received, self.query)

    def received(self, data: bytes) -> int:
        try:
            consumed = super().received(data)
        except OSError as error:
            # A large body waits in a temporary file.
            if not (outage := outage_of(error)):
                raise
            self.refuse(503, outage)
            return len(data)
        if isinstance(self.error, utilities.RequestEntityTooLarge):
            megabytes = settings.ERRORKB_MAX_LOG_BYTES / 2**20
            self.refuse(413, f"the request is over this server's limit of {megabytes:g} MB")
        elif self.error and not isinstance(self.error, _Refusal):
            self.refuse(self.error.code, f"{self.error.reason.lower()}: {self.error.body}")
        return consumed

    def refuse(self, code: int, reason: str) -> None:
        self.error = _Refusal(code, reason, "text/html" in self.headers.get("ACCEPT", ""))
        # A client that asks before it uploads is spared the upload.
        self.completed, self.expect_continue = True, False


class _Channel(HTTPChannel):
    """One connection."""

    parser_class = _Parser

    @property
    def lane(self) -> Lane | None:
        """Of the request that is waiting or being answered."""
        return next((cast(_Parser, request).lane for request in self.requests[:1]), None)

    def readable(self) -> bool:
        """Reading on during a diagnosis is how we learn that its client has left."""
        return super().readable() and self.lane in (None, SMALL_LOGS, LARGE_LOGS)

    def service(self) -> None:
        start, size = time.monotonic(), self.requests[0].body_bytes_received
        super().service()
        if size > _HUNGRY_BYTES or time.monotonic() - start > _HUNGRY_SECONDS:
            release_memory()


class _Lanes:
    """Stands in for Waitress's single pool of threads."""

    def __init__(self) -> None:
        self._pools = {lane: ThreadedTaskDispatcher() for lane in LANES}
        for lane, pool in self._pools.items():
            pool.set_thread_count(lane.threads)

    def add_task(self, channel: _Channel) -> None:
        lane = channel.lane or PAGES
        waiting = cast(list[_Channel], list(self._pools[lane].queue))
        if sum(each.connected for each in waiting) >= lane.most_waiting:
            reason = f"the server is busy with other {lane.name}; try again shortly"
            cast(_Parser, channel.requests[0]).refuse(503, reason)
            lane = PAGES
        self._pools[lane].add_task(cast(Any, channel))

    def shutdown(self) -> None:
        for pool in self._pools.values():
            pool.set_thread_count(0)


class _Listener(TcpWSGIServer):
    channel_class = _Channel
    should_give_way: Callable[[], bool]

    def handle_accept(self) -> None:
        if self.should_give_way():
            time.sleep(_GIVE_WAY_SECONDS)
        super().handle_accept()


class WebProcess:
    """`should_give_way` says whether another process on these sockets has less to do."""

    def __init__(
        self,
        application: Any,
        sockets: Sequence[socket.socket],
        should_give_way: Callable[[], bool] = bool,
    ) -> None:
        self._watched: dict[int, Any] = {}
        self._lanes = _Lanes()
        self._listeners = [self._listener(application, each) for each in sockets]
        for listener in self._listeners:
            listener.should_give_way = should_give_way

    @property
    def load(self) -> int:
        return sum(_BUSY_WEIGHT if channel.requests else 1 for channel in self._channels())

    def serve_while(self, is_wanted: Callable[[], bool]) -> None:
        """Requests that have arrived by the end get a few seconds to finish."""
        usual_switch = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        with suppress(KeyboardInterrupt):
            while is_wanted():
                self._poll()
        for listener in self._listeners:
            # The listener's own `close` would also stop threads from handing over their replies.
            wasyncore.dispatcher.close(listener)
        give_up_at = time.monotonic() + STOP_SECONDS
        while self._is_answering() and time.monotonic() < give_up_at:
            self._poll()
        self._lanes.shutdown()
        wasyncore.close_all(self._watched)
        sys.setswitchinterval(usual_switch)

    def _poll(self) -> None:
        wasyncore.loop(_POLL_SECONDS, use_poll=True, map=self._watched, count=1)

    def _channels(self) -> list[_Channel]:
        return [each for each in list(self._watched.values()) if isinstance(each, _Channel)]

    def _is_answering(self) -> bool:
        return any(each.requests or each.total_outbufs_len for each in self._channels())

    def _listener(self, application: Any, bound: socket.socket) -> _Listener:
        adjustments = Adjustments(
            connection_limit=_CONNECTIONS,
            ident="errorkb",
            max_request_body_size=settings.ERRORKB_MAX_REQUEST_BYTES,
            recv_bytes=_RECEIVED_AT_ONCE,
            channel_request_lookahead=1,
            # The site decides what to believe, so that it does alike under any server.
            clear_untrusted_proxy_headers=False,
        )
        return _Listener(
            application,
            self._watched,
            _sock=bound,
            dispatcher=cast(Any, self._lanes),
            adj=adjustments,
            sockinfo=(bound.family, bound.type, bound.proto, bound.getsockname()),
            bind_socket=False,
        )
