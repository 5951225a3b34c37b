"""The reply to a launch command, as /api/preflight sends it and as every front shows it."""

from typing import Annotated, Literal

from errorkb.fixes import Fix
from errorkb.reply import NOT_FROM_LOG, RecordPlace, ReplyPart


class LaunchProblem(ReplyPart, frozen=True, kw_only=True):
    """An error is something that the program will refuse."""

    severity: Literal["error", "warning"]
    # Every flag or variable involved, by its long spelling, whether given or missing.
    settings: tuple[str, ...]
    text: str
    record: RecordPlace | None = None
    # Best first.
    fixes: tuple[Fix, ...] = ()
    # What the record's written advice says to do.
    advice: tuple[str, ...] = ()
    error_class: str | None = None
    # The program's own line that refuses it, or that declares the setting.
    source_path: Annotated[str | None, NOT_FROM_LOG] = None
    source_line: int | None = None
    source_code: Annotated[str | None, NOT_FROM_LOG] = None
    source_code_start: int | None = None
    # Its command's place in `commands`, and the line of the setting in that command's file.
    command: int = 0
    line: int = 1
    # With `to`: whether the older release does not have this problem.
    is_new: bool | None = None


class UpgradeChange(ReplyPart, frozen=True, kw_only=True):
    """Something that changes for a command without being refused, such as a default."""

    kind: str
    setting: str
    text: str


class CheckedCommand(ReplyPart, frozen=True, kw_only=True):
    """One launch command that was found."""

    command: str
    file: str | None = None
    line: int = 1
    package: str
    repo: str
    release: str
    to: str | None = None
    # How many guards on its settings were judged, and how many could not be.
    checked: int = 0
    unchecked: int = 0
    # With each error's first fix. Null unless preflight finds no error in it.
    corrected: str | None = None
    changes: tuple[UpgradeChange, ...] = ()
    notes: tuple[str, ...] = ()


class PreflightReply(ReplyPart, frozen=True, kw_only=True):
    """`package`, `release` and `to` are the first command's. The counts are over all of them."""

    package: str | None = None
    release: str | None = None
    to: str | None = None
    checked: int = 0
    unchecked: int = 0
    # Errors first.
    problems: tuple[LaunchProblem, ...] = ()
    commands: tuple[CheckedCommand, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def has_errors(self) -> bool:
        return any(each.severity == "error" for each in self.problems)

    def by_command(self) -> list[tuple[CheckedCommand, list[LaunchProblem]]]:
        return [
            (command, [each for each in self.problems if each.command == position])
            for position, command in enumerate(self.commands)
        ]
