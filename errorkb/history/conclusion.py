"""What a lookup concludes about one failure."""

from enum import StrEnum

import msgspec

from errorkb.ecosystems import Pin
from errorkb.fixes import Fix
from errorkb.reply import ReleaseHistory


class CauseKind(StrEnum):
    REMOVED = "removed"
    NOT_YET_ADDED = "not-yet-added"
    CHANGED = "changed"
    CHECK = "check"
    BINARY = "binary"
    MISSING = "missing"
    TYPO = "typo"
    SHADOWED = "shadowed"
    # The releases were read, and none of them explains the failure.
    NONE = "none"


class Conclusion(msgspec.Struct, frozen=True):
    history: ReleaseHistory
    fixes: tuple[Fix, ...] = ()
    # The release that raised the error on purpose, as a source to scan for its record.
    source_to_scan: str = ""
    # The distribution and release behind each top-level module of the frames.
    releases: dict[str, Pin] = {}

    @classmethod
    def of(
        cls, cause: CauseKind, summary: str, *fixes: Fix | None, **parts: object
    ) -> "Conclusion":
        history = ReleaseHistory(cause=cause, summary=summary).replace(**parts)
        return cls(history, tuple(filter(None, fixes)))
