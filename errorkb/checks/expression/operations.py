"""What each operation computes. One that could make a huge result checks its size first."""

import functools
import math
import operator
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from errorkb.checks.errors import BudgetError
from errorkb.checks.expression import javascript, machine
from errorkb.checks.expression.tree import MAX_NODES

MAX_BITS = 4096
MAX_LENGTH = 100_000
_MANY = MAX_NODES

PLAIN_TYPES: dict[str, type] = {
    kind.__name__: kind for kind in (bool, int, float, str, bytes, list, tuple, set, dict)
}


class Operation(NamedTuple):
    # None where the interpreter decides which operands to evaluate.
    compute: Callable[..., Any] | None
    fewest: int
    most: int


def limit_bits(bits: int) -> None:
    if bits > MAX_BITS:
        raise BudgetError(f"the check needs an integer of more than {MAX_BITS:,} bits")


def limit_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise BudgetError(f"the check needs a text or list of more than {MAX_LENGTH:,} items")


def _multiply(left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        limit_bits(left.bit_length() + right.bit_length() - 1)
    for sequence, times in ((left, right), (right, left)):
        if isinstance(sequence, str | list | tuple) and isinstance(times, int):
            limit_length(len(sequence) * times)
    return left * right


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, int) and isinstance(exponent, int) and abs(base) > 1:
        limit_bits((base.bit_length() - 1) * exponent)
    return base**exponent


def _shift(value: Any, places: Any) -> Any:
    if isinstance(value, int) and isinstance(places, int):
        limit_bits(places)
    return value << places


def _remainder(left: Any, right: Any) -> Any:
    if isinstance(left, str):
        raise TypeError("% needs numbers, not text")
    return left % right


def _round(value: Any, digits: Any = None) -> Any:
    if isinstance(digits, int):
        limit_bits(abs(digits))
    return round(value, digits)


def _range(*bounds: Any) -> range:
    numbers = range(*bounds)
    limit_length(len(numbers[: MAX_LENGTH + 1]))
    return numbers


def _join(separator: Any, items: Collection[Any]) -> Any:
    limit_length(len(separator) * len(items))
    return separator.join(items)


def _replace(text: Any, old: Any, new: Any) -> Any:
    limit_length(text.count(old) * len(new))
    return text.replace(old, new)


def _product(factors: Iterable[Any]) -> Any:
    return functools.reduce(_multiply, factors, 1)


def _method(name: str) -> Callable[..., Any]:
    # Receivers are only ever plain data, and `name` is one of the constants below.
    return lambda receiver, *args: getattr(receiver, name)(*args)


def _taking(fewest: int, most: int, computes: dict[str, Any]) -> dict[str, Operation]:
    return {name: Operation(compute, fewest, most) for name, compute in computes.items()}


def _methods(fewest: int, most: int, names: str) -> dict[str, Operation]:
    return _taking(fewest + 1, most + 1, {f".{name}": _method(name) for name in names.split()})


# Operations that Python lacks. An exported check carries their source.
FOREIGN: dict[str, Operation] = {
    **_taking(2, 2, {"c/": machine.c_divide, "c%": machine.c_remainder}),
    **_taking(1, 1, {"uint32_t": machine.uint32_t, "uint64_t": machine.uint64_t}),
    **_taking(1, 1, {"typeof": javascript.js_type, "is_array": javascript.js_is_array}),
    "is_power_of_two": Operation(machine.is_power_of_two, 1, 1),
    "??": Operation(javascript.js_default, 2, 2),
}
_MATH = ("isfinite", "isnan", "isinf", "ceil", "floor", "sqrt", "log2")
_UNARY = (len, abs, sum, int, float, str, repr, bool, sorted, list, tuple, set, any, all)

FUNCTIONS = {
    **_taking(1, 1, {function.__name__: function for function in _UNARY}),
    **_taking(1, 1, {f"math.{name}": getattr(math, name) for name in _MATH}),
    **_taking(1, _MANY, {"min": min, "max": max}),
    "math.prod": Operation(_product, 1, 1),
    "round": Operation(_round, 1, 2),
    "range": Operation(_range, 1, 3),
    "zip": Operation(lambda *lists: list(zip(*lists, strict=False)), 2, 4),
}
TEXT_METHODS = {
    **_methods(0, 0, "lower upper casefold isdigit isalpha isalnum isascii isidentifier isspace"),
    **_methods(0, 1, "strip lstrip rstrip"),
    **_methods(1, 1, "startswith endswith removeprefix removesuffix find"),
    **_methods(0, 2, "split rsplit"),
    ".replace": Operation(_replace, 3, 3),
    ".join": Operation(_join, 2, 2),
}
METHODS = {
    **TEXT_METHODS,
    **_methods(0, 0, "keys values items bit_length is_integer"),
    **_methods(1, 1, "count issubset issuperset isdisjoint"),
}
_BINARY = {
    "+": operator.add,
    "-": operator.sub,
    "*": _multiply,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": _remainder,
    "**": _power,
    "<<": _shift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "is": operator.is_,
    "is not": operator.is_not,
    "in": lambda item, collection: item in collection,
    "not in": lambda item, collection: item not in collection,
    "index": operator.getitem,
    # Its variants differ from `>>` for negative numbers.
    ">>>": operator.rshift,
}
_DISPLAYS = {
    "[]": lambda *items: [*items],
    "()": lambda *items: items,
    "{}": lambda *items: {*items},
}
OPERATIONS = {
    **FUNCTIONS,
    **METHODS,
    **_taking(2, 2, _BINARY),
    **_taking(1, 1, {"not": operator.not_, "neg": operator.neg, "~": operator.invert}),
    **FOREIGN,
    "ord": Operation(ord, 1, 1),
    **_taking(0, _MANY, _DISPLAYS),
    "slice": Operation(lambda items, start, stop: items[start:stop], 3, 3),
    "isinstance": Operation(
        lambda value, *names: isinstance(value, tuple(PLAIN_TYPES[name] for name in names)), 2, 10
    ),
    **_taking(2, _MANY, {"and": None, "or": None}),
    # Test, then, else.
    "if": Operation(None, 3, 3),
    # Element, target, iterable, filter. `any` and `all` stop early on "generate".
    **_taking(4, 4, {"each": None, "generate": None}),
}
