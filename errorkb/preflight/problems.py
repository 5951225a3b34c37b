"""A walk's faults as problems for a user: how sure each is, whom it blames, and what to change."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from errorkb.preflight import edits
from errorkb.preflight.edits import CommandEdit
from errorkb.preflight.model.objects import SourceLine
from errorkb.preflight.model.outcome import UNRESOLVED, Fault, FaultKind, WalkOutcome
from errorkb.preflight.model.values import ASSUMED_HARDWARE, ASSUMED_MODEL, MARKS
from errorkb.preflight.nearest import closeness_of
from errorkb.preflight.parsers.options import ParserOption
from errorkb.preflight.settings import SettingHistory
from errorkb.text import shorten

# The mark of a shell variable, and colours: "\x1b[1;33m".
_UNWANTED = re.compile(rf"{UNRESOLVED}|\x1b\[[\d;]*m")
_LONGEST_TEXT = 1200
# How alike two names must be to be mentioned, and for one to be taken for a slip of the other.
_WORTH_A_MENTION = 0.72
_A_SLIP = 0.85


HistoryLookup = Callable[[str], SettingHistory]


@dataclass(frozen=True, slots=True)
class Problem:
    is_error: bool
    settings: tuple[str, ...]
    text: str
    place: SourceLine | None = None
    error_class: str = ""
    # The first one goes into the corrected command.
    edits: list[CommandEdit] = field(default_factory=list)
    # Advice that cannot be applied without the user.
    hints: list[str] = field(default_factory=list)
    # A later release that has the setting.
    added_in: str = ""

    def is_raised_at(self, place: tuple[str, int] | None, message: str) -> bool:
        """Whether it is the failure that a log shows. A parser's refusal only names the setting."""
        if place and self.place == place:
            return True
        is_a_guard = self.error_class not in ("", "ValidationError")
        return not is_a_guard and _names_any(message, self.settings[:1])


def problems_of(outcome: WalkOutcome, history: HistoryLookup, hardware: str) -> list[Problem]:
    found = [
        _unknown_flag(fault, outcome, history)
        if fault.kind is FaultKind.UNKNOWN_FLAG
        else _problem(fault, outcome, hardware)
        for fault in _worth_telling(outcome)
    ]
    found += _deprecations(outcome, {name for each in found for name in each.settings})
    return sorted(found, key=lambda each: not each.is_error)


def _worth_telling(outcome: WalkOutcome) -> Iterator[Fault]:
    """Leaves out repeats, and what only follows from a value that was refused already."""
    seen: set[object] = set()
    for fault in outcome.faults:
        everything = fault.sources | fault.context
        settings = fault.sources - MARKS or everything - MARKS
        given = frozenset(settings & outcome.given.keys())
        marks = {fault.place or settings, (fault.kind is FaultKind.NOTICE, given or settings)}
        if ASSUMED_MODEL in everything or not (
            fault.is_certain or fault.kind is FaultKind.UNKNOWN_FLAG
        ):
            if fault.place and fault.kind is not FaultKind.NOTICE:
                outcome.unjudged[fault.place] = settings
        elif fault.kind is FaultKind.NOTICE and not _names_any(
            fault.message, given | (settings & outcome.variables_given)
        ):
            continue
        elif seen.isdisjoint(marks):
            seen |= marks if ASSUMED_HARDWARE not in everything else {fault.place}
            yield fault


def _names_any(message: str, settings: Iterable[str]) -> bool:
    return any(each.lstrip("-").replace("-", "_") in message.replace("-", "_") for each in settings)


def _problem(fault: Fault, outcome: WalkOutcome, hardware: str) -> Problem:
    given = outcome.given.keys() | outcome.variables_given
    own = fault.sources - MARKS
    # A variable that is not set, and that only steered the way here, is no part of the problem.
    names = sorted(
        own | (fault.context & given) or fault.context - MARKS,
        key=lambda e: (e not in given, e not in own, e),
    )
    # Of the settings that are not given, those that the message names are the ones that matter.
    if fault.kind is FaultKind.GUARD and len(own - given) > 2:
        names = [e for e in names if e in given or _names_any(fault.message, [e])] or names
    text, is_error = _UNWANTED.sub("", fault.message), fault.kind is not FaultKind.NOTICE
    if is_error and ASSUMED_HARDWARE in fault.sources | fault.context:
        text, is_error = f"On {hardware}: {text}", False
    elif set(names) <= outcome.variables_read - given:
        # The variable may be set where the command runs.
        is_error = False
    changes = _edits(fault, names, outcome) if fault.kind is not FaultKind.NOTICE else []
    missing = [
        e for e in names if e in own and outcome.defaults.get(e, "") is None and e not in given
    ]
    hints = [f"Set `{each}`." for each in missing if each not in fault.passing][:2]
    return Problem(
        is_error,
        tuple(dict.fromkeys(each for name in names for each in _spellings(name, outcome))),
        shorten(text, _LONGEST_TEXT) or f"{fault.error_class} is raised.",
        fault.place,
        fault.error_class,
        changes,
        hints if fault.kind is FaultKind.GUARD else [],
    )


def _spellings(name: str, outcome: WalkOutcome) -> list[str]:
    """Its long spelling, and any other long one that the command uses."""
    declared = ParserOption(outcome.options[name]).spellings if name in outcome.options else []
    return [
        name,
        *(each for each in declared if each.startswith("--") and each in outcome.spellings),
    ]


def _edits(fault: Fault, names: list[str], outcome: WalkOutcome) -> list[CommandEdit]:
    settable = [each for each in names if fault.passing.get(each) and each in outcome.options]
    # A new value keeps more of what the user meant than a switch that is taken away.
    settable.sort(key=lambda each: outcome.given.get(each) is True)
    found = [edits.new_value(each, fault.passing[each], outcome) for each in settable]
    if any(found) or not (flags := [e for e in names if e in outcome.spellings.values()]):
        return list(filter(None, found))
    if fault.message.endswith("takes no value."):
        return [CommandEdit(flags[0], f"Write `{flags[0]}` alone.", (flags[0],))]
    return [] if ParserOption(outcome.options[flags[0]]).is_required else [edits.removal(flags[0])]


def _unknown_flag(fault: Fault, outcome: WalkOutcome, history: HistoryLookup) -> Problem:
    flags = [flag for each in outcome.options.values() for flag in ParserOption(each).spellings]
    found = unknown_setting(min(fault.sources), flags, history, is_error=fault.is_certain)
    if not fault.is_certain:
        found.edits.clear()
        found.hints.append("Code that was not followed, such as a plug-in, may add it.")
    return found


def unknown_setting(
    name: str, known: list[str], history: HistoryLookup, *, is_error: bool
) -> Problem:
    past = history(name)
    text = f"This release has no {'flag' if name.startswith('-') else 'variable'} `{name}`."
    if past.last_release:
        text = f"`{name}` was removed; {past.last_release} is the last scanned release to have it."
    elif past.next_release:
        text = f"`{name}` is not in this release yet; {past.next_release} has it."
    nearest = max(known, key=lambda each: closeness_of(name, each), default="")
    closeness = closeness_of(name, nearest)
    changes, hints = [edits.removal(name)], []
    if past.successor:
        hints = [] if past.successor in known else [f"Its successor is `{past.successor}`."]
        changes[:0] = [edits.renaming(name, past.successor)] * (not hints)
    elif closeness >= _A_SLIP and past == SettingHistory() and not _is_opposite(name, nearest):
        changes.insert(0, edits.renaming(name, nearest))
    elif closeness >= _WORTH_A_MENTION:
        hints = [f"The nearest name is `{nearest}`."]
    return Problem(
        is_error,
        (name,),
        text,
        None,
        "",
        changes,
        hints,
        "" if past.last_release else past.next_release,
    )


def _is_opposite(first: str, second: str) -> bool:
    return any((word in first) != (word in second) for word in ("disable", "-no-"))


def _deprecations(outcome: WalkOutcome, told: set[str]) -> Iterator[Problem]:
    for name in outcome.given.keys() - told:
        option = ParserOption(outcome.options[name])
        if option.is_marked_deprecated:
            successor = option.named_successor
            changes = [edits.renaming(name, successor)] if successor in outcome.options else []
            yield Problem(False, (name,), f"`{name}` is deprecated.", option.place, edits=changes)
