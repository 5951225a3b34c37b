"""What all three parsers do alike: refuse a wrong use, and convert and check a value."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from errorkb.preflight.model.logic import truth
from errorkb.preflight.model.objects import Instance
from errorkb.preflight.model.outcome import UNRESOLVED, Fault, FaultKind
from errorkb.preflight.model.state import CLEAN_EXIT, RaisedError, TakenTest, Walk
from errorkb.preflight.model.text import text_of
from errorkb.preflight.model.values import ABSENT, Unknown, Value, plain_or, traced, wrapped
from errorkb.preflight.nearest import candidates, nearest_passing
from errorkb.preflight.parsers.options import (
    EXCLUSIVE,
    KIND,
    ParserOption,
    may_have_more,
    options_in,
)
from errorkb.preflight.parsers.words import Dealer, Dealt, Dialect

_REFUSALS = frozenset(
    {"ValueError", "TypeError", "ArgumentTypeError", "BadParameter", "UsageError"}
)
_STEPS_FOR_DEFAULTS = 1000
_NOUNS = {"int": "a whole number", "float": "a number"}


def only(name: str) -> frozenset[str]:
    return frozenset({name})


def dealt_out(walk: Walk, parser: Instance, words: list[str], dialect: Dialect) -> Dealt:
    """Deal the words, and note whatever the parser would refuse before it reads a value."""
    options, outcome = options_in(parser), walk.outcome
    dealt = Dealer(options, dialect, words).deal()
    outcome.was_parsed = True
    outcome.spellings |= dealt.written
    outcome.options |= {each.name: each.action for each in options if each[KIND] != "parsers"}
    if any(each.option[KIND] in ("help", "version") for each in dealt.uses):
        raise RaisedError(CLEAN_EXIT, None)
    if len(outcome.options.keys() - walk.input.known_flags) * 4 < len(outcome.options) - 20:
        walk.last_step = min(walk.last_step, outcome.steps + _STEPS_FOR_DEFAULTS)
    dealt.is_partial |= walk.input.is_partial
    is_whole = not may_have_more(parser)
    if dialect.refuses_unknown:
        for flag in dealt.unknown:
            walk.note(Fault(FaultKind.UNKNOWN_FLAG, "", None, only(flag), is_certain=is_whole))
        for word in dealt.left_over[:1] if is_whole else ():
            walk.note(
                Fault(FaultKind.USAGE, f"No flag or argument takes `{word}`.", None, only(word))
            )
    for name, mistake in dealt.mistakes:
        place = next((each.place for each in options if each.name == name), None)
        walk.note(Fault(FaultKind.USAGE, f"`{name}` {mistake}.", place, only(name)))
    _refuse_exclusive(walk, dealt)
    return dealt


def _refuse_exclusive(walk: Walk, dealt: Dealt) -> None:
    first_of: dict[Any, ParserOption] = {}
    for option in (each.option for each in dealt.uses if each.option[EXCLUSIVE]):
        first = first_of.setdefault(option[EXCLUSIVE], option)
        if first is not option:
            message = f"`{option.name}` is not allowed with `{first.name}`."
            names = frozenset({option.name, first.name})
            walk.note(Fault(FaultKind.GUARD, message, option.place, names))


def value_when_missing(walk: Walk, option: ParserOption, dealt: Dealt, default: Value) -> Value:
    """For an option that the command does not use: its default, if that is sure."""
    name, presets = option.name, walk.input.presets
    if isinstance(dest := option["dest"], str) and dest in presets:
        return note_given(walk, option, wrapped(presets[dest], walk.region, only(name)))
    walk.outcome.defaults.setdefault(name, plain_or(default, Unknown()))
    is_misused = name in dict(dealt.mistakes)
    is_excused = is_misused or dealt.is_partial or walk.input.is_survey or walk.input.is_fragment
    if option.is_required and not is_excused and (option.spellings or not dealt.unknown):
        walk.note(Fault(FaultKind.USAGE, f"`{name}` is required.", option.place, only(name)))
    is_hidden = option.is_required or dealt.is_partial or is_misused
    return Unknown(only(name)) if is_hidden else traced(default, only(name))


def note_given(walk: Walk, option: ParserOption, value: Value) -> Value:
    walk.outcome.given[option.name] = plain_or(value, Unknown())
    return traced(value, only(option.name))


@contextmanager
def handling(walk: Walk, option: ParserOption) -> Iterator[None]:
    """A guard that fires meanwhile is about this option."""
    frame = walk.frame
    frame.tests.append(TakenTest(ast.Constant(True), frame.variables, True, only(option.name)))
    try:
        yield
    finally:
        frame.tests.pop()


def converted(
    walk: Walk, option: ParserOption, word: str, convert: Callable[[Value], Value]
) -> Value:
    """The word as the program will have it. A refused one is noted, and is unknown from then on."""
    sources = only(option.name)
    # Which model it is does not matter, while an unknown name would hide most guards.
    if UNRESOLVED in word and option.name not in walk.stand_ins.model_flags:
        return Unknown(sources)
    walk.catchers.append(_REFUSALS)
    try:
        with handling(walk, option):
            value = convert(traced(word, sources))
    except RaisedError as error:
        if error.fault:
            walk.note(_refused(option, word, error.fault))
        return Unknown(sources)
    finally:
        walk.catchers.pop()
    return among_choices(walk, option, traced(value, sources))


def _refused(option: ParserOption, word: str, cause: Fault) -> Fault:
    noun = _NOUNS.get(getattr(option["type"], "name", ""))
    reason = f"it must be {noun}." if noun else cause.message
    is_own = cause.place and not noun and not reason.startswith(("invalid literal", "could not"))
    message = f"`{option.name}` does not take `{word}`: {reason}"
    place = cause.place if is_own else option.place
    return Fault(
        FaultKind.BAD_VALUE, message, place, only(option.name), cause.context, passing=cause.passing
    )


def among_choices(walk: Walk, option: ParserOption, value: Value) -> Value:
    choices, data = option.choices, plain_or(value, ABSENT)
    if option["choices"] is None:
        return value
    if choices is None or data is ABSENT:
        walk.outcome.unjudged[option.place] = only(option.name)
        return value
    walk.outcome.judged[option.place] = only(option.name)
    if data in choices or (
        truth(option["<any case>"]) and str(data).lower() in map(str.lower, choices)
    ):
        return value
    listed = ", ".join(map(str, choices))
    message = f"`{option.name}` must be one of {listed}, not `{text_of(value)}`."
    passing = {option.name: nearest_passing(data, candidates(data, [], choices))}
    walk.note(Fault(FaultKind.BAD_VALUE, message, option.place, only(option.name), passing=passing))
    return Unknown(only(option.name))


def chosen_subcommand(walk: Walk, commands: Value, name: str, is_whole: bool) -> Value:
    """The subcommand's parser, or None."""
    if name in commands:
        walk.outcome.subcommands.append(name)
        return commands[name]
    if is_whole and UNRESOLVED not in name:
        message = f"There is no subcommand `{name}`; choose from {', '.join(map(str, commands))}."
        walk.note(Fault(FaultKind.USAGE, message, None, only(name)))
    walk.outcome.was_parsed = is_whole and UNRESOLVED not in name
    return None
