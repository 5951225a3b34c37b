"""A Hyperscan database that any thread may use."""

import threading

import hyperscan


class LiteralScanner:
    def __init__(self, database: hyperscan.Database) -> None:
        self._database = database
        self._local = threading.local()

    def hits(self, data: bytes) -> list[tuple[int, int]]:
        """The end offset and pattern number of every match."""
        found: list[tuple[int, int]] = []
        try:
            scratch = self._local.scratch
        except AttributeError:
            scratch = self._local.scratch = hyperscan.Scratch(self._database)

        def record(number: int, _start: int, end: int, _flags: int, _context: object) -> None:
            found.append((end, number))

        self._database.scan(data, match_event_handler=record, scratch=scratch)
        return found
