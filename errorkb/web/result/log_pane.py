"""Lays an excerpt out beside the findings: their lines are marked, and quiet stretches fold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from errorkb.report.presenter import FindingPresenter
from errorkb.web.result.excerpts import (
    AT_EACH_END,
    LogExcerpt,
    lines_near,
    marked_lines,
    sightings_in,
)

# Folding so few lines would save no room.
_SHORTEST_FOLD = 4


@dataclass(frozen=True, slots=True)
class PaneLine:
    number: int
    text: str
    # The finding that the line links to.
    shown: FindingPresenter | None = None


@dataclass(frozen=True, slots=True)
class LineRun:
    """Consecutive lines. Without `lines`, it stands for so many that were left out."""

    size: int
    lines: Sequence[PaneLine] = ()
    folded: bool = True


@dataclass(frozen=True, slots=True)
class Pane:
    name: str
    line_count: int
    stretches: Sequence[LineRun]


def pane_of(excerpt: LogExcerpt, findings: Sequence[FindingPresenter]) -> Pane:
    sightings, total = sightings_in(excerpt.name, findings), excerpt.line_count
    marked = marked_lines(sightings)
    lines = {n: PaneLine(n, text, marked.get(n)) for n, text in excerpt.lines.items()}
    opened = lines_near(sightings) or set(range(total - AT_EACH_END + 1, total + 1))
    return Pane(excerpt.name, total, list(_stretches(lines, opened, total)))


def _stretches(lines: Mapping[int, PaneLine], opened: set[int], total: int) -> Iterator[LineRun]:
    previous = 0
    # Along consecutive lines, a line's number minus its position stays the same.
    runs = groupby(enumerate(lines), key=lambda pair: (pair[1] - pair[0], pair[1] in opened))
    for (_, is_open), pairs in runs:
        run = [lines[number] for _, number in pairs]
        if gap := run[0].number - previous - 1:
            yield LineRun(gap)
        yield LineRun(len(run), run, folded=not is_open and len(run) >= _SHORTEST_FOLD)
        previous = run[-1].number
    if previous < total:
        yield LineRun(total - previous)
