"""Shares files among processes. If one dies, the scan loses only the file that it was reading."""

import gc
import itertools
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from os import _exit

from errorkb.scanner.reader import FileScanner
from errorkb.scanner.site import FileScan, SourceFile

# Enough that a worker never waits for its next file.
_FILES_AHEAD = 8
# Syntax trees are freed at once, so a worker needs to collect garbage only rarely.
_COLLECTION_EVERY = 1000


class WorkerError(RuntimeError):
    """No worker could even start."""


class _Worker:
    def __init__(self, files: Sequence[SourceFile]) -> None:
        # A fork would copy the locks and connections of the server's other threads.
        context = get_context("spawn")
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()
        self._files = files
        self.is_ready = False
        # Positions in `files`, oldest first.
        self.given: deque[int] = deque()

    def receive(self) -> FileScan | None:
        """The next result; None at first, to say that the worker has started."""
        result: FileScan | None = self.connection.recv()
        if result is None:
            self.connection.send(self._files)
            self.is_ready = True
        else:
            self.given.popleft()
        return result

    def feed(self, waiting: deque[int]) -> None:
        while waiting and len(self.given) < _FILES_AHEAD:
            self.given.append(waiting.popleft())
            self.connection.send(self.given[-1])

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def scan_in_processes(files: Sequence[SourceFile], count: int) -> Iterator[FileScan]:
    """Results in no set order. Raises WorkerError if this program can't start workers."""
    waiting = deque(range(len(files)))
    workers: list[_Worker] = []
    try:
        workers.extend(_Worker(files) for _ in range(count))
        while waiting or any(worker.given for worker in workers):
            ready = wait([worker.connection for worker in workers])
            for worker in [each for each in workers if each.connection in ready]:
                yield from _attend(worker, workers, waiting, files)
    finally:
        for worker in workers:
            worker.stop()


def _attend(
    worker: _Worker, workers: list[_Worker], waiting: deque[int], files: Sequence[SourceFile]
) -> Iterator[FileScan]:
    try:
        result = worker.receive()
    except (EOFError, OSError) as error:
        workers.remove(worker)
        worker.stop()
        # One that never started is not tried again, and the others take its share.
        if worker.is_ready:
            workers.append(_Worker(files))
        if not workers:
            raise WorkerError from error
        if worker.given:
            yield FileScan(files[worker.given.popleft()].path, fault="its scan crashed")
            waiting.extend(worker.given)
        return
    # A worker that has just died is noticed when its connection is next read.
    with suppress(OSError):
        worker.feed(waiting)
    if result:
        yield result


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        connection.send(None)
        files = connection.recv()
        reader = FileScanner(files)
        # Collecting while a tree is being built finds nothing, and doubles the parser's time.
        gc.freeze()
        gc.disable()
        for count in itertools.count(1):
            connection.send(reader.scan(files[connection.recv()]))
            if count % _COLLECTION_EVERY == 0:
                gc.collect()


def _leave_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        _exit(1)
