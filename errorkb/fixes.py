"""A fix that was worked out for one failure, as opposed to a record's general advice."""

from dataclasses import dataclass
from enum import StrEnum


class FixKind(StrEnum):
    UPGRADE = "upgrade"
    PIN = "pin"
    INSTALL = "install"
    EDIT = "edit"
    SETTING = "setting"


@dataclass(frozen=True, slots=True, kw_only=True)
class FixEvidence:
    """A fact about one release that supports a fix."""

    package: str
    release: str
    # A sentence, in which backticks mark code.
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Fix:
    kind: FixKind
    # In the ecosystem's own syntax, to be installed together. Empty for an edit or a setting.
    requirements: tuple[str, ...] = ()
    # What to do, as a sentence in which backticks mark code.
    text: str
    evidence: tuple[FixEvidence, ...] = ()
    # A shell command that applies the fix, quoted and ready to copy.
    command: str | None = None
