"""One appearance of an error in a log."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from errorkb.logs.events import Line
from errorkb.matcher.causes import signals
from errorkb.matcher.fit.folding import weigh
from errorkb.matcher.fit.message import Message
from errorkb.matcher.fit.value_guess import shape_of
from errorkb.matcher.identify.scoring import Verdict
from errorkb.matcher.index.entry import Entry
from errorkb.matcher.index.wording import gravest, is_platform
from errorkb.matcher.results import MatchType
from errorkb.vocabulary import Nature, Origin, Severity

# A message with more letters than this has something of its own to say.
_LONGEST_WRAPPER = 110
_FATAL = (Severity.CRITICAL, Severity.ERROR)


class Sign(Enum):
    """How plainly a line is an error."""

    MARKED = auto()
    # It has no level, and only a word such as "failed" or a partial match.
    SUSPECTED = auto()


@dataclass
class Occurrence:
    message: Message
    line: Line
    match_type: MatchType = MatchType.UNKNOWN
    verdict: Verdict | None = None
    # Every record that fits equally well.
    entries: list[Entry] = field(default_factory=list)
    sign: Sign = Sign.MARKED
    # Where the whole message ends, in `message.text` and in the log.
    end: int = 0
    end_line: int = 0
    # Errors that this one quotes or lists.
    inner: list["Occurrence"] = field(default_factory=list)

    @property
    def start(self) -> int:
        start = self.message.start
        return min(start, self.verdict.reading.start) if self.verdict else start

    @property
    def text(self) -> str:
        return self.message.text[self.start : self.end]

    @cached_property
    def key(self) -> str:
        """The same for one error with other values, or from other workers.

        As a warning it is another finding: a module found missing may or may not be fatal.
        """
        return f"{self.severity in _FATAL} {self._identity}"

    @property
    def _identity(self) -> str:
        if self.verdict:
            return self.verdict.reading.wording.key
        if self.entries:
            return f"record {self.entries[0].id}"
        if first_line := self.text.strip().partition("\n")[0]:
            return f"unknown {shape_of(first_line)}"
        return f"silent {self.message.error_class} {self.message.frames[-1:]}"

    @property
    def weight(self) -> int:
        return self.verdict.reading.weight if self.verdict else weigh(self.message.body)

    @property
    def wording(self) -> str:
        """The matched wording's text, or else the message's own."""
        return self.verdict.reading.wording.text if self.verdict else self.message.body.strip()

    @property
    def is_list_item(self) -> bool:
        before = self.message.text[: self.verdict.reading.start] if self.verdict else ""
        return before.count("[") + before.count("{") > before.count("]") + before.count("}")

    @property
    def is_advised(self) -> bool:
        return any(entry.origin != Origin.DERIVED for entry in self.entries)

    @property
    def is_from_library(self) -> bool:
        if self.verdict and self.verdict.reading.wording.is_platform:
            return self.verdict.context.site_agrees
        if self.verdict and self.verdict.context.is_foreign:
            return False
        return any(not is_platform(entry) for entry in self.entries)

    @cached_property
    def severity(self) -> Severity:
        """What the log says, unless a record knows better than a missing or routine level."""
        message = self.message
        recorded = gravest(self.entries) if self.entries else None
        is_warning = message.error_class.endswith("Warning") and not message.raised
        if recorded and self.verdict and self.verdict.reading.wording.is_written:
            return recorded
        if is_warning or message.level == Severity.WARNING:
            return Severity.WARNING
        if message.raised and (message.level != Severity.INFO or message.frames):
            return Severity.CRITICAL if recorded == Severity.CRITICAL else Severity.ERROR
        return message.level or recorded or Severity.ERROR

    @cached_property
    def nature(self) -> Nature | None:
        """Written advice decides; otherwise the words do."""
        if written := [entry.nature for entry in self.entries if entry.nature]:
            return written[0]
        # A known message under a wrapper's class is the cause that it passes on.
        error_class = "" if self.verdict else self.message.error_class
        if self.verdict and (
            self.weight > _LONGEST_WRAPPER or self.verdict.reading.wording.is_written
        ):
            return None
        return Nature.WRAPPER if signals.is_wrapper(self.wording, error_class) else None

    @property
    def is_silent(self) -> bool:
        """An exception that says nothing; a failed assert has its statement to speak for it."""
        return not self.text.strip() and self.message.error_class != "AssertionError"

    @property
    def is_wrapper(self) -> bool:
        return self.nature == Nature.WRAPPER

    @property
    def is_fallout(self) -> bool:
        return signals.is_fallout(self.message.body, self.message.error_class)
