"""Attributes of classes and instances, and what code that is not followed may do to them."""

from collections.abc import Iterable, Iterator

from errorkb.preflight.model.containers import forget
from errorkb.preflight.model.objects import (
    ClassValue,
    Deferred,
    FunctionValue,
    Instance,
    ModuleValue,
)
from errorkb.preflight.model.state import RaisedError, Walk
from errorkb.preflight.model.values import (
    ABSENT,
    UNKNOWN,
    DictValue,
    ListValue,
    Unknown,
    Value,
    bare,
    held,
    options_of,
    sources_of,
    traced,
    unknown_from,
)

_DEEPEST_HOLDER = 3


def settled(slots: dict[str, Value], name: str) -> Value:
    """The named value, worked out now if it was deferred."""
    value = slots.get(name, ABSENT)
    if type(value) is Deferred:
        slots[name] = UNKNOWN  # It may refer to itself.
        try:
            slots[name] = value.compute()
        except RaisedError:
            return UNKNOWN
        return slots[name]
    return value


def class_attribute(classes: Iterable[ClassValue], name: str) -> Value:
    for each in classes:
        if name in each.attributes:
            return held(settled(each.attributes, name))
    return ABSENT


def set_attribute(walk: Walk, owner: Value, name: str, value: Value, surely: bool = True) -> None:
    owner = bare(owner)
    if type(owner) is Unknown:
        for option in owner.options:
            set_attribute(walk, option, name, value, surely=False)
    elif isinstance(owner, ModuleValue):
        walk.store(owner.variables, name, value, surely=surely)
    elif setter := _setter(owner, name):
        walk.call(setter, [owner, value], {})
    elif isinstance(owner, Instance | ClassValue | FunctionValue):
        # A rewritten setting is still that setting.
        own = sources_of(held(settled(owner.attributes, name))) & {"--" + name.replace("_", "-")}
        walk.store(owner, name, traced(value, own), surely=surely)


def _setter(owner: Value, name: str) -> Value:
    if isinstance(owner, Instance) and isinstance(owner.cls, ClassValue):
        getter = class_attribute(owner.cls.lineage(), name)
        if isinstance(getter, FunctionValue):
            return getter.attributes.get("fset")
    return None


def blur(owner: Instance, names: Iterable[str]) -> None:
    """These attributes may have been given any value."""
    for name in names:
        if name in owner.attributes:
            owner.attributes[name] = unknown_from(held(owner.attributes[name]))


def not_followed(walk: Walk, name: str, arguments: Iterable[Value]) -> Unknown:
    """A call whose code is out of reach. It may change what it is given."""
    walk.risks += 1
    arguments = [held(each) for each in arguments]
    written = walk.source.index.writes.get(name, ())
    for option in (option for each in arguments for option in options_of(each)):
        if isinstance(option, Instance) and "_actions" in option.attributes:
            option.attributes["_actions"].append(UNKNOWN)
        elif isinstance(option, ListValue | DictValue) and name.startswith(_CHANGING):
            forget(option)
        elif written:
            for instance in _instances_within(option, _DEEPEST_HOLDER):
                blur(instance, written)
    return unknown_from(*arguments)


# How the names of functions that fill or edit their argument begin.
_CHANGING = ("add", "apply", "extend", "fill", "insert", "merge", "patch", "set", "update")


def _instances_within(value: Value, depth: int) -> Iterator[Instance]:
    if isinstance(value, Instance) and depth:
        yield value
        for each in list(value.attributes.values()):
            for option in options_of(held(each)):
                yield from _instances_within(option, depth - 1)
