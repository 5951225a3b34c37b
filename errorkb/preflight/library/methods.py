"""The methods of strings, lists, sets and dictionaries."""

from collections.abc import Callable
from functools import partial
from typing import Any

from errorkb.preflight.model import containers
from errorkb.preflight.model.containers import items_of, like, new_dict, new_list, pairs_of
from errorkb.preflight.model.failing import throw_builtin
from errorkb.preflight.model.logic import is_exact, key_of
from errorkb.preflight.model.objects import Bound, External, Native
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.text import brace_formatted, concatenated
from errorkb.preflight.model.values import (
    ABSENT,
    MORE,
    MOST_ITEMS,
    UNKNOWN,
    DictValue,
    ListValue,
    SetValue,
    Unknown,
    Unwrapper,
    Value,
    held,
    plain_or,
    sources_of,
    traced,
    wrapped,
)

# Methods that only read, and whose results are no larger than a few times their input.
_PURE = frozenset(
    {"bit_length", "capitalize", "casefold", "count", "decode", "difference", "encode"}
    | {"endswith", "find", "index", "intersection", "is_integer", "isalnum", "isalpha"}
    | {"isascii", "isdecimal", "isdigit", "isdisjoint", "isidentifier", "islower", "isnumeric"}
    | {"isspace", "issubset", "issuperset", "isupper", "lower", "lstrip", "partition"}
    | {"removeprefix", "removesuffix", "replace", "rfind", "rpartition", "rsplit", "rstrip"}
    | {"split", "splitlines", "startswith", "strip", "title", "upper"}
)


def method_of(owner: Value, name: str) -> Value:
    if type(owner) is DictValue:
        function = _DICT_METHODS.get(name)
    elif isinstance(owner, ListValue):
        function = _LIST_METHODS.get(name)
    else:
        function = _TEXT_METHODS.get(name) if type(owner) is str else None
    if function is None and name in _PURE:
        function = partial(_pure_method, name)
    return Bound(Native(function), (owner,)) if function else UNKNOWN


def purely(function: Callable[..., Any], walk: Walk, *args: Value, **keywords: Value) -> Value:
    """Apply one of Python's own functions to plain data."""
    unwrapper = Unwrapper()
    data = [unwrapper.plain(each) for each in args]
    named = {name: unwrapper.plain(each) for name, each in keywords.items()}
    try:
        return wrapped(function(*data, **named), walk.region, unwrapper.sources)
    except ValueError as error:
        throw_builtin(walk, type(error).__name__, str(error), unwrapper.sources)
        return Unknown(unwrapper.sources)


def _pure_method(name: str, walk: Walk, *args: Value, **keywords: Value) -> Value:
    def apply(owner: Any, *data: Any, **named: Any) -> Any:
        if name == "replace" and len(owner) * len(data[1]) > 10 * MOST_ITEMS:
            raise OverflowError
        return getattr(owner, name)(*data, **named)

    return purely(apply, walk, *args, **keywords)


def _join(walk: Walk, separator: str, parts: Value) -> Value:
    items = items_of(parts)
    if len(items) * len(separator) > MOST_ITEMS:
        return UNKNOWN
    pieces = [piece for each in items for piece in (separator, held(each))][1:]
    result = concatenated(pieces if is_exact(items) else [*pieces, UNKNOWN])
    return traced(result, sources_of(parts))


def _get(walk: Walk, table: DictValue, key: Value, default: Value = None) -> Value:
    found = containers.lookup(table, key, default)
    if table is walk.singletons.get("os.environ") and isinstance(name := plain_or(key), str):
        walk.outcome.variables_read.add(name)
        return traced(found, frozenset({name}))
    return found


def _pop_entry(walk: Walk, table: DictValue, key: Value, default: Value = UNKNOWN) -> Value:
    found = containers.lookup(table, key, default)
    containers.remove_entry(walk, table, key)
    return found


def _set_default(walk: Walk, table: DictValue, key: Value, default: Value = None) -> Value:
    found = containers.lookup(table, key, default)
    if key_of(key) is ABSENT or not is_exact([table.get(key_of(key))]) or key_of(key) not in table:
        containers.put(walk, table, key, found)
    return found


def _update_dict(walk: Walk, table: DictValue, other: Value = (), /, **keywords: Value) -> None:
    named = [like(each, (name, held(each))) for name, each in keywords.items()]
    containers.update(walk, table, [*pairs_of(other), *named])


def _values(walk: Walk, table: DictValue) -> Value:
    return new_list(walk, [*table.values(), *pairs_of(table)[len(table) :]])


def _in_context(walk: Walk, items: list[Value]) -> list[Value]:
    return [like(each, traced(held(each), walk.frame.context)) for each in items]


def _append(walk: Walk, items: ListValue, item: Value) -> None:
    containers.extend(walk, items, _in_context(walk, [item]))


def _extend(walk: Walk, items: ListValue, more: Value) -> None:
    containers.extend(walk, items, _in_context(walk, items_of(more)))


def _rearrange(name: str, walk: Walk, items: ListValue, *args: Value) -> Value:
    """`pop`, `insert` and the like, which need every item to be in a known place."""
    if items.region >= walk.region and is_exact(items) and name in ("pop", "insert", "clear"):
        return getattr(list, name)(items, *map(plain_or, args[:1]), *args[1:])
    data = plain_or(ListValue(items))
    if items.region < walk.region or data is None or (args and plain_or(args[0]) not in data):
        containers.forget(items)
    elif name in ("remove", "discard"):
        del items[data.index(plain_or(args[0]))]
    else:
        containers.forget(items)
    return UNKNOWN


def _sort(walk: Walk, items: ListValue, **options: Value) -> None:
    ordered = items_of(walk.call(External("sorted"), [items], options))
    items[:] = ordered if items.region >= walk.region else [MORE]


def _union(walk: Walk, *sets: Value) -> Value:
    return containers.new_set(walk, [item for each in sets for item in items_of(each)])


def _copy_list(walk: Walk, items: ListValue) -> Value:
    return (SetValue if type(items) is SetValue else ListValue)(items, walk.region)


_TEXT_METHODS: dict[str, Callable[..., Value]] = {
    "join": _join,
    "format": lambda walk, text, /, *args, **named: brace_formatted(text, args, named),
}
_DICT_METHODS: dict[str, Callable[..., Value]] = {
    "get": _get,
    "keys": lambda walk, table: SetValue(items_of(table), walk.region),
    "values": _values,
    "items": lambda walk, table: new_list(walk, pairs_of(table)),
    "copy": lambda walk, table: new_dict(walk, pairs_of(table)),
    "pop": _pop_entry,
    "setdefault": _set_default,
    "update": _update_dict,
    "clear": lambda walk, table: containers.forget(table),
}
_LIST_METHODS: dict[str, Callable[..., Value]] = {
    "append": _append,
    "add": _append,
    "extend": _extend,
    "update": _extend,
    "union": _union,
    "copy": _copy_list,
    "sort": _sort,
}
for _name in ("pop", "insert", "clear", "remove", "discard", "reverse", "difference_update"):
    _LIST_METHODS[_name] = partial(_rearrange, _name)
