"""Gives each error its role, says which failure it belongs to, and puts the errors in order."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from errorkb.matcher import weights
from errorkb.matcher.causes.chains import find_explanations, root_of
from errorkb.matcher.identify.occurrence import Occurrence, Sign
from errorkb.matcher.results import Role
from errorkb.matcher.stream.tally import ErrorGroup
from errorkb.vocabulary import Nature, Severity

# Mistakes in code, whose message means little without a stack to show where they happened.
_SLIPS = frozenset(("TypeError", "AttributeError", "KeyError", "IndexError", "NameError"))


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


class AnswerOrder(NamedTuple):
    """Orders the findings. The first field that differs decides, and the lowest comes first."""

    # Causes, then wrappers whose cause is missing, then consequences, then the rest.
    section: int
    # Among causes, the incident that ends the log comes first.
    is_less_pressing: bool
    # Among wrappers with no cause, one with a record or a stack says most about where to look.
    lacks_record: bool
    lacks_exception: bool
    tier: int
    position: tuple[int, int]
    # Of two warnings on one line, the one that explains the other comes first.
    is_explained: bool


@dataclass(slots=True)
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

    @property
    def position(self) -> tuple[int, int]:
        return self.group.log, self.group.line


def rank(groups: Sequence[ErrorGroup], log_lines: Sequence[int]) -> list[RankedError]:
    items = {}
    for group in sorted(groups, key=lambda group: (group.log, group.line)):
        tier = _tier(group.example)
        role = (
            Role.CAUSE if tier < Tier.HANDLED else Role.WARNING if tier < Tier.INFO else Role.INFO
        )
        items[group] = RankedError(group, tier, role, log_lines[group.log] - group.line)
    explained = find_explanations(items)
    for group, item in items.items():
        cause = items.get(root_of(group, explained))
        if cause and cause is not item:
            _explain(item, cause)
    errors = [item for item in items.values() if item.tier < Tier.HANDLED]
    _mark_survived(errors)
    _weigh_suspects(errors)
    _attach_follow_ons([e for e in errors if not e.cause and e.tier < Tier.SUSPECTED])
    ranked = sorted(items.values(), key=_order)
    _number_failures(ranked)
    return ranked


def _tier(example: Occurrence) -> Tier:
    if any(entry.muted for entry in example.entries):
        return Tier.MUTED
    if example.severity == Severity.INFO:
        return Tier.INFO
    if example.nature == Nature.HARMLESS:
        return Tier.HARMLESS
    if example.severity != Severity.WARNING:
        return _error_tier(example)
    if example.message.raised or example.nature == Nature.CAUSE:
        return Tier.HANDLED
    return Tier.WARNING if example.entries else Tier.UNKNOWN_WARNING


def _error_tier(example: Occurrence) -> Tier:
    message = example.message
    if example.sign is Sign.SUSPECTED and not (example.entries or message.frames):
        return Tier.SUSPECTED
    if example.is_fallout:
        return Tier.FALLOUT if message.raised or message.level else Tier.SUSPECTED
    if example.is_wrapper:
        return Tier.WRAPPER
    if message.raised:
        is_slip = message.error_class in _SLIPS and not (message.frames or example.is_from_library)
        return Tier.FRAGMENT if is_slip or example.is_silent else Tier.RAISED
    return Tier.LOGGED if _is_well_known(example) else Tier.UNKNOWN_LOGGED


def _is_well_known(example: Occurrence) -> bool:
    """A few words or a loose match are no reason to pass over an unknown error before them."""
    if example.is_advised or not example.scored or example.scored.evidence.site_agrees:
        return bool(example.entries)
    return example.scored.fit.is_exact and example.letters >= weights.WELL_KNOWN_LETTERS


def _explain(item: RankedError, cause: RankedError) -> None:
    if item.tier >= Tier.HANDLED:
        # A warning and the error that it quotes stay together, in their order.
        if cause.tier >= Tier.HANDLED:
            item.cause, item.tier = cause, max(item.tier, cause.tier)
    elif cause.tier < Tier.HANDLED:
        item.role, item.cause = Role.CONSEQUENCE, cause
        # The cause of an exception ranks as high as an exception, even if it was only logged.
        can_stand = cause.tier < Tier.FALLOUT and not cause.group.example.is_silent
        if can_stand and item.group.example.message.frames:
            cause.tier = Tier.RAISED


def _mark_survived(errors: list[RankedError]) -> None:
    """Marks the errors after which the program went on working."""
    later: RankedError | None = None
    for item in reversed(errors):
        if later and _lines_between(item, later) <= weights.INCIDENT_GAP:
            item.survived = later.survived or item.lines_after > weights.LONGEST_INCIDENT
        else:
            item.survived = item.lines_after > weights.SURVIVED_LINES
        later = item


def _weigh_suspects(errors: list[RankedError]) -> None:
    """A line that only may be an error is a cause only if it ends a log with nothing better."""
    has_errors = any(
        item.group.example.sign is Sign.MARKED and item.tier < Tier.SUSPECTED for item in errors
    )
    for item in errors:
        if item.tier is Tier.SUSPECTED:
            is_doubtful = has_errors or item.lines_after > weights.LAST_LINES
        else:
            is_suspect = item.group.example.sign is Sign.SUSPECTED
            is_doubtful = is_suspect and not has_errors and item.lines_after > weights.LAST_LINES
        if is_doubtful and not item.cause:
            item.role, item.tier = Role.WARNING, Tier.SUSPECTED


def _attach_follow_ons(errors: list[RankedError]) -> None:
    """Wrappers, fallout and stray error lines belong to the nearest real cause."""
    causes = (
        [item for item in errors if item.tier < Tier.UNKNOWN_LOGGED]
        or [item for item in errors if item.tier is Tier.UNKNOWN_LOGGED]
        or [item for item in errors if _may_be_cause(item, errors[0])][:1]
    )
    positions = [item.position for item in causes]
    for item in errors:
        if not causes:
            item.role, item.cause_missing = Role.CONSEQUENCE, True
            continue
        nearest = causes[max(0, bisect_right(positions, item.position) - 1)]
        follows = (
            nearest.tier is Tier.RAISED and _lines_between(nearest, item) <= weights.FOLLOW_ON_LINES
        )
        is_effect = item.tier > Tier.UNKNOWN_LOGGED or (
            item.tier is Tier.UNKNOWN_LOGGED and follows
        )
        if is_effect and nearest is not item:
            item.role, item.cause = Role.CONSEQUENCE, nearest


def _may_be_cause(item: RankedError, first: RankedError) -> bool:
    """Fallout is the cause only as a last resort: if it came first, or a record explains it."""
    return item.tier is Tier.FALLOUT and (item is first or bool(item.group.example.entries))


def _lines_between(earlier: RankedError, later: RankedError) -> float:
    is_in_order = earlier.group.log == later.group.log and earlier.position <= later.position
    return later.group.line - earlier.group.end_line if is_in_order else float("inf")


def _order(item: RankedError) -> AnswerOrder:
    example, is_orphan = item.group.example, item.cause_missing
    is_cause = item.role is Role.CAUSE
    return AnswerOrder(
        section=0 if is_cause else 1 if is_orphan else 2 if item.role is Role.CONSEQUENCE else 3,
        # A last stray line does not outrank an exception, however long ago that was.
        is_less_pressing=is_cause and (item.survived or item.tier >= Tier.UNKNOWN_LOGGED),
        lacks_record=is_orphan and not example.entries,
        lacks_exception=is_orphan and not example.message.raised,
        tier=0 if is_orphan else item.tier,
        position=item.position,
        is_explained=bool(item.cause),
    )


def _number_failures(ranked: list[RankedError]) -> None:
    numbers: dict[int, int] = {}
    for item in ranked:
        root = item
        while root.cause:
            root = root.cause
        if item.role in (Role.CAUSE, Role.CONSEQUENCE):
            # Wrappers of a missing cause are one failure, as far as anyone can tell.
            key = 0 if root.cause_missing else id(root)
            item.failure = numbers.setdefault(key, len(numbers) + 1)
