"""The lines of a log that a result page shows. Their size is bounded, whatever the log's."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Self

from errorkb.logs import LogInput, read_lines, redact
from errorkb.logs.files.archives import Unpacker
from errorkb.logs.files.compression import DamagedInputError
from errorkb.logs.lines.cleanup import clean
from errorkb.reply import ReplyPart
from errorkb.report.presenter import FindingPresenter, LogPlace
from errorkb.text import storable
from errorkb.vocabulary import Role

AT_EACH_END = 20
# A log of up to this many lines is all on the page.
_WHOLE_LOG = 500
# Lines before and after a finding.
_AROUND_FIRST, _AROUND_OTHERS, _AROUND_CAUSE = (10, 4), (2, 1), (100, 20)
_MOST_CAUSES_WITH_TRACE = 3
_MOST_MARKED = 20
# Files without findings get an excerpt only while there are no more files than this.
_MOST_FILES = 20

_CHARACTERS = 150_000
_NARROWEST, _WIDEST = 120, 4000
_MARGIN = 300


class LogExcerpt(ReplyPart, frozen=True, kw_only=True):
    name: str
    line_count: int
    numbers: tuple[int, ...]
    # The lines as one text, so that masking sees a YAML value under its name, or a whole key.
    text: str

    @classmethod
    def of(cls, name: str, line_count: int, lines: Mapping[int, str]) -> Self:
        numbers = tuple(sorted(lines))
        text = storable("\n".join(lines[number] for number in numbers))
        return cls(name=name, line_count=line_count, numbers=numbers, text=text)

    @property
    def lines(self) -> dict[int, str]:
        return dict(zip(self.numbers, self.text.split("\n"), strict=False))

    @property
    def is_whole(self) -> bool:
        return len(self.numbers) == self.line_count and " …" not in self.text


# A finding, and one place where it occurs.
Sighting = tuple[FindingPresenter, LogPlace]


def sightings_in(name: str, findings: Iterable[FindingPresenter]) -> list[Sighting]:
    return [(shown, place) for shown in findings for place in shown.places if place.file == name]


def marked_lines(sightings: Sequence[Sighting]) -> dict[int, FindingPresenter]:
    """Where findings share a line, it goes to the more useful one."""
    return {n: shown for shown, place in reversed(sightings) for n in _around(place, (0, 0))}


def lines_near(sightings: Sequence[Sighting]) -> set[int]:
    return {
        number
        for shown, place in sightings
        for number in _around(place, _AROUND_FIRST if shown.position == 1 else _AROUND_OTHERS)
    }


def excerpts_of(
    files: Sequence[LogInput], findings: Sequence[FindingPresenter]
) -> tuple[tuple[LogExcerpt, ...], int]:
    """Also gives how many files were left out for having no findings."""
    for file in files:
        file.stream.seek(0)
    read: list[_LinesRead] = []
    count = 0
    for count, log in enumerate(Unpacker().logs(files), 1):
        if (sightings := sightings_in(log.name, findings)) or count <= _MOST_FILES:
            read.append(_LinesRead(log, sightings))
    if count > _MOST_FILES and findings:
        read = [each for each in read if each.sightings]
    return tuple(each.excerpt(len(read)) for each in read), count - len(read)


class _LinesRead:
    """The lines of one log that its excerpt may need."""

    def __init__(self, log: LogInput, sightings: Sequence[Sighting]) -> None:
        self.name, self.sightings = log.name, sightings
        causes = [place for shown, place in sightings if shown.finding.role == Role.CAUSE]
        traces = (_around(place, _AROUND_CAUSE) for place in causes[:_MOST_CAUSES_WITH_TRACE])
        self._wanted = lines_near(sightings).union(*traces, range(1, AT_EACH_END + 1))
        self._lines: dict[int, str] = {}
        self._total = 0
        self._read(log)

    def excerpt(self, log_count: int) -> LogExcerpt:
        """Several logs share the room."""
        is_whole = self._total <= _WHOLE_LOG // log_count
        kept = {
            number: text
            for number, text in self._lines.items()
            if is_whole or number in self._wanted or number > self._total - AT_EACH_END
        }
        width = min(max(_CHARACTERS // log_count // max(len(kept), 1), _NARROWEST), _WIDEST)
        return LogExcerpt.of(self.name, self._total, dict(self._fitted(kept, width)))

    def _read(self, log: LogInput) -> None:
        tail: deque[tuple[int, str]] = deque(maxlen=AT_EACH_END)
        # The reply already notes that a damaged file was read only in part.
        with suppress(DamagedInputError):
            for number, text in enumerate(read_lines(log), 1):
                tail.append((number, text))
                if number <= _WHOLE_LOG or number in self._wanted:
                    self._lines[number] = text
        self._lines |= dict(tail)
        self._total = tail[-1][0] if tail else 0

    def _fitted(self, lines: Mapping[int, str], width: int) -> Iterator[tuple[int, str]]:
        marked = marked_lines(self.sightings)
        messages = {place.line: shown.finding.text[:40] for shown, place in self.sightings}
        for number, text in lines.items():
            if number in messages:
                yield number, _fitted(text, _WIDEST, messages[number])
            else:
                # As in a terminal, a progress bar shows only its last state.
                yield number, _fitted(text if number in marked else text.rpartition("\r")[2], width)


def _around(place: LogPlace, margins: tuple[int, int]) -> range:
    last = min(max(place.end_line, place.line), place.line + _MOST_MARKED - 1)
    return range(place.line - margins[0], last + margins[1] + 1)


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
    return clean(text.replace("\r", " ")).replace("\n", " ")
