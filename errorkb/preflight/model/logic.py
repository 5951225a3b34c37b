"""Truth, equality and membership with three answers: True, False, and None for "not known"."""

from collections.abc import Hashable, Iterable

from errorkb.preflight.model.objects import (
    ClassValue,
    EnumMember,
    External,
    FunctionValue,
    Instance,
    Native,
    TypeHint,
)
from errorkb.preflight.model.values import (
    ABSENT,
    MORE,
    SCALARS,
    UNKNOWN,
    DictValue,
    ListValue,
    Perhaps,
    SetValue,
    Traced,
    Unknown,
    Value,
    bare,
    held,
    options_of,
    sources_of,
    traced,
)

BUILTIN_TYPES = frozenset(
    {"bool", "bytes", "dict", "float", "frozenset", "int", "list", "object", "set", "str", "tuple"}
    | {"type", "NoneType"}
)
# Names in these modules stand for one thing each. Any other external name may hold anything.
_SYMBOL_MODULES = ("typing.", "dataclasses.", "argparse.", "types.", "json.", "pathlib.")
_DEEPEST = 6


def is_symbol(value: External) -> bool:
    return "." not in value.name or value.name.startswith(_SYMBOL_MODULES)


def agreed(answers: Iterable[bool | None]) -> bool | None:
    distinct = set(answers)
    return distinct.pop() if len(distinct) == 1 else None


def truth(value: Value) -> bool | None:
    if type(value) is Traced:
        value = value.value
    kind = type(value)
    if kind in SCALARS:
        return bool(value)
    if kind is Unknown:
        return agreed(map(truth, value.options))
    if kind is DictValue:
        return _has_any([*value.values(), *[MORE] * value.is_open])
    if kind is tuple or kind is ListValue or kind is SetValue:
        return _has_any(value)
    if kind is EnumMember:
        return value.raw is ABSENT or bool(value.raw)
    if kind is Instance:
        return None if defines(value, "__bool__", "__len__") or _is_container(value) else True
    return (is_symbol(value) or None) if kind is External else True


def _has_any(items: Iterable[Value]) -> bool | None:
    kinds = {type(each) is Perhaps for each in items}
    return True if False in kinds else None if kinds else False


def _is_container(value: Instance) -> bool:
    """It may derive from a list or the like, whose items the walk does not keep."""
    names = [each.rpartition(".")[2].lower() for each in value.external_bases()]
    return any(each.endswith(("dict", "list", "set", "str", "int", "mapping")) for each in names)


def defines(value: Instance, *names: str) -> bool:
    classes = value.cls.lineage() if isinstance(value.cls, ClassValue) else []
    return any(name in each.attributes for each in classes for name in names)


def equal(first: Value, second: Value, depth: int = 0) -> bool | None:
    first, second = bare(first), bare(second)
    if type(first) in SCALARS and type(second) in SCALARS:
        return bool(first == second)
    if first is UNKNOWN or second is UNKNOWN or depth > _DEEPEST:
        return None
    if type(first) is Unknown or type(second) is Unknown:
        pairs = ((a, b) for a in options_of(first) for b in options_of(second))
        return agreed(equal(a, b, depth + 1) for a, b in pairs)
    if first is second:
        return True
    if type(first) is External or type(second) is External:
        return _same_external(first, second)
    if type(first) is type(second) and isinstance(first, tuple | ListValue | DictValue):
        return _same_contents(first, second, depth + 1)
    return _same_object(first, second)


def _same_external(first: Value, second: Value) -> bool | None:
    if type(first) is type(second) and first == second:
        return True
    if any(type(each) is External and is_symbol(each) for each in (first, second)):
        return False
    return False if isinstance(first, ClassValue) or isinstance(second, ClassValue) else None


def _same_object(first: Value, second: Value) -> bool | None:
    if type(first) is EnumMember or type(second) is EnumMember:
        return bool(first == second)
    if first is None or second is None:
        return False
    may_compare = type(first) is Instance or type(second) is Instance
    return None if may_compare else False


def _same_contents(first: Value, second: Value, depth: int) -> bool | None:
    if not is_exact(first) or not is_exact(second):
        return None
    if type(first) is SetValue:
        inside = [contains(b, each) for a, b in ((first, second), (second, first)) for each in a]
        return all_of(inside)
    if len(first) != len(second):
        return False
    if type(first) is DictValue:
        if first.keys() != second.keys():
            return False
        return all_of(equal(each, second[key], depth) for key, each in first.items())
    return all_of(equal(a, b, depth) for a, b in zip(first, second, strict=True))


def identical(first: Value, second: Value) -> bool | None:
    first, second = bare(first), bare(second)
    if first is UNKNOWN or second is UNKNOWN:
        return None
    if type(first) is Unknown or type(second) is Unknown:
        return agreed(identical(a, b) for a in options_of(first) for b in options_of(second))
    if type(first) is External or type(second) is External:
        return _same_external(first, second)
    if type(first) is type(second) and (type(first) in SCALARS or type(first) is TypeHint):
        return bool(first == second)
    return first is second


def is_exact(container: Value) -> bool:
    """Whether it surely has these items and no others."""
    if type(container) is DictValue:
        return not container.is_open and Perhaps not in map(type, container.values())
    return Perhaps not in map(type, container)


def all_of(answers: Iterable[bool | None]) -> bool | None:
    distinct = set(answers)
    return False if False in distinct else None if None in distinct else True


def any_of(answers: Iterable[bool | None]) -> bool | None:
    distinct = set(answers)
    return True if True in distinct else None if None in distinct else False


def negated(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def key_of(value: Value) -> Hashable:
    """The value as a dictionary's key, or ABSENT if it is not known well enough."""
    value = bare(value)
    if type(value) is tuple:
        parts = tuple(map(key_of, value))
        return ABSENT if any(each is ABSENT for each in parts) else parts
    hashable = (External, ClassValue, Instance, FunctionValue, Native)
    key: Hashable = value if type(value) in SCALARS or isinstance(value, hashable) else ABSENT
    return key


def contains(container: Value, item: Value) -> bool | None:
    container, item = bare(container), bare(item)
    if type(container) is Unknown:
        return agreed(contains(each, item) for each in container.options)
    if type(item) is Unknown and item.options:
        return agreed(contains(container, each) for each in item.options)
    if type(container) is str:
        text = item.raw if type(item) is EnumMember else item
        return text in container if type(text) is str else None
    if type(container) is DictValue:
        return _has_key(container, item)
    if type(container) is tuple or isinstance(container, ListValue):
        return any_of(_is_item(each, item) for each in container)
    return None


def _has_key(table: DictValue, item: Value) -> bool | None:
    key = key_of(item)
    if key is ABSENT or (type(key) is External and key not in table and not is_symbol(key)):
        return None if table or table.is_open else False
    if key not in table:
        return None if table.is_open else False
    return None if type(table[key]) is Perhaps else True


def _is_item(entry: Value, item: Value) -> bool | None:
    answer = equal(held(entry), item)
    return None if answer and type(entry) is Perhaps else answer


def answer_from(answer: bool | None, *operands: Value) -> Value:
    """A three-way answer as a value that depends on its operands."""
    sources = sources_of(*operands)
    return Unknown(sources, (True, False)) if answer is None else traced(answer, sources)
