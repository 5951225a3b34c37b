"""Click's parameter types, which Typer uses too."""

from functools import partial
from typing import Any

from errorkb.preflight.library.registry import constant, stands_for
from errorkb.preflight.model.failing import guard_fault, lineage_of
from errorkb.preflight.model.logic import truth
from errorkb.preflight.model.objects import ClassValue, External, Instance, Thrown
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    UNKNOWN,
    Value,
    bare,
    plain_or,
    sources_of,
    traced,
    unknown_from,
)
from errorkb.preflight.nearest import candidates, is_number, nearest_passing
from errorkb.preflight.parsers.options import ParserOption
from errorkb.preflight.settings import bounds_in_words, is_within

RANGE = External("<range>")
_TRUTHS = dict.fromkeys(["1", "true", "t", "yes", "y", "on"], True)
_TRUTHS |= dict.fromkeys(["0", "false", "f", "no", "n", "off", ""], False)

for _name, _type in {"INT": "int", "FLOAT": "float", "STRING": "str", "BOOL": "bool"}.items():
    constant(f"click.{_name}", partial(lambda name, walk: External(name), _type))


@stands_for("click.Choice.__init__")
def _choice(walk: Walk, made: Instance, choices: Value, case_sensitive: Value = True) -> None:
    made.attributes |= {"choices": choices, "<any case>": not truth(case_sensitive)}


def number_range(
    kind: str, walk: Walk, min: Value = None, max: Value = None, **options: Value
) -> Value:
    limits = {
        "gt" if options.get("min_open") else "ge": min,
        "lt" if options.get("max_open") else "le": max,
    }
    known = {name: plain_or(each) for name, each in limits.items() if is_number(plain_or(each))}
    return Instance(RANGE, walk.region, of=External(kind), bounds=known, clamp=options.get("clamp"))


stands_for("click.IntRange")(partial(number_range, "int"))
stands_for("click.FloatRange")(partial(number_range, "float"))
stands_for("click.Path")(
    lambda walk, *args, **options: UNKNOWN if "path_type" in options else External("str")
)


def value_type(option: ParserOption) -> Value:
    """With no type declared, Click takes the default's."""
    declared, default = option["type"], option["default"]
    if declared is None:
        return External(type(default).__name__ if type(default) in (int, float, bool) else "str")
    return declared


def convert(walk: Walk, option: ParserOption, word: Value) -> Value:
    kind = value_type(option)
    if kind == External("bool"):
        if bare(word).lower() not in _TRUTHS:
            _refuse(walk, word, "it must be true or false.", {})
        return traced(_TRUTHS.get(bare(word).lower(), UNKNOWN), sources_of(word))
    if not isinstance(kind, Instance):
        return unknown_from(word) if type(kind) is tuple else walk.call(kind, [word], {})
    if kind.cls == RANGE:
        return _in_range(walk, option, kind, word)
    if isinstance(kind.cls, ClassValue):
        return walk.call(walk.attribute(kind, "convert"), [word, option.action, UNKNOWN], {})
    return (
        word if all(isinstance(each, str) for each in option.choices or ()) else unknown_from(word)
    )


def _in_range(walk: Walk, option: ParserOption, kind: Instance, word: Value) -> Value:
    value, bounds = walk.call(kind.attributes["of"], [word], {}), kind.attributes["bounds"]
    if is_number(number := bare(value)) and not is_within(number, bounds):
        if not truth(kind.attributes["clamp"]):
            tried = candidates(number, list(bounds.values()), None)
            passing = nearest_passing(number, tried, lambda new: is_within(new, bounds))
            _refuse(walk, word, f"it must be {bounds_in_words(bounds)}.", {option.name: passing})
        return unknown_from(word)
    return value


def _refuse(walk: Walk, word: Value, reason: str, passing: dict[str, list[Any]]) -> None:
    thrown = Thrown(lineage_of(External("BadParameter")), reason)
    fault = guard_fault(walk, thrown, sources_of(word))
    fault.place, fault.passing = None, passing
    walk.fail(thrown, fault)
