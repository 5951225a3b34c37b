"""Reading and changing lists, sets and dictionaries whose contents may be known only in part."""

from collections.abc import Iterable

from errorkb.preflight.model.logic import contains, is_exact, key_of
from errorkb.preflight.model.objects import ClassValue
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    ABSENT,
    MORE,
    MOST_ITEMS,
    UNKNOWN,
    DictValue,
    ListValue,
    Perhaps,
    SetValue,
    Unknown,
    Value,
    bare,
    held,
    joined,
    sources_of,
    traced,
    unknown_from,
)


def items_of(value: Value) -> list[Value]:
    """What a loop over it gives. Items that may not be there are `Perhaps`."""
    inner, sources = bare(value), sources_of(value)
    if type(inner) is Unknown and inner.options:
        items: list[Value] = [Perhaps(e) for option in inner.options for e in items_of(option)]
    elif type(inner) is DictValue:
        items = [Perhaps(key) if type(each) is Perhaps else key for key, each in inner.items()]
        items += [MORE] * inner.is_open
    elif type(inner) in (tuple, str) or isinstance(inner, ListValue):
        items = list(inner)
    elif isinstance(inner, ClassValue) and inner.kind == "enum":
        items = list(dict.fromkeys(inner.members.values()))
    else:
        items = [MORE]
    return [like(each, traced(held(each), sources)) for each in items] if sources else items


def like(item: Value, value: Value) -> Value:
    """`value`, as sure to be there as `item` is."""
    return Perhaps(value) if type(item) is Perhaps else value


def pairs_of(value: Value) -> list[Value]:
    """A dictionary's items, or the pairs in a list."""
    inner = bare(value)
    if type(inner) is Unknown and inner.options:
        return [Perhaps(pair) for option in inner.options for pair in pairs_of(option)]
    if type(inner) is DictValue:
        pairs = [like(each, (key, held(each))) for key, each in inner.items()]
        return pairs + [MORE] * inner.is_open
    return items_of(value)


def unpacked(value: Value, count: int) -> list[Value]:
    inner = bare(value)
    if type(inner) is Unknown and inner.options:
        columns = [ABSENT] * count
        for option in inner.options:
            columns = list(map(joined, columns, unpacked(option, count)))
        return [traced(each, inner.sources) for each in columns]
    items = items_of(value)
    return items if len(items) == count and is_exact(items) else [unknown_from(value)] * count


def new_list(walk: Walk, items: Iterable[Value]) -> ListValue:
    made = ListValue(items, walk.region)
    walk.step(len(made) // 64)
    return made if len(made) <= MOST_ITEMS else ListValue([MORE], walk.region)


def new_set(walk: Walk, items: Iterable[Value]) -> SetValue:
    made = SetValue((), walk.region)
    extend(walk, made, items)
    return made


def new_dict(walk: Walk, pairs: Iterable[Value]) -> DictValue:
    made = DictValue((), walk.region)
    update(walk, made, pairs)
    return made


def extend(walk: Walk, target: ListValue, items: Iterable[Value]) -> None:
    for item in items:
        walk.step(len(target) // 64 if type(target) is SetValue else 0)
        if type(target) is SetValue and contains(target, held(item)):
            continue
        # An unknown item of a set may equal another, so the set's size is not known.
        may_repeat = type(target) is SetValue and type(item) is Unknown
        target.append(item if target.region >= walk.region and not may_repeat else Perhaps(item))
    if len(target) > MOST_ITEMS:
        forget(target)


def update(walk: Walk, target: DictValue, pairs: Iterable[Value]) -> None:
    for pair in pairs:
        key, value = unpacked(held(pair), 2)
        put(walk, target, key, value, surely=type(pair) is not Perhaps)


def put(walk: Walk, target: DictValue, key: Value, value: Value, *, surely: bool = True) -> None:
    if (known := key_of(key)) is not ABSENT:
        walk.store(target, known, value, surely=surely)
        return
    options = [key_of(each) for each in getattr(key, "options", ())]
    if not options or any(each is ABSENT for each in options):
        options = list(target)
        target.is_open = True
    walk.step(len(options) // 16)
    for each in options:
        walk.store(target, each, value, surely=False)


def lookup(table: DictValue, key: Value, default: Value = ABSENT) -> Value:
    """The entry, or `default`, or either where that is not known."""
    if type(key) is Unknown and key.options and UNKNOWN not in key.options:
        result = ABSENT
        for option in key.options:
            result = joined(result, lookup(table, option, default))
        return traced(result, key.sources)
    answer = contains(table, key)
    if answer is False:
        return traced(default, sources_of(key))
    entry = table.get(key_of(key), UNKNOWN)
    return traced(entry if answer else joined(held(entry), default), sources_of(key))


def remove_entry(walk: Walk, table: DictValue, key: Value) -> None:
    known = key_of(key)
    if known is not ABSENT and table.region >= walk.region:
        table.pop(known, None)
        return
    for each in list(table) if known is ABSENT else [known] * (known in table):
        table[each] = Perhaps(table[each])


def forget(container: ListValue | DictValue) -> None:
    """After a change that the walk cannot follow."""
    if isinstance(container, DictValue):
        container.update(dict.fromkeys(container, MORE))
        container.is_open = True
    else:
        container[:] = [MORE]
