"""The `enum` module."""

from errorkb.preflight.library.registry import stands_for
from errorkb.preflight.model.access import class_attribute
from errorkb.preflight.model.failing import throw_builtin
from errorkb.preflight.model.logic import equal
from errorkb.preflight.model.objects import ClassValue, EnumMember, External, FunctionValue
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.text import text_of
from errorkb.preflight.model.values import (
    ABSENT,
    Value,
    bare,
    plain_or,
    sources_of,
    traced,
    unknown_from,
)

_AUTO = External("enum.auto")
_COMPARE_AS_VALUES = frozenset({"str", "int", "enum.IntEnum", "enum.StrEnum"})


@stands_for("enum.auto")
def _auto(walk: Walk) -> Value:
    return _AUTO


def make_members(walk: Walk, cls: ClassValue) -> None:
    bases = {each.name for each in cls.ancestors if isinstance(each, External)}
    for name, value in list(cls.attributes.items()):
        if name.startswith("_") or isinstance(value, FunctionValue):
            continue
        if value is _AUTO:
            value = name.lower() if "enum.StrEnum" in bases else len(cls.members) + 1
        member = EnumMember(cls, walk.region, name=name, value=value, _value_=value)
        member.raw = plain_or(value, ABSENT) if bases & _COMPARE_AS_VALUES else ABSENT
        same = (each for each in cls.members.values() if equal(each.attributes["value"], value))
        cls.members[name] = cls.attributes[name] = next(same, member)


def member_with_value(walk: Walk, cls: ClassValue, value: Value) -> Value:
    if isinstance(bare(value), EnumMember):
        return value
    answers = [(equal(each.attributes["value"], value), each) for each in cls.members.values()]
    for answer, member in answers:
        if answer:
            return traced(member, sources_of(value))
    has_fallback = class_attribute(cls.lineage(), "_missing_") is not ABSENT
    if answers and all(answer is False for answer, _ in answers) and not has_fallback:
        message = f"{text_of(value)!r} is not a valid {cls.name}"
        throw_builtin(walk, "ValueError", message, sources_of(value))
    return unknown_from(value)
