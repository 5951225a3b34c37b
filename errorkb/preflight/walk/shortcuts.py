"""Calls whose outcome is the same for every command, and so is worked out once.

Building a large parser takes most of a walk's steps. A scan keeps the options that such a call
adds, and what a cached function says about a class.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from errorkb.preflight.model.logic import key_of
from errorkb.preflight.model.objects import ClassValue, External, FunctionValue, Instance, TypeHint
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    ABSENT,
    ASSUMPTIONS,
    NO_SOURCES,
    SetValue,
    Value,
    sources_of,
)
from errorkb.preflight.parsers.argparse import add_action
from errorkb.preflight.parsers.options import EXCLUSIVE, KIND, options_in
from errorkb.preflight.walk.frozen import Freezer, NotFreezableError, thaw

Follow = Callable[[], Value]

_TYPES = (External, TypeHint, ClassValue)
# Anything quicker is not worth its room.
_FEWEST_STEPS = 1500


def shortcut(walk: Walk, function: FunctionValue, args: Sequence[Value], follow: Follow) -> Value:
    if function.cache is not None and not sources_of(*args):
        return _cached(walk, function, args, follow)
    others = args[:-1]
    if args and _is_parser(args[-1]) and all(type(each) is ClassValue for each in others):
        return _filled(walk, _name(function, others), args[-1], follow)
    if question := _about_types(args):
        return _answered(walk, (function, question), follow)
    return follow()


def _is_parser(value: Value) -> bool:
    return type(value) is Instance and "_option_string_actions" in value.attributes


def _name(function: FunctionValue, classes: Sequence[Value]) -> str:
    place = f"{function.closure.module.path}:{function.node.lineno}"
    return " ".join([place, *(f"{each.module}.{each.name}" for each in classes)])


def _cached(walk: Walk, function: FunctionValue, args: Sequence[Value], follow: Follow) -> Value:
    assert function.cache is not None
    if (key := key_of(tuple(args))) is ABSENT:
        return follow()
    if key not in function.cache:
        name = _name(function, args) if all(type(e) is ClassValue for e in args) else ""
        if (frozen := _prepared(walk, name)) is not None:
            function.cache[key] = thaw(walk, frozen)
        else:
            steps, context = walk.outcome.steps, walk.frame.context
            walk.frame.context = NO_SOURCES
            try:
                function.cache[key] = follow()
            finally:
                walk.frame.context = context
            _keep(walk, name if args else "", steps, function.cache[key])
    return function.cache[key]


def _filled(walk: Walk, name: str, parser: Instance, follow: Follow) -> Value:
    if (frozen := _prepared(walk, name)) is not None:
        returns_parser, actions = thaw(walk, frozen)
        for each in actions:
            add_action(parser, each)
        return parser if returns_parser else None
    steps, start = walk.outcome.steps, len(parser.attributes["_actions"])
    before = _apart_from_additions(walk, parser, start)
    result = follow()
    added = parser.attributes["_actions"][start:]
    only_adds = before == _apart_from_additions(walk, parser, start)
    is_simple = not any(e[EXCLUSIVE] or e[KIND] == "parsers" for e in options_in(parser))
    if walk.is_sure and only_adds and is_simple and (result is None or result is parser):
        _keep(walk, name, steps, (result is parser, added))
    return result


def _apart_from_additions(walk: Walk, parser: Instance, count: int) -> list[object]:
    """What must stay as it is, for the call to be replaced by the options that it adds."""
    actions = parser.attributes["_actions"][:count]
    values = [each for action in actions for each in getattr(action, "attributes", {}).values()]
    defaults = parser.attributes["<defaults>"].values()
    return [walk.outcome.was_parsed, *map(id, [*actions, *values, *defaults])]


def _keep(walk: Walk, name: str, steps_before: int, value: Value) -> None:
    if name and walk.input.is_survey and walk.outcome.steps - steps_before >= _FEWEST_STEPS:
        freezer = Freezer()
        with suppress(NotFreezableError):
            frozen = freezer.freeze(value)
            if (variables := freezer.sources - ASSUMPTIONS) <= walk.outcome.variables_read:
                walk.source.prepare(name, [sorted(variables), frozen])


def _prepared(walk: Walk, name: str) -> Any:
    """What the scan kept, unless the command sets a variable that it depends on."""
    variables, frozen = walk.source.prepared(name) or ((), None)
    return frozen if walk.input.environment.keys().isdisjoint(variables) else None


def _about_types(args: Sequence[Value]) -> tuple[Value, ...] | None:
    """The arguments as a key, if all are types or sets of types."""
    for each in args:
        for part in each if type(each) is SetValue else (each,):
            if type(part) not in _TYPES:
                return None
    return tuple(tuple(each) if type(each) is SetValue else each for each in args)


def _answered(walk: Walk, question: tuple[Value, ...], follow: Follow) -> Value:
    """A parser that is built from annotations asks the same of each, thousands of times."""
    try:
        is_new = question not in walk.singletons
    except TypeError:
        return follow()
    if is_new and type(answer := follow()) is not bool:
        return answer
    return walk.singletons.setdefault(question, answer if is_new else None)
