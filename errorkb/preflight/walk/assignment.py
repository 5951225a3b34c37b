"""Assigning to, and deleting, each kind of target."""

import ast

from errorkb.preflight.model.access import set_attribute, settled
from errorkb.preflight.model.containers import (
    forget,
    items_of,
    new_list,
    put,
    remove_entry,
    unpacked,
)
from errorkb.preflight.model.logic import is_exact
from errorkb.preflight.model.objects import Instance, Variables
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    DictValue,
    ListValue,
    Unknown,
    Value,
    joined,
    options_of,
    plain_or,
    unknown_from,
)


def bind(walk: Walk, name: str, value: Value, variables: Variables) -> None:
    if variables.outer and name in variables.outer:
        variables = variables.outer[name]
    if variables.region < walk.region:
        settled(variables.attributes, name)
    walk.store(variables, name, value)


def assign(walk: Walk, target: ast.expr, value: Value, variables: Variables) -> None:
    if isinstance(target, ast.Name):
        bind(walk, target.id, value, variables)
    elif isinstance(target, ast.Attribute):
        set_attribute(walk, walk.evaluate(target.value, variables), target.attr, value)
    elif isinstance(target, ast.Subscript):
        owner = walk.evaluate(target.value, variables)
        key = walk.evaluate(target.slice, variables)
        for each in options_of(owner):
            _set_item(walk, each, key, value, surely=type(owner) is not Unknown)
    elif isinstance(target, ast.Tuple | ast.List):
        for each, part in zip(target.elts, _parts(walk, target.elts, value), strict=True):
            assign(walk, each.value if isinstance(each, ast.Starred) else each, part, variables)


def _set_item(walk: Walk, owner: Value, key: Value, value: Value, *, surely: bool) -> None:
    if type(owner) is DictValue:
        put(walk, owner, key, value, surely=surely)
    elif isinstance(owner, ListValue):
        index = plain_or(key)
        if type(index) is int and -len(owner) <= index < len(owner) and is_exact(owner):
            is_sure = surely and owner.region >= walk.region
            owner[index] = value if is_sure else joined(owner[index], value)
        else:
            forget(owner)
    elif isinstance(owner, Instance):
        walk.call(walk.attribute(owner, "__setitem__"), [key, value], {})


def _parts(walk: Walk, targets: list[ast.expr], value: Value) -> list[Value]:
    star = next((n for n, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
    if star is None:
        return unpacked(value, len(targets))
    items = items_of(value)
    end = len(items) - (len(targets) - star - 1)
    if end < star or not is_exact(items):
        return [unknown_from(value)] * len(targets)
    return [*items[:star], new_list(walk, items[star:end]), *items[end:]]


def delete(walk: Walk, node: ast.Delete, variables: Variables) -> None:
    for target in (each for each in node.targets if isinstance(each, ast.Subscript)):
        for owner in options_of(walk.evaluate(target.value, variables)):
            if type(owner) is DictValue:
                remove_entry(walk, owner, walk.evaluate(target.slice, variables))
            elif isinstance(owner, ListValue):
                forget(owner)
