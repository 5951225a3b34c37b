"""Live logs, cut into overlapping windows that can each be diagnosed whole."""

import os
import queue
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from errorkb.errors import InputError

# A traceback is written in one burst, so a pause means that it is complete.
PAUSE_SECONDS = 0.4
# A log that never pauses is cut this often.
_LONGEST_SECONDS = 2.0
_WINDOW_BYTES = 4 << 20
# Carried into the next window, so that a traceback cut in two is seen whole there.
_OVERLAP_BYTES = 64 << 10
_CHUNK_BYTES = 1 << 16


@dataclass(frozen=True, slots=True)
class Window:
    name: str
    data: bytes
    lines_before: int
    # False if it was cut while the log was still flowing.
    is_complete: bool

    def holds_whole(self, last: int) -> bool:
        """Whether a finding that ends on this line is clear of the cuts at either end."""
        if self.lines_before and last <= self.data.count(b"\n", 0, _OVERLAP_BYTES // 2):
            return False
        return self.is_complete or last < self.data.count(b"\n") - 1


@dataclass(slots=True)
class _Stream:
    name: str
    data: bytearray = field(default_factory=bytearray)
    lines_before: int = 0
    # When the oldest and newest bytes that are not yet in a complete window arrived.
    first: float | None = None
    last: float = 0.0

    def add(self, chunk: bytes) -> None:
        self.data += chunk
        self.last = time.monotonic()
        self.first = self.first or self.last

    def window(self, *, has_ended: bool, is_idle: bool) -> Window | None:
        if self.first is None:
            return None
        now = time.monotonic()
        is_complete = has_ended or (is_idle and now - self.last >= PAUSE_SECONDS)
        if not (is_complete or now - self.first > _LONGEST_SECONDS or self._is_full()):
            return None
        # Half a line waits for its other half.
        end = len(self.data) if has_ended else self.data.rfind(b"\n") + 1
        window = Window(self.name, bytes(self.data[:end]), self.lines_before, is_complete)
        self.first = None if is_complete else now
        self._keep_overlap()
        return window

    def _is_full(self) -> bool:
        return len(self.data) > _WINDOW_BYTES

    def _keep_overlap(self) -> None:
        if (start := len(self.data) - _OVERLAP_BYTES) > 0:
            start = self.data.find(b"\n", start) + 1 or start
            self.lines_before += self.data.count(b"\n", 0, start)
            del self.data[:start]


# A stream's position, and its next bytes: none at its end, or the reason why it can't be read.
_Arrivals = queue.Queue[tuple[int, bytes | OSError]]


def follow(names: Sequence[str]) -> Iterator[Window]:
    """Standard input ("-") is read until it closes; a file, from its start and for ever."""
    arrivals: _Arrivals = queue.Queue(maxsize=64)
    streams = {n: _Stream("" if name == "-" else name) for n, name in enumerate(names)}
    for number, name in enumerate(names):
        threading.Thread(target=_feed, args=(name, number, arrivals), daemon=True).start()
    while streams:
        ended = None
        with suppress(queue.Empty):
            number, chunk = arrivals.get(timeout=PAUSE_SECONDS / 4)
            if isinstance(chunk, OSError):
                raise InputError(f"cannot read {names[number]}: {chunk.strerror}")
            streams[number].add(chunk)
            ended = None if chunk else number
        for number, stream in list(streams.items()):
            if window := stream.window(has_ended=number == ended, is_idle=arrivals.empty()):
                yield window
        if ended is not None:
            del streams[ended]


def _feed(name: str, number: int, arrivals: _Arrivals) -> None:
    try:
        for chunk in _read_to_end(0) if name == "-" else _tail(Path(name)):
            arrivals.put((number, chunk))
        arrivals.put((number, b""))
    except OSError as error:
        arrivals.put((number, error))


def _read_to_end(descriptor: int) -> Iterator[bytes]:
    return iter(lambda: os.read(descriptor, _CHUNK_BYTES), b"")


def _tail(path: Path) -> Iterator[bytes]:
    while True:
        with path.open("rb", buffering=0) as file:
            while not _was_replaced(path, file.fileno()):
                yield from _read_to_end(file.fileno())
                if not path.is_file() and path.exists():
                    return
                time.sleep(PAUSE_SECONDS / 4)
            yield from _read_to_end(file.fileno())


def _was_replaced(path: Path, descriptor: int) -> bool:
    """By rotation or truncation. Between a rotation's two steps there is no file to turn to."""
    if not path.is_file():
        return False
    now = path.stat()
    is_same = os.path.samestat(now, os.fstat(descriptor))
    return not is_same or now.st_size < os.lseek(descriptor, 0, os.SEEK_CUR)
