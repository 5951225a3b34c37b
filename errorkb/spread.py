"""Where and when an error occurred. These values go into a reply as they are."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceCount:
    """The occurrences in one file, or from one worker."""

    name: str
    count: int
    # Of the first.
    line: int


@dataclass(frozen=True, slots=True, kw_only=True)
class CountsOverTime:
    """The occurrences in equal steps of time, over all the time that the logs cover."""

    # As ISO 8601, without the year or date if the logs give none. UTC if they give a zone.
    start: str
    end: str
    # The length of a step.
    seconds: int
    counts: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Rise:
    """An error has become much more frequent than it was earlier, or is in the baseline."""

    # When it began; empty if the logs give no times.
    since: str
    # Occurrences in each `unit`: "day", "hour", "minute" or "run".
    before: float
    after: float
    unit: str
    # Those in which it rose.
    files: tuple[str, ...] = ()
    workers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Spread:
    # The most frequent first. A name is left out if the logs give none.
    files: tuple[SourceCount, ...] = ()
    workers: tuple[SourceCount, ...] = ()
    timeline: CountsOverTime | None = None
    # The seconds from the logs' first time to their last; 0 if they give none.
    duration: int = 0
    rise: Rise | None = None

    def moved_down(self, lines: int) -> Self:
        def moved(sources: tuple[SourceCount, ...]) -> tuple[SourceCount, ...]:
            return tuple(replace(source, line=source.line + lines) for source in sources)

        return replace(self, files=moved(self.files), workers=moved(self.workers))
