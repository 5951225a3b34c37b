"""Reads the next source while the previous one is saved, since saving uses only one core."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from itertools import chain, islice
from typing import Self

from django.db import connections

from errorkb.catalog.ingest.scans import Progress, ScannedPackage

Read = Callable[[], ScannedPackage]


class ReadAhead:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._pool = ThreadPoolExecutor(1)
        self._abandoned = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._abandoned.set()
        self._pool.submit(connections.close_all)
        self._pool.shutdown()

    def progress(self, doing: str, done: int, total: int) -> None:
        """The reads report their progress here. After an interrupt it raises, to stop them."""
        if self._abandoned.is_set():
            raise CancelledError
        self._progress(doing, done, total)

    def of(self, reads: Iterator[Read]) -> Iterator[Read]:
        """The same reads, each begun as soon as the one before it ends."""
        first_two = list(islice(reads, 2))
        if len(first_two) < 2:
            yield from first_two
            return
        current = self._pool.submit(first_two[0])
        for read in chain(first_two[1:], reads):
            following = self._pool.submit(read)
            yield current.result
            current = following
        yield current.result
