"""Cuts live logs into overlapping windows, each of which is diagnosed as a whole log."""

import os
import queue
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from io import FileIO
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
_COMPARED_BYTES = 4096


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
    """Starts again from the top whenever the file is rotated or truncated."""
    while True:
        with path.open("rb", buffering=0) as file:
            last = b""
            while _still_holds(file, last):
                was_rotated = _was_rotated(path, file)
                if chunk := file.read(_CHUNK_BYTES):
                    last = (last + chunk)[-_COMPARED_BYTES:]
                    yield chunk
                elif path.exists() and not path.is_file():
                    # A named pipe has ended.
                    return
                elif was_rotated:
                    break
                else:
                    time.sleep(PAUSE_SECONDS / 4)
        if last and not last.endswith(b"\n"):
            yield b"\n"


def _still_holds(file: FileIO, last: bytes) -> bool:
    """Its size does not show that a file was truncated, if it has already grown again."""
    if not file.seekable():
        return True
    file.seek(-len(last), os.SEEK_CUR)
    return file.read(len(last)) == last


def _was_rotated(path: Path, file: FileIO) -> bool:
    """Between a rotation's two steps there is no new file yet, so the old one is kept."""
    with suppress(FileNotFoundError):
        return not os.path.samestat(path.stat(), os.fstat(file.fileno()))
    return False
