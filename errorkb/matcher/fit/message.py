"""The text that templates are compared with: one line of a log, with its class and stack."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from errorkb.logs.events import Event, Frame
from errorkb.matcher.fit.folding import Folded
from errorkb.vocabulary import Severity

_LOOKAHEAD_CHARACTERS = 8000


@dataclass(frozen=True)
class Message:
    """A line with its prefix, then the lines that may continue it."""

    text: str
    # Where the first line's prefix ends, and where the line does.
    start: int
    end: int
    level: Severity | None = None
    raised: bool = False
    error_class: str = ""
    frames: tuple[Frame, ...] = ()
    source: str = ""
    # Another error lists or quotes it, so it is known to be an error and to be all of one.
    is_detail: bool = False
    # The source that the trace echoes for its innermost frame.
    statement: str = ""

    @classmethod
    def in_event(cls, event: Event, position: int) -> Self:
        line = event.lines[position]
        text = line.text
        for following in event.lines[position + 1 :]:
            if len(text) > len(line.text) + _LOOKAHEAD_CHARACTERS:
                break
            text += "\n" + following.body
        said = (text, line.start, len(line.text), line.level)
        # The logger's "file.py:12" says where an exception was printed, not where it was raised.
        source = "" if event.raised else line.source
        if line.is_detail:
            return cls(*said, raised=True, is_detail=True)
        # Some messages start with a newline.
        if position and not (event.raised and _is_blank_before(event, position)):
            return cls(*said, source=source)
        return cls(
            *said, event.raised, event.error_class, event.frames, source, False, event.statement
        )

    @property
    def body(self) -> str:
        return self.text[self.start : self.end]

    @property
    def runs_on(self) -> bool:
        """Whether the following lines are likely to be part of this message."""
        is_reported = self.raised or self.error_class or self.level not in (None, Severity.INFO)
        return bool(is_reported) and bool(self.text[self.end : self.end + 200].strip())

    @cached_property
    def folded(self) -> Folded:
        return Folded(self.text)

    def line_end(self, offset: int) -> int:
        found = self.text.find("\n", offset)
        return len(self.text) if found < 0 else found


def _is_blank_before(event: Event, position: int) -> bool:
    return not any(line.body.strip() for line in event.lines[:position])
