"""The part of a log that a result page shows. Its size is bounded, whatever the log's."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from errorkb.logs import LogInput, read_lines, redact
from errorkb.logs.lines.cleanup import clean
from errorkb.matcher import Finding
from errorkb.matcher.results import Role

# A log of up to this many lines is all on the page, though its quiet stretches are folded.
_WHOLE_LOG = 500
# Lines before and after a finding.
_OPEN_FOR_LEAD = (10, 4)
_OPEN = (2, 1)
_FOLDED_FOR_CAUSE = (100, 20)
_MOST_CAUSES_WITH_TRACE = 3
_AT_EACH_END = 20
_MOST_MARKED = 20
# Folding so few lines would save no room.
_SHORTEST_FOLD = 4

_CHARACTERS = 150_000
_NARROWEST, _WIDEST = 120, 4000
_MARGIN = 300


@dataclass(frozen=True, slots=True)
class Mark:
    # The finding's place in the report, from 1.
    position: int
    finding: Finding


@dataclass(frozen=True, slots=True)
class PaneLine:
    number: int
    text: str
    mark: Mark | None = None


@dataclass(frozen=True, slots=True)
class Stretch:
    """Without lines, it stands for ones that were left out."""

    size: int
    lines: Sequence[PaneLine] = ()
    folded: bool = True


@dataclass(frozen=True, slots=True)
class Pane:
    name: str
    line_count: int
    stretches: Sequence[Stretch]

    def text(self) -> str:
        """As a log again, for sharing."""
        return "\n".join(
            "\n".join(line.text for line in stretch.lines)
            if stretch.lines
            else f"[{stretch.size:,} lines left out]"
            for stretch in self.stretches
        )


def panes_of(logs: Sequence[LogInput], findings: Sequence[Finding]) -> list[Pane]:
    marks = [Mark(position, finding) for position, finding in enumerate(findings, 1)]
    return [
        _pane(log, [mark for mark in marks if mark.finding.file == log.name], len(logs))
        for log in logs
    ]


def _pane(log: LogInput, marks: Sequence[Mark], log_count: int) -> Pane:
    marked = _marked_lines(marks)
    near = {n for m in marks for n in _around(m, _OPEN_FOR_LEAD if m.position == 1 else _OPEN)}
    causes = [mark for mark in marks if mark.finding.role == Role.CAUSE][:_MOST_CAUSES_WITH_TRACE]
    traces = {number for mark in causes for number in _around(mark, _FOLDED_FOR_CAUSE)}
    texts, total = _read(log, near | traces, _WHOLE_LOG // log_count)
    width = min(max(_CHARACTERS // log_count // max(len(texts), 1), _NARROWEST), _WIDEST)
    lines = {n: _line(n, text, marked.get(n), width) for n, text in sorted(texts.items())}
    opened = near or set(range(total - _AT_EACH_END + 1, total + 1))
    return Pane(log.name, total, list(_stretches(lines, opened)))


def _marked_lines(marks: Sequence[Mark]) -> dict[int, Mark]:
    """Where findings share a line, it leads to the more useful one."""
    return {number: mark for mark in reversed(marks) for number in _around(mark, (0, 0))}


def _around(mark: Mark, margins: tuple[int, int]) -> range:
    first = mark.finding.line
    last = min(max(mark.finding.end_line, first), first + _MOST_MARKED - 1)
    return range(first - margins[0], last + margins[1] + 1)


def _read(log: LogInput, wanted: set[int], whole: int) -> tuple[dict[int, str], int]:
    """The wanted lines and those at each end, or all of a short log; and how many there are."""
    log.stream.seek(0)
    kept, number = {}, 0
    tail: deque[tuple[int, str]] = deque(maxlen=_AT_EACH_END)
    for number, text in enumerate(read_lines(log), 1):
        tail.append((number, text))
        if number <= whole or number in wanted:
            kept[number] = text
    if number > whole:
        kept = {n: text for n, text in kept.items() if n <= _AT_EACH_END or n in wanted}
    return kept | dict(tail), number


def _line(number: int, text: str, mark: Mark | None, width: int) -> PaneLine:
    if mark and number == mark.finding.line:
        return PaneLine(number, _fitted(text, _WIDEST, mark.finding.text[:40]), mark)
    # As in a terminal, a progress bar shows only its last state.
    return PaneLine(number, _fitted(text if mark else text.rpartition("\r")[2], width), mark)


def _fitted(text: str, width: int, sought: str = "") -> str:
    if len(text) <= width:
        return _printable(text)
    # Masked before the final cut, since a share would not recognise half of a secret.
    rough = redact(_printable(_window(text, width + 2 * _MARGIN, sought, 2 * _MARGIN)))
    return _window(rough, width, sought, _MARGIN)


def _window(text: str, width: int, sought: str, lead: int) -> str:
    start = max(text.find(sought) - lead, 0)
    return "… " * (start > 0) + text[start : start + width] + " …" * (start + width < len(text))


def _printable(text: str) -> str:
    return clean(text.replace("\r", " "))


def _stretches(lines: Mapping[int, PaneLine], opened: set[int]) -> Iterator[Stretch]:
    previous = 0
    # A number less its position is the same all along a run of consecutive lines.
    runs = groupby(enumerate(lines), key=lambda pair: (pair[1] - pair[0], pair[1] in opened))
    for (_, is_open), pairs in runs:
        run = [lines[number] for _, number in pairs]
        if gap := run[0].number - previous - 1:
            yield Stretch(gap)
        yield Stretch(len(run), run, folded=not is_open and len(run) >= _SHORTEST_FOLD)
        previous = run[-1].number
