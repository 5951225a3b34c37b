"""An error while it is being ranked."""

from dataclasses import dataclass
from enum import IntEnum, auto

from errorkb.logs.events import ReportKind
from errorkb.logs.jobs.steps import JobStep
from errorkb.matcher.results import Role
from errorkb.matcher.stream.tally import ErrorGroup


class Tier(IntEnum):
    """Kinds of error, from the likeliest cause to the least likely."""

    # An exception or a panic.
    RAISED = auto()
    # An error line that a record knows well.
    LOGGED = auto()
    # An exception with no message, or a slip in the code with no stack to show where.
    FRAGMENT = auto()
    UNKNOWN_LOGGED = auto()
    # What a process sees when another has died.
    FALLOUT = auto()
    # It only says that something else failed.
    WRAPPER = auto()
    # A line with no level, and a word such as "failed".
    SUSPECTED = auto()
    # An error that the program caught and logged as a warning. From here on, nothing is a cause.
    HANDLED = auto()
    WARNING = auto()
    UNKNOWN_WARNING = auto()
    HARMLESS = auto()
    INFO = auto()
    MUTED = auto()


@dataclass(eq=False, slots=True)
class RankedError:
    group: ErrorGroup
    tier: Tier
    role: Role
    # How many lines its log has after its first occurrence.
    lines_after: int
    failure: int = 0
    cause_missing: bool = False
    survived: bool = False
    # The error that explains this one.
    cause: "RankedError | None" = None

    # A job's causes are numbered from 1, the best first.
    precedence: int = 0
    # The names of the job's steps around it, from the outermost in.
    steps: tuple[str, ...] = ()

    @property
    def root(self) -> "RankedError":
        return self.cause.root if self.cause else self

    @property
    def kind(self) -> ReportKind | None:
        """What a tool's report of it is, if there is one."""
        reported = self.group.example.reported
        return reported.first.kind if reported else None

    def tells_of(self, step: JobStep) -> bool:
        """Whether a summary names a test or has some detail, and so says more than a guess."""
        reported = self.group.example.reported
        has_detail = "\n" in self.group.example.text.strip() and self.overlaps(step)
        return bool(reported and (reported.tests or has_detail))

    @property
    def exit_line(self) -> int:
        """For a guess, the line that says that its step has failed."""
        reported = self.group.example.reported
        return reported.first.step if reported and self.kind is ReportKind.GUESS else 0

    @property
    def last_line(self) -> int:
        """Where its last occurrence is."""
        group, reported = self.group, self.group.example.reported
        return reported.last_line if reported else max(group.end_line, group.last.line)

    def overlaps(self, step: JobStep) -> bool:
        return self.group.line <= step.last_line and self.last_line >= step.first_line

    @property
    def position(self) -> tuple[int, int]:
        return self.group.log, self.group.line
