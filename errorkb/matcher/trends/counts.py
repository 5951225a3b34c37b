"""One error's occurrences by log, worker and step of time, in bounded memory."""

from collections import Counter
from collections.abc import Iterator

from errorkb.matcher.trends.times import DAY, read_time

# A log's number, and a worker's name.
Source = tuple[int, str]

_MOST_WORKERS = 500
_MOST_STEPS = 256
# Each is a multiple of the one before, so that counts can move to longer steps.
_STEPS = (1, 5, 30, 60, 300, 900, 3600, 6 * 3600, DAY, 7 * DAY)


def step_lengths() -> Iterator[int]:
    yield from _STEPS
    yield from (_STEPS[-1] << shift for shift in range(2, 40, 2))


class OccurrenceCounts:
    __slots__ = ("by_source", "by_step", "earliest", "first_lines", "latest", "step")

    def __init__(self) -> None:
        self.by_source: dict[Source, int] = {}
        self.first_lines: dict[Source, int] = {}
        # Keyed by the start of a step, which is `step` seconds long.
        self.by_step: dict[int, dict[Source, int]] = {}
        self.step = 1
        # Times in seconds, and as the log prints them.
        self.earliest = (0, "")
        self.latest = (0, "")

    def add(self, log: int, line: int, worker: str, time: str) -> None:
        source = (log, worker)
        if source not in self.by_source:
            # A program that names each request's process would otherwise fill the memory.
            source = source if len(self.by_source) < _MOST_WORKERS else (log, "")
            self.first_lines.setdefault(source, line)
        self.by_source[source] = self.by_source.get(source, 0) + 1
        if time:
            self._add_time(source, time)

    def _add_time(self, source: Source, time: str) -> None:
        seconds = read_time(time)
        if seconds is None:
            self.earliest = self.earliest if self.earliest[1] else (0, time)
            self.latest = self.latest if self.latest[0] else (0, time)
            return
        if seconds < self.earliest[0] or not self.by_step:
            self.earliest = (seconds, time)
        if seconds >= self.latest[0]:
            self.latest = (seconds, time)
        counts = self.by_step.setdefault(seconds - seconds % self.step, {})
        counts[source] = counts.get(source, 0) + 1
        if len(self.by_step) > _MOST_STEPS:
            self.step = next(length for length in step_lengths() if length > self.step)
            self.by_step = self.in_steps_of(self.step)

    def in_steps_of(self, length: int) -> dict[int, dict[Source, int]]:
        merged: dict[int, Counter[Source]] = {}
        for start, counts in self.by_step.items():
            merged.setdefault(start - start % length, Counter()).update(counts)
        return {start: dict(counts) for start, counts in merged.items()}
