"""Words a finding's counts by file, worker and time, and draws them as text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from errorkb.report.cards import Code, Item, prose, quoted
from errorkb.spread import CountsOverTime, Rise, SourceCount, Spread
from errorkb.text import counted

_BARS = "·▁▂▃▄▅▆▇█"
_MOST_BARS = 5
_MOST_NAMED = 12
_BAR_WIDTH = 20
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))
# With fewer occurrences than this, a chart over time says no more than their times do.
_LEAST_CHARTED = 5


@dataclass(frozen=True, slots=True)
class ChartColumn:
    count: int
    # Of 100, measured from the top as in SVG.
    top: int
    height: int


@dataclass(frozen=True, slots=True)
class Breakdown:
    """The largest counts by file or by worker."""

    noun: str
    shown: Sequence[SourceCount]
    others: int


@dataclass(frozen=True, slots=True)
class SpreadPresenter:
    spread: Spread

    @property
    def timeline(self) -> CountsOverTime | None:
        timeline = self.spread.timeline
        return timeline if timeline and sum(timeline.counts) >= _LEAST_CHARTED else None

    @property
    def columns(self) -> list[ChartColumn]:
        counts = self.timeline.counts if self.timeline else ()
        heights = [math.ceil(100 * count / max(counts)) for count in counts]
        return [ChartColumn(n, 100 - h, h) for n, h in zip(counts, heights, strict=True)]

    @property
    def scale(self) -> str:
        if not (timeline := self.timeline):
            return ""
        unit, size = next((u for u in _UNITS if timeline.seconds >= u[1]), _UNITS[-1])
        step = unit if timeline.seconds == size else counted(timeline.seconds // size, unit)
        return f"up to {max(timeline.counts):,} per {step}"

    @property
    def period(self) -> tuple[str, str]:
        if not (timeline := self.timeline):
            return "", ""
        is_long = timeline.seconds > 3600
        start, end = (_day(time) if is_long else time for time in (timeline.start, timeline.end))
        return start, end

    @property
    def breakdowns(self) -> list[Breakdown]:
        """A single file or worker is named in the finding's own line."""
        counts = (("file", self.spread.files), ("worker", self.spread.workers))
        return [
            Breakdown(noun, each[:_MOST_BARS], max(0, len(each) - _MOST_BARS))
            for noun, each in counts
            if len(each) > 1
        ]

    @property
    def rise(self) -> str:
        if not (rise := self.spread.rise):
            return ""
        when = (
            f" since {_day(rise.since) if rise.unit == 'day' else rise.since}" if rise.since else ""
        )
        rates = f"From {rise.before:,g} to {rise.after:,g} per {rise.unit}"
        return f"{rates}{when}{_where(rise)}."

    def rise_items(self) -> list[Item]:
        return prose(self.rise)

    def chart_items(self) -> list[Item]:
        charts = [*self._over_time(), *map(_bars, self.breakdowns)]
        return [Code("\n\n".join(charts))] if charts else []

    def _over_time(self) -> list[str]:
        if not self.timeline:
            return []
        start, end = self.period
        bars = "".join(
            _BARS[math.ceil(each.height * (len(_BARS) - 1) / 100)] for each in self.columns
        )
        return [f"{bars}\n{start} to {end}, {self.scale}"]


def _bars(breakdown: Breakdown) -> str:
    most = max(1, breakdown.shown[0].count)
    digits = len(f"{most:,}")
    lines = [
        f"{'█' * math.ceil(each.count / most * _BAR_WIDTH):{_BAR_WIDTH}} "
        f"{each.count:>{digits},}  {' '.join(each.name.split())}"
        for each in breakdown.shown
    ]
    more = [f"and {counted(breakdown.others, f'other {breakdown.noun}')}"]
    return "\n".join(lines + more * bool(breakdown.others))


def _where(rise: Rise) -> str:
    places = []
    for word, names in (("in", rise.files), ("on", rise.workers)):
        if names:
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            places.append(f", {word} {', '.join(map(quoted, names[:_MOST_NAMED]))}{more}")
    return "".join(places)


def _day(time: str) -> str:
    return time.partition(" ")[0]
