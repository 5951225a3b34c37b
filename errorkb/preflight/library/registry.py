"""Where the stand-ins are found, by the dotted names of what they stand for."""

import builtins
from collections.abc import Callable, Iterable
from typing import TypeVar

from errorkb.preflight.model.objects import Bound, ClassValue, External, Native
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import ABSENT, UNKNOWN, DictValue, Value

_Function = TypeVar("_Function", bound=Callable[..., Value])

_FUNCTIONS: dict[str, Native] = {}
_CONSTANTS: dict[str, Callable[[Walk], Value]] = {}
# Modules that offer the same things under another name.
_SAME_AS = {
    "builtins": "",
    "click.core": "click",
    "click.types": "click",
    "pydantic.fields": "pydantic",
    "pydantic.v1": "pydantic",
    "pydantic_settings": "pydantic",
    "regex": "re",
    "rich_click": "click",
    "typing_extensions": "typing",
}


def stands_for(*names: str) -> Callable[[_Function], _Function]:
    """For functions and methods. Each is called with the walk first."""

    def register(function: _Function) -> _Function:
        _FUNCTIONS.update(dict.fromkeys(names, Native(function)))
        return function

    return register


def constant(name: str, make: Callable[[Walk], Value]) -> None:
    _CONSTANTS[name] = make


def function(name: str) -> Native | None:
    return _FUNCTIONS.get(name)


def method(bases: Iterable[str], name: str) -> Native | None:
    return next(filter(None, (_FUNCTIONS.get(f"{base}.{name}") for base in bases)), None)


def builtin(name: str) -> Value:
    return External(name) if hasattr(builtins, name) else UNKNOWN


def external(name: str) -> External:
    return External(_SAME_AS.get(name, name))


def external_attribute(walk: Walk, owner: External, name: str) -> Value:
    if name == "__module__":
        return owner.name.rpartition(".")[0] or "builtins"
    if name == "__name__":
        return owner.name.rpartition(".")[2]
    dotted = f"{owner.name}.{name}".lstrip(".")[:200]
    if dotted not in _CONSTANTS:
        return external(dotted)
    if dotted not in walk.singletons:
        walk.singletons[dotted] = _CONSTANTS[dotted](walk)
    return walk.singletons[dotted]


def class_attribute(walk: Walk, cls: ClassValue, name: str) -> Value:
    """What a class of the program has from a library."""
    if name == "__members__":
        return DictValue(cls.members.items(), walk.region)
    native = method([each.name for each in cls.ancestors if isinstance(each, External)], name)
    if native:
        return Bound(native, (cls,))
    is_whole = all(isinstance(each, ClassValue) for each in cls.ancestors)
    return ABSENT if is_whole and not name.startswith("__") else UNKNOWN
