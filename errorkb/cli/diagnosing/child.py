"""Running a command with its output passed through, and the end of that output kept."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

KEPT_BYTES = 32 << 20
_CHUNK_BYTES = 1 << 16
# A process that the command left running may hold its output open for ever.
_DRAIN_SECONDS = 1.0


def _signals(*names: str) -> list[int]:
    return [getattr(signal, name) for name in names if hasattr(signal, name)]


_STOPPING = _signals("SIGINT", "SIGTERM", "SIGHUP")
# A program may take the others as a request, to reopen its log or print its threads, and go on.
_PASSED_ON = [*_STOPPING, *_signals("SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGALRM")]
_FROM_KEYBOARD = _signals("SIGINT", "SIGQUIT")


@dataclass(frozen=True, slots=True)
class ChildOutcome:
    # As a shell gives it: 128 + N for signal N.
    status: int
    output: bytes
    # Lines before `output` that were not kept.
    dropped_lines: int
    was_stopped: bool


class _Tail:
    """The last lines of both streams, in the order in which they arrived."""

    def __init__(self) -> None:
        self._chunks: deque[bytes] = deque()
        self._size = 0
        self._dropped_lines = 0
        self._lock = threading.Lock()

    def add(self, chunk: bytes) -> None:
        with self._lock:
            self._chunks.append(chunk)
            self._size += len(chunk)
            while self._size > KEPT_BYTES:
                oldest = self._chunks.popleft()
                self._size -= len(oldest)
                self._dropped_lines += oldest.count(b"\n")

    def take(self) -> tuple[bytes, int]:
        with self._lock:
            return b"".join(self._chunks), self._dropped_lines


class _Relay(threading.Thread):
    """Copies one of the command's streams to ours, and to the tail in whole lines."""

    def __init__(self, target: int, tail: _Tail) -> None:
        super().__init__(daemon=True)
        self._target, self._tail = target, tail
        self._reader, self.writer = _channel_like(target)
        self._partial = b""
        self._is_writing = False

    def run(self) -> None:
        # Reading a terminal ends with EIO, and writing fails once our own reader has gone.
        # Either way the stream is closed, so that the command gets its usual SIGPIPE.
        with suppress(OSError), os.fdopen(self._reader, "rb", buffering=0) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                self._keep(chunk)
                self._write(chunk)

    def finish(self) -> None:
        # Time spent waiting for a slow reader of ours does not count.
        waited = 0.0
        while self.is_alive() and waited < _DRAIN_SECONDS:
            self.join(0.02)
            waited += 0 if self._is_writing else 0.02
        if self._partial:
            self._tail.add(self._partial + b"\n")

    def _keep(self, chunk: bytes) -> None:
        data = self._partial + chunk
        end = len(data) if len(self._partial) > _CHUNK_BYTES else data.rfind(b"\n") + 1
        self._partial = data[end:]
        self._tail.add(data[:end])

    def _write(self, chunk: bytes) -> None:
        self._is_writing = True
        while chunk:
            try:
                chunk = chunk[os.write(self._target, chunk) :]
            except BlockingIOError:
                time.sleep(0.01)
        self._is_writing = False


def run_command(command: Sequence[str]) -> ChildOutcome:
    """Raises OSError if the command cannot start."""
    tail = _Tail()
    # Two pipes would lose the order in which the command wrote to one file or terminal.
    relays = [_Relay(target, tail) for target in ((1,) if _is_one_stream() else (1, 2))]
    out, err = relays[0].writer, relays[-1].writer
    try:
        # Inherited descriptors stay open, as a shell would leave them: make's job server, <(...).
        child = subprocess.Popen(command, stdout=out, stderr=err, close_fds=False)
    finally:
        for relay in relays:
            os.close(relay.writer)
    with _signals_passed_to(child) as received:
        for relay in relays:
            relay.start()
        code = child.wait()
    for relay in relays:
        relay.finish()
    if code < 0:
        # The signal is often the only clue, and the catalog knows Python's way of saying it.
        death = subprocess.CalledProcessError(code, command[0])
        tail.add(f"ERROR: {death}\n".encode(errors="replace"))
    was_stopped = any(each in _STOPPING or code == -each for each in received) or (
        os.name == "posix" and code == -signal.SIGPIPE
    )
    return ChildOutcome(code if code >= 0 else 128 - code, *tail.take(), was_stopped)


def _is_one_stream() -> bool:
    """Whether our output and error go to the same place, as after `2>&1`."""
    with suppress(OSError):
        out, err = os.fstat(1), os.fstat(2)
        # Windows gives every pipe and console the inode 0.
        return bool(out.st_ino) and os.path.samestat(out, err)
    return False


def _channel_like(target: int) -> tuple[int, int]:
    """A terminal for a terminal, so that the command keeps its colours and progress bars."""
    if sys.platform == "win32" or not os.isatty(target):
        return os.pipe()
    import termios
    import tty

    reader, writer = os.openpty()
    tty.setraw(writer)
    termios.tcsetwinsize(writer, termios.tcgetwinsize(target))
    return reader, writer


@contextmanager
def _signals_passed_to(child: subprocess.Popen[bytes]) -> Iterator[list[int]]:
    received: list[int] = []

    def handle(number: int, frame: object) -> None:
        received.append(number)
        if number not in _FROM_KEYBOARD or not _is_in_foreground():
            child.send_signal(number)

    # Under nohup, a signal that was ignored stays so.
    heeded = [number for number in _PASSED_ON if signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, handle) for number in heeded}
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _is_in_foreground() -> bool:
    """In the foreground the terminal sends Ctrl-C to the command too, so we must not repeat it."""
    if sys.platform == "win32":
        return True
    for descriptor in (0, 1, 2):
        with suppress(OSError):
            return os.tcgetpgrp(descriptor) == os.getpgrp()
    return False
