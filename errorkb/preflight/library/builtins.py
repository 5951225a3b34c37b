"""Python's built-in functions."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from errorkb.preflight.library import reflection  # noqa: F401 (it registers)
from errorkb.preflight.library.methods import purely
from errorkb.preflight.library.registry import constant, stands_for
from errorkb.preflight.model import logic
from errorkb.preflight.model.containers import (
    items_of,
    like,
    new_dict,
    new_list,
    new_set,
    pairs_of,
)
from errorkb.preflight.model.failing import throw_builtin
from errorkb.preflight.model.objects import OTHER_KEYWORDS, Bound, Native
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.text import formatted
from errorkb.preflight.model.values import (
    ABSENT,
    MORE,
    NO_SOURCES,
    UNKNOWN,
    DictValue,
    IteratorValue,
    ListValue,
    Perhaps,
    Unknown,
    Value,
    bare,
    for_each_option,
    held,
    joined,
    plain_or,
    sources_of,
    traced,
    unknown_from,
)

_LONGEST_RANGE = 300


def _on_options(function: Callable[..., Any], walk: Walk, *args: Value, **keywords: Value) -> Value:
    """Like `purely`, where one argument may be any of a few values."""
    for position, each in enumerate(args):
        if type(each) is Unknown and each.options and all(map(_is_number, each.options)):
            before, after = args[:position], args[position + 1 :]
            apply = partial(_on_options, function, walk, *before)
            return for_each_option(each, lambda option: apply(option, *after, **keywords))  # noqa: B023
    return purely(function, walk, *args, **keywords)


def _is_number(value: Value) -> bool:
    return type(value) in (int, float, bool)


def _sum(numbers: Any, start: float = 0) -> Any:
    return sum(numbers, start + 0)


def _round(number: float, digits: int | None = None) -> float:
    return round(number, digits and max(-20, digits))


for _function in (abs, divmod, float, int, max, min):
    stands_for(_function.__name__)(partial(_on_options, _function))
for _name in ("ceil", "floor", "gcd", "isfinite", "isinf", "isnan", "log2", "sqrt"):
    stands_for(f"math.{_name}")(partial(_on_options, getattr(math, _name)))
stands_for("sum")(partial(purely, _sum))
stands_for("round")(partial(purely, _round))
constant("math.inf", lambda walk: math.inf)


def _collection(make: Callable[[Walk, list[Value]], Value], walk: Walk, items: Value = ()) -> Value:
    return traced(make(walk, items_of(items)), sources_of(items))


stands_for("list", "collections.deque")(partial(_collection, new_list))
stands_for("set", "frozenset")(partial(_collection, new_set))
stands_for("tuple")(partial(_collection, lambda walk, items: tuple(items)))
stands_for("iter")(partial(_collection, lambda walk, items: IteratorValue(items, walk.region)))
stands_for("reversed")(partial(_collection, lambda walk, items: new_list(walk, items[::-1])))
stands_for("str")(lambda walk, value="": formatted(value))
stands_for("repr")(lambda walk, value: formatted(value, "r"))
stands_for("bool")(lambda walk, value=False: logic.answer_from(logic.truth(value), value))
stands_for("print", "functools.update_wrapper")(lambda walk, *args, **keywords: None)
stands_for("functools.wraps")(lambda walk, wrapped: Native(lambda walk, function: function))
stands_for("types.MappingProxyType")(lambda walk, table: table)


@stands_for("dict", "collections.OrderedDict")
def _dict(walk: Walk, other: Value = (), /, **keywords: Value) -> Value:
    named = [
        MORE if name == OTHER_KEYWORDS else like(each, (name, held(each)))
        for name, each in keywords.items()
    ]
    return new_dict(walk, [*pairs_of(other), *named])


@stands_for("collections.defaultdict")
def _defaultdict(walk: Walk, factory: Value = None) -> Value:
    table = DictValue((), walk.region)
    table.factory = factory
    return table


@stands_for("functools.partial")
def _partial(walk: Walk, function: Value, /, *args: Value, **keywords: Value) -> Value:
    return Bound(function, args, keywords)


@stands_for("len")
def _len(walk: Walk, value: Value) -> Value:
    inner = bare(value)
    if type(inner) is Unknown and inner.options:
        return for_each_option(inner, partial(_len, walk))
    has_size = type(inner) in (str, bytes, tuple, DictValue) or isinstance(inner, ListValue)
    if not has_size or not logic.is_exact(inner):
        return unknown_from(value)
    # A list of the flags that were given is as long as those flags make it.
    items = inner if isinstance(inner, ListValue) and len(inner) < 8 else ()
    return traced(len(inner), sources_of(value, *items))


@stands_for("range")
def _range(walk: Walk, *bounds: Value) -> Value:
    numbers = range(*map(plain_or, bounds))
    items = [*numbers[:_LONGEST_RANGE], *[MORE] * bool(numbers[_LONGEST_RANGE:])]
    return traced(new_list(walk, items), sources_of(*bounds))


@stands_for("enumerate")
def _enumerate(walk: Walk, values: Value, start: Value = 0) -> Value:
    items = items_of(values)
    if logic.is_exact(items):
        return new_list(walk, enumerate(items, bare(start)))
    return new_list(walk, (like(each, (UNKNOWN, held(each))) for each in items))


@stands_for("zip")
def _zip(walk: Walk, *values: Value, strict: Value = False) -> Value:
    columns = [items_of(each) for each in values]
    is_known = all(map(logic.is_exact, columns))
    return new_list(walk, zip(*columns, strict=False)) if is_known else unknown_from(*values)


@stands_for("map")
def _map(walk: Walk, function: Value, values: Value) -> Value:
    items = items_of(values)
    if not logic.is_exact(items):
        return unknown_from(values)
    return new_list(walk, [walk.call(function, [each], {}) for each in items])


@stands_for("sorted")
def _sorted(walk: Walk, values: Value, **options: Value) -> Value:
    items = items_of(values)
    keys = plain_or(ListValue(items))
    if keys is None or "key" in options:
        # The items are the same, in an order that is not known.
        return new_list(walk, items if len(items) < 2 else map(Perhaps, items))
    order = sorted(
        range(len(items)), key=keys.__getitem__, reverse=bool(plain_or(options.get("reverse")))
    )
    return traced(new_list(walk, (items[each] for each in order)), sources_of(values))


def _quantifier(stops_at: bool, walk: Walk, values: Value) -> Value:
    items = items_of(values)
    answers = [logic.truth(held(each)) for each in items]
    unsure = [
        None if answer is stops_at and type(each) is Perhaps else answer
        for each, answer in zip(items, answers, strict=True)
    ]
    result = logic.any_of(unsure) if stops_at else logic.all_of(unsure)
    deciding = [each for each, answer in zip(items, unsure, strict=True) if answer is result]
    return logic.answer_from(result, values, *map(held, deciding))


stands_for("any")(partial(_quantifier, True))
stands_for("all")(partial(_quantifier, False))


@stands_for("next")
def _next(walk: Walk, iterator: Value, default: Value = ABSENT) -> Value:
    items, result = items_of(iterator), ABSENT
    for item in items:
        result = joined(result, held(item))
        if type(item) is not Perhaps:
            break
    else:
        result = joined(result, default)
    if type(inner := bare(iterator)) is IteratorValue:
        is_sure = inner.region >= walk.region and logic.is_exact(inner[:1])
        inner[:] = inner[1:] if is_sure else map(Perhaps, inner)
    if result is ABSENT:
        throw_builtin(walk, "StopIteration", "", NO_SOURCES)
    return traced(UNKNOWN if result is ABSENT else result, sources_of(iterator))
