"""What a log is made of. Lines and frames are named tuples, as those are quickest to create."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from errorkb.vocabulary import Severity


class Line(NamedTuple):
    """A cleaned line, and what its prefixes say. Lines split out of one share its number."""

    number: int
    text: str
    # Where the prefixes end.
    start: int = 0
    level: Severity | None = None
    worker: str = ""
    time: str = ""
    # The logger's "file.py:12".
    source: str = ""
    # Its own prefix says that a log record starts here.
    opens: bool = False
    # One of the problems that a validation error lists.
    is_detail: bool = False

    @property
    def body(self) -> str:
        return self.text[self.start :]


class Frame(NamedTuple):
    # As printed.
    path: str
    line: int
    function: str = ""
    # The first line of source that the trace echoes for it.
    code: str = ""
    # What a JVM logger adds in brackets: `jackson-databind-2.17.1.jar:2.17.1`
    artifact: str = ""


class ChainLink(Enum):
    """How an event is tied to the one before it in its chain."""

    NONE = auto()
    # A log line that only introduces the traceback after it.
    ANNOUNCES = auto()
    # "The above exception was the direct cause of the following exception".
    CAUSED_BY_PREVIOUS = auto()
    # "During handling of the above exception, another exception occurred".
    WHILE_HANDLING = auto()
    # "Caused by:", or a member of an exception group.
    CAUSES_PREVIOUS = auto()


class ReportKind(Enum):
    # Why one test failed.
    TEST = auto()
    # A compiler's or linter's complaint about a place in a file.
    DIAGNOSTIC = auto()
    # Why an installer or a build tool gave up.
    VERDICT = auto()
    # What a service manager saw. It competes with the program's own errors on equal terms.
    STATUS = auto()
    # It says what failed and not why, so it is the cause only if nothing else is.
    SUMMARY = auto()
    # The last telling lines of a step that failed.
    GUESS = auto()


class ToolReport(NamedTuple):
    """What a tool printed about one failure."""

    tool: str
    kind: ReportKind
    # All of it, as the tool printed it.
    detail: str
    last_line: int
    test: str = ""
    # The line on which its step of the job starts; 0 outside a job.
    step: int = 0


@dataclass(frozen=True, slots=True)
class Event:
    """A line, with the lines after it that may continue its message."""

    # For an exception, the first line's `start` is past the class.
    lines: tuple[Line, ...]
    # An exception or panic, or a message that came with a stack trace.
    raised: bool = False
    error_class: str = ""
    # The innermost last.
    frames: tuple[Frame, ...] = ()
    # The source that the trace echoes for its innermost frame.
    statement: str = ""
    # Shared by the events of one chain of exceptions; 0 for a lone line.
    chain: int = 0
    link: ChainLink = ChainLink.NONE
    # The numbers of a trace's first line above the message, and its last frame below; or 0.
    first_line: int = 0
    last_line: int = 0
    report: ToolReport | None = None
