"""Each error's role, its failure, and its place in the answer."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from errorkb.matcher.causes.chains import find_explanations, root_of
from errorkb.matcher.identify.occurrence import Occurrence, Sign
from errorkb.matcher.results import Role
from errorkb.matcher.stream.tally import Group
from errorkb.vocabulary import Nature, Severity

# Errors this close together are taken for one incident.
_INCIDENT_GAP = 200
# A program that logged this much more has survived the incident.
_SURVIVED_LINES = 500
_LONGEST_INCIDENT = 5000
# What follows an exception this closely is about it; what ends a log this closely may be why.
_NEAR_LINES = 8
_SLIPS = frozenset(("TypeError", "AttributeError", "KeyError", "IndexError", "NameError"))
_TELLING_LETTERS = 24


class Tier(IntEnum):
    """Most useful first."""

    RAISED = auto()
    LOGGED = auto()
    # An exception that says nothing, or a slip in the code with no stack to show where.
    FRAGMENT = auto()
    UNKNOWN_LOGGED = auto()
    FALLOUT = auto()
    WRAPPER = auto()
    SUSPECTED = auto()
    HANDLED = auto()
    WARNING = auto()
    UNKNOWN_WARNING = auto()
    HARMLESS = auto()
    INFO = auto()
    MUTED = auto()


@dataclass(slots=True)
class Ranked:
    group: Group
    tier: Tier
    role: Role
    # How many lines its log has after its first occurrence.
    lines_after: int
    failure: int = 0
    cause_missing: bool = False
    survived: bool = False
    # The error that explains this one.
    cause: "Ranked | None" = None

    @property
    def position(self) -> tuple[int, int]:
        return self.group.log, self.group.line


def rank(groups: Sequence[Group], log_lines: Sequence[int]) -> list[Ranked]:
    items = {}
    for group in sorted(groups, key=lambda group: (group.log, group.line)):
        tier = _tier(group.example)
        role = (
            Role.CAUSE if tier < Tier.HANDLED else Role.WARNING if tier < Tier.INFO else Role.INFO
        )
        items[group] = Ranked(group, tier, role, log_lines[group.log] - group.line)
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
    if example.is_advised or not example.verdict or example.verdict.context.site_agrees:
        return bool(example.entries)
    return example.verdict.reading.is_exact and example.weight >= _TELLING_LETTERS


def _explain(item: Ranked, cause: Ranked) -> None:
    if item.tier >= Tier.HANDLED:
        # A warning and the error that it quotes stay together, in their order.
        if cause.tier >= Tier.HANDLED:
            item.cause, item.tier = cause, max(item.tier, cause.tier)
    elif cause.tier < Tier.HANDLED:
        item.role, item.cause = Role.CONSEQUENCE, cause
        # It takes over the standing of the exception that it explains.
        can_stand = cause.tier < Tier.FALLOUT and not cause.group.example.is_silent
        if can_stand and item.group.example.message.frames:
            cause.tier = Tier.RAISED


def _mark_survived(errors: list[Ranked]) -> None:
    later: Ranked | None = None
    for item in reversed(errors):
        if later and _lines_between(item, later) <= _INCIDENT_GAP:
            item.survived = later.survived or item.lines_after > _LONGEST_INCIDENT
        else:
            item.survived = item.lines_after > _SURVIVED_LINES
        later = item


def _weigh_suspects(errors: list[Ranked]) -> None:
    """A line that only may be an error is a cause only if it ends a log with nothing better."""
    has_errors = any(
        item.group.example.sign is Sign.MARKED and item.tier < Tier.SUSPECTED for item in errors
    )
    for item in errors:
        if item.tier is Tier.SUSPECTED:
            is_doubtful = has_errors or item.lines_after > _NEAR_LINES
        else:
            is_suspect = item.group.example.sign is Sign.SUSPECTED
            is_doubtful = is_suspect and not has_errors and item.lines_after > _NEAR_LINES
        if is_doubtful and not item.cause:
            item.role, item.tier = Role.WARNING, Tier.SUSPECTED


def _attach_follow_ons(errors: list[Ranked]) -> None:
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
        follows = nearest.tier is Tier.RAISED and _lines_between(nearest, item) <= _NEAR_LINES
        is_effect = item.tier > Tier.UNKNOWN_LOGGED or (
            item.tier is Tier.UNKNOWN_LOGGED and follows
        )
        if is_effect and nearest is not item:
            item.role, item.cause = Role.CONSEQUENCE, nearest


def _may_be_cause(item: Ranked, first: Ranked) -> bool:
    """With nothing better, fallout stands in if it came first or has a record to explain it."""
    return item.tier is Tier.FALLOUT and (item is first or bool(item.group.example.entries))


def _lines_between(earlier: Ranked, later: Ranked) -> float:
    is_in_order = earlier.group.log == later.group.log and earlier.position <= later.position
    return later.group.line - earlier.group.end_line if is_in_order else float("inf")


def _order(item: Ranked) -> tuple[object, ...]:
    example = item.group.example
    if item.cause_missing:
        # The wrapper with a record or a stack says most about where to look.
        return 1, not example.entries, not example.message.raised, item.position
    if item.role is Role.CAUSE:
        # A last stray line does not outrank an exception, however long ago that was.
        return 0, item.survived or item.tier >= Tier.UNKNOWN_LOGGED, item.tier, item.position
    return 2 if item.role is Role.CONSEQUENCE else 3, item.tier, item.position, bool(item.cause)


def _number_failures(ranked: list[Ranked]) -> None:
    numbers: dict[int, int] = {}
    for item in ranked:
        root = item
        while root.cause:
            root = root.cause
        if item.role in (Role.CAUSE, Role.CONSEQUENCE):
            # Wrappers of a missing cause are one failure, as far as anyone can tell.
            key = 0 if root.cause_missing else id(root)
            item.failure = numbers.setdefault(key, len(numbers) + 1)
