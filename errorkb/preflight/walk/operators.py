"""Arithmetic, comparison and indexing."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from errorkb.preflight.library.hints import subscripted, union_of
from errorkb.preflight.model import logic
from errorkb.preflight.model.containers import (
    items_of,
    lookup,
    new_dict,
    new_list,
    new_set,
    pairs_of,
)
from errorkb.preflight.model.failing import throw_builtin
from errorkb.preflight.model.objects import ClassValue, External, Instance, TypeHint
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.text import concatenated, percent_formatted, text_of
from errorkb.preflight.model.values import (
    ABSENT,
    MOST_ITEMS,
    UNKNOWN,
    DictValue,
    ListValue,
    NotPlainError,
    Perhaps,
    SetValue,
    Unknown,
    Unwrapper,
    Value,
    bare,
    for_each_option,
    held,
    plain_or,
    sources_of,
    traced,
    unknown_from,
    wrapped,
)

_OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
_TESTS: dict[type, Callable[[Value, Value], bool | None]] = {
    ast.Eq: logic.equal,
    ast.NotEq: lambda a, b: logic.negated(logic.equal(a, b)),
    ast.Is: logic.identical,
    ast.IsNot: lambda a, b: logic.negated(logic.identical(a, b)),
    ast.In: lambda a, b: logic.contains(b, a),
    ast.NotIn: lambda a, b: logic.negated(logic.contains(b, a)),
}


def compare(walk: Walk, kind: type, left: Value, right: Value) -> Value:
    if test := _TESTS.get(kind):
        return logic.answer_from(test(left, right), left, right)
    return computed(walk, kind, left, right)


def binary(walk: Walk, kind: type, left: Value, right: Value) -> Value:
    first, second = bare(left), bare(right)
    if kind is ast.Mod and _is_text(first):
        return percent_formatted(left, right)
    if kind is ast.Add and (_is_text(first) or _is_text(second)):
        return concatenated([left, right])
    if kind is ast.BitOr and any(map(_is_type, (first, second))):
        return union_of([first, second])
    if (combined := _combined(walk, kind, first, second)) is not ABSENT:
        return traced(combined, sources_of(left, right))
    return computed(walk, kind, left, right)


def _is_text(value: Value) -> bool:
    return type(value) is str or (type(value) is Unknown and bool(value.text))


def _is_type(value: Value) -> bool:
    is_builtin = type(value) is External and logic.is_symbol(value)
    return value is None or is_builtin or isinstance(value, ClassValue | TypeHint)


def _combined(walk: Walk, kind: type, first: Value, second: Value) -> Value:
    """Two containers as one, even where their items are not known."""
    if kind is ast.Add and type(first) is tuple:
        return tuple(new_list(walk, [*first, *items_of(second)]))
    if kind is ast.Add and ListValue in (type(first), type(second)):
        return new_list(walk, items_of(first) + items_of(second))
    if kind is ast.BitOr and type(first) is DictValue:
        return new_dict(walk, pairs_of(first) + pairs_of(second))
    if kind is ast.BitOr and type(first) is SetValue:
        return new_set(walk, items_of(first) + items_of(second))
    return ABSENT


def computed(walk: Walk, kind: type, *operands: Value) -> Value:
    for position, each in enumerate(operands):
        if type(each) is Unknown and each.options:
            return traced(_for_options(walk, kind, operands, position), sources_of(*operands))
    unwrapper = Unwrapper()
    try:
        data = [unwrapper.plain(each) for each in operands]
        if kind not in _OPERATIONS or _is_too_large(kind, data):
            return unknown_from(*operands)
        return wrapped(_OPERATIONS[kind](*data), walk.region, unwrapper.sources)
    except ZeroDivisionError as error:
        throw_builtin(walk, "ZeroDivisionError", str(error), sources_of(operands[1]))
    except (NotPlainError, TypeError, ValueError, OverflowError):
        pass
    return unknown_from(*operands)


def _for_options(walk: Walk, kind: type, operands: tuple[Value, ...], position: int) -> Value:
    def with_option(option: Value) -> Value:
        if position and kind in (ast.Div, ast.FloorDiv, ast.Mod) and not option:
            return UNKNOWN
        return computed(walk, kind, *operands[:position], option, *operands[position + 1 :])

    return for_each_option(operands[position], with_option)


def _is_too_large(kind: type, data: list[Any]) -> bool:
    if kind in (ast.Pow, ast.LShift):
        return bool(abs(data[1]) > 128)
    if kind is ast.Mod:
        return isinstance(data[0], str | bytes)
    if kind is ast.Mult and any(hasattr(each, "__len__") for each in data):
        sizes = [len(repr(each)) if hasattr(each, "__len__") else each for each in data]
        return bool(sizes[0] * sizes[1] > MOST_ITEMS)
    return False


def item(walk: Walk, owner: Value, key: Value) -> Value:
    inner = bare(owner)
    if type(inner) is DictValue:
        found = _entry(walk, inner, key)
    elif type(inner) in (str, tuple, ListValue):
        found = _element(inner, key)
    elif type(inner) is Unknown and inner.options:
        found = for_each_option(inner, lambda each: _item_of_option(each, key))
    elif isinstance(inner, ClassValue) and inner.kind == "enum":
        found = _entry(walk, DictValue(inner.members.items()), key)
    elif isinstance(inner, External | ClassValue | TypeHint):
        found = subscripted(inner, bare(key))
    elif isinstance(inner, Instance):
        found = walk.call(walk.attribute(inner, "__getitem__"), [key], {})
    else:
        found = unknown_from(key)
    return traced(found, sources_of(owner))


def _item_of_option(owner: Value, key: Value) -> Value:
    if type(owner) is DictValue:
        return lookup(owner, key, UNKNOWN)
    return _element(owner, key) if type(owner) in (str, tuple, ListValue) else UNKNOWN


def _entry(walk: Walk, table: DictValue, key: Value) -> Value:
    found = lookup(table, key)
    if found is not ABSENT:
        return found
    if table.factory is not None and logic.key_of(key) is not ABSENT:
        made = walk.call(table.factory, [], {})
        walk.store(table, logic.key_of(key), made)
        return made
    if not table or plain_or(key, ABSENT) is ABSENT:
        walk.risks += 1  # More likely a cache that code off the way fills.
    else:
        known = ", ".join(sorted(text_of(each) for each in table)[:40])
        message = f"{text_of(key)!r} is not one of: {known}"
        throw_builtin(walk, "KeyError", message, sources_of(key))
    return unknown_from(key)


def _element(sequence: Value, key: Value) -> Value:
    index = plain_or(key)
    if type(index) is not int or not -len(sequence) <= index < len(sequence):
        return unknown_from(key)
    passed = sequence[: index + 1] if index >= 0 else sequence[index:]
    if Perhaps in map(type, passed):
        return unknown_from(key)
    return traced(held(sequence[index]), sources_of(key))


def sliced(walk: Walk, owner: Value, bounds: list[Value]) -> Value:
    inner, limits = bare(owner), [plain_or(each, ABSENT) for each in bounds]
    is_sequence = type(inner) in (str, tuple, ListValue)
    if (
        not is_sequence
        or limits[2] == 0
        or any(type(e) is not int for e in limits if e is not None)
    ):
        return unknown_from(owner, *bounds)
    if type(inner) is not str and any(limits) and not logic.is_exact(inner):
        return unknown_from(owner, *bounds)
    part = inner[slice(*limits)]
    return traced(new_list(walk, part) if type(part) is list else part, sources_of(owner, *bounds))
