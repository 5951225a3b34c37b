"""Turns an error's counts into the spread that a finding reports."""

from collections import Counter
from collections.abc import Callable, Sequence

from errorkb.matcher.trends import rises
from errorkb.matcher.trends.counts import OccurrenceCounts, Source, step_lengths
from errorkb.matcher.trends.times import Precision, precision_of, read_time, written
from errorkb.spread import CountsOverTime, Rise, SourceCount, Spread

_MOST_STEPS = 48
_MOST_NAMES = 100

Naming = Callable[[Source], str]
Step = dict[Source, int]


class Period:
    """The time that the logs cover, apart for each precision."""

    def __init__(self) -> None:
        self._ranges: dict[Precision, tuple[int, int]] = {}

    def add(self, time: str) -> None:
        if (seconds := read_time(time)) is not None:
            self._ranges[precision_of(seconds)] = self.around([seconds])

    def around(self, times: Sequence[int]) -> tuple[int, int]:
        """The period, widened to hold these times, which have one precision."""
        known = (*times, *self._ranges.get(precision_of(times[0]), ()))
        return min(known), max(known)


def spread_of(counts: OccurrenceCounts, files: Sequence[str], period: Period) -> Spread:
    def file_of(source: Source) -> str:
        return files[source[0]]

    by_name = {"files": _by_name(counts, file_of), "workers": _by_name(counts, _worker_of)}
    if not counts.by_step:
        return Spread(files=by_name["files"], workers=by_name["workers"])
    first, last = period.around(_comparable_times(counts))
    length = next(
        each
        for each in step_lengths()
        if each >= counts.step and last // each - first // each < _MOST_STEPS
    )
    starts = range(first - first % length, last + 1, length)
    found = counts.in_steps_of(length)
    steps = [found.get(start, {}) for start in starts]
    totals = tuple(sum(step.values()) for step in steps)
    timeline = CountsOverTime(
        start=written(starts[0]), end=written(last), seconds=length, counts=totals
    )
    rise = None
    if (at := rises.rise_start(totals)) is not None:
        unit, seconds = rises.unit_of(last - first)
        rise = Rise(
            since=written(starts[at]),
            before=rises.rounded(sum(totals[:at]) * seconds / (at * length)),
            after=rises.rounded(sum(totals[at:]) * seconds / max(1, last - starts[at])),
            unit=unit,
            files=_rising(steps, at, file_of) if len(files) > 1 else (),
            workers=_rising(steps, at, _worker_of),
        )
    return Spread(
        files=by_name["files"],
        workers=by_name["workers"],
        timeline=timeline if sum(totals) > 1 and len(totals) > 1 else None,
        duration=last - first,
        rise=rise,
    )


def _worker_of(source: Source) -> str:
    return source[1]


def _by_name(counts: OccurrenceCounts, name_of: Naming) -> tuple[SourceCount, ...]:
    totals = _totals([counts.by_source], name_of)
    lines: dict[str, int] = {}
    for source, line in sorted(counts.first_lines.items(), key=lambda each: (each[0][0], each[1])):
        lines.setdefault(name_of(source), line)
    return tuple(
        SourceCount(name=name, count=count, line=lines[name])
        for name, count in totals.most_common(_MOST_NAMES)
    )


def _totals(steps: Sequence[Step], name_of: Naming) -> Counter[str]:
    totals: Counter[str] = Counter()
    for step in steps:
        for source, count in step.items():
            totals[name_of(source)] += count
    del totals[""]
    return totals


def _comparable_times(counts: OccurrenceCounts) -> list[int]:
    """Programs in one log may print times differently; those of the usual precision count."""
    usual = Counter(map(precision_of, counts.by_step)).most_common(1)[0][0]
    ends = [counts.earliest[0], counts.latest[0]]
    if set(map(precision_of, ends)) == {usual}:
        return ends
    return [start for start in counts.by_step if precision_of(start) == usual]


def _rising(steps: Sequence[Step], start: int, name_of: Naming) -> tuple[str, ...]:
    before, after = _totals(steps[:start], name_of), _totals(steps[start:], name_of)
    scale = (len(steps) - start) / start
    # A source that happened to have none earlier is held to the average of the others.
    usual = before.total() / max(1, len(before.keys() | after.keys()))
    risen = (
        name
        for name, count in after.most_common(_MOST_NAMES)
        if rises.shares_in_rise(count, scale * max(before[name], usual))
    )
    return tuple(sorted(risen))
