"""Values that remember which settings they came from, and values that are not known."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeAlias

# Plain data, or one of the classes here or in `objects`.
Value: TypeAlias = Any
# Flags by their long spelling, environment variables, and the three marks below.
Sources: TypeAlias = frozenset[str]

NO_SOURCES: Sources = frozenset()
MODEL = "<model>"
ASSUMED_MODEL = "<assumed model>"
ASSUMED_HARDWARE = "<assumed hardware>"
ASSUMPTIONS = frozenset({ASSUMED_MODEL, ASSUMED_HARDWARE})
MARKS = ASSUMPTIONS | {MODEL}

SCALARS = frozenset({type(None), bool, int, float, str, bytes})
MOST_ITEMS = 100_000
_MOST_OPTIONS = 8


class Unknown:
    """A value that only a real launch would tell."""

    __slots__ = ("options", "sources", "text")

    def __init__(
        self, sources: Sources = NO_SOURCES, options: tuple[Value, ...] = (), text: str = ""
    ) -> None:
        self.sources = sources
        # If there are any, it is one of these.
        self.options = options
        # For a string that is known in part: the string, with "…" in its gaps.
        self.text = text


class Traced:
    """A known value that depends on settings."""

    __slots__ = ("sources", "value")

    def __init__(self, value: Value, sources: Sources) -> None:
        self.value = value
        self.sources = sources


class Perhaps:
    """An item, entry or attribute that is there only if an unknown branch was taken."""

    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value: Value = value.value if type(value) is Perhaps else value


UNKNOWN = Unknown()
# In a list: any number of further items.
MORE = Perhaps(UNKNOWN)
# No value at all, as of a name that was never bound.
ABSENT: Value = object()


class ListValue(list[Value]):
    __slots__ = ("region",)

    def __init__(self, items: Iterable[Value] = (), region: int = 0) -> None:
        super().__init__(items)
        # Where it was made; see `Walk.region`.
        self.region = region


class SetValue(ListValue):
    __slots__ = ()


class IteratorValue(ListValue):
    __slots__ = ()


class DictValue(dict[Hashable, Value]):
    __slots__ = ("factory", "is_open", "region")

    def __init__(self, pairs: Iterable[tuple[Hashable, Value]] = (), region: int = 0) -> None:
        super().__init__(pairs)
        self.region = region
        # Whether it may hold other keys too.
        self.is_open = False
        # As in a defaultdict.
        self.factory: Value = None


class NotPlainError(Exception):
    """A value is not plain data through and through."""


def bare(value: Value) -> Value:
    return value.value if type(value) is Traced else value


def held(item: Value) -> Value:
    return item.value if type(item) is Perhaps else item


def is_unknown(value: Value) -> bool:
    return type(value) is Unknown


def sources_of(*values: Value) -> Sources:
    found = NO_SOURCES
    for value in values:
        if type(value) is Traced or type(value) is Unknown:
            found = found | value.sources if found else value.sources
    return found


def traced(value: Value, sources: Sources) -> Value:
    """`value`, depending on `sources` too."""
    if not sources:
        return value
    if type(value) is Traced:
        return value if sources <= value.sources else Traced(value.value, value.sources | sources)
    if type(value) is Unknown:
        return Unknown(value.sources | sources, value.options, value.text)
    return value if value is ABSENT else Traced(value, sources)


def unknown_from(*values: Value) -> Unknown:
    sources = sources_of(*values)
    return Unknown(sources) if sources else UNKNOWN


def options_of(value: Value) -> tuple[Value, ...]:
    """Everything that `value` may be, without its sources."""
    if type(value) is Unknown:
        return value.options or (UNKNOWN,)
    return (bare(value),)


def joined(first: Value, second: Value) -> Value:
    """A value that may be either."""
    if first is ABSENT or first is second:
        return second
    if second is ABSENT:
        return first
    options = list(options_of(first))
    options += [new for new in options_of(second) if not any(_same(new, old) for old in options)]
    sources = sources_of(first, second)
    if len(options) > _MOST_OPTIONS:
        objects = [each for each in options if type(each) not in SCALARS and each is not UNKNOWN]
        options = [UNKNOWN, *objects[: _MOST_OPTIONS - 1]]
    return traced(options[0], sources) if len(options) == 1 else Unknown(sources, tuple(options))


def _same(first: Value, second: Value) -> bool:
    if first is second:
        return True
    if type(first) is not type(second):
        return False
    if type(first) is tuple:
        return len(first) == len(second) and all(a is b for a, b in zip(first, second, strict=True))
    return type(first) in SCALARS and bool(first == second)


def for_each_option(value: Unknown, function: Callable[[Value], Value]) -> Value:
    result = ABSENT
    for option in value.options:
        result = joined(result, UNKNOWN if option is UNKNOWN else function(option))
    return traced(UNKNOWN if result is ABSENT else result, value.sources)


class Unwrapper:
    """Turns values into Python's own, and collects their sources on the way."""

    def __init__(self) -> None:
        self.sources = NO_SOURCES
        self._room = MOST_ITEMS

    def plain(self, value: Value) -> Any:
        if type(value) is Traced or type(value) is Unknown:
            self.sources |= value.sources
            value = bare(value)
        kind = type(value)
        self._room -= 1 + (len(value) // 16 if kind is str else 0)
        if self._room < 0:
            raise NotPlainError
        if kind in SCALARS:
            return value
        if kind is DictValue and not value.is_open:
            return {self.plain(key): self.plain(each) for key, each in value.items()}
        if kind is tuple or isinstance(value, ListValue):
            items = [self.plain(each) for each in value]
            return tuple(items) if kind is tuple else set(items) if kind is SetValue else items
        if (raw := getattr(value, "raw", ABSENT)) is not ABSENT:
            return raw
        raise NotPlainError


def plain_or(value: Value, otherwise: Any = None) -> Any:
    try:
        return Unwrapper().plain(value)
    except (NotPlainError, TypeError, RecursionError):
        return otherwise


def wrapped(data: Any, region: int = 0, sources: Sources = NO_SOURCES) -> Value:
    """Python's own data as a value. Every part of it depends on `sources`."""
    kind = type(data)
    if kind not in (dict, list, set, frozenset, tuple, str, bytes):
        too_large = kind is int and data.bit_length() > 4096
        return traced(data if kind in SCALARS and not too_large else UNKNOWN, sources)
    if len(data) > MOST_ITEMS:
        return Unknown(sources)
    if kind is dict:
        data = DictValue(((k, wrapped(v, region, sources)) for k, v in data.items()), region)
    elif kind is tuple:
        data = tuple(wrapped(each, region, sources) for each in data)
    elif kind is list:
        data = ListValue((wrapped(each, region, sources) for each in data), region)
    elif kind not in SCALARS:
        data = SetValue((wrapped(e, region, sources) for e in sorted(data, key=repr)), region)
    return traced(data, sources)
