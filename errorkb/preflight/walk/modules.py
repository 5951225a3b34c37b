"""Imports. A module's definitions are worked out only when something reads them."""

import ast
import re
from collections.abc import Callable
from functools import partial

from errorkb.preflight.library import registry
from errorkb.preflight.model.access import settled
from errorkb.preflight.model.objects import Deferred, ModuleValue, Variables
from errorkb.preflight.model.state import RaisedError, Walk
from errorkb.preflight.model.values import (
    ABSENT,
    MORE,
    UNKNOWN,
    DictValue,
    ListValue,
    Value,
    bare,
    held,
)
from errorkb.preflight.walk.definitions import class_value, function_value
from errorkb.preflight.walk.syntax import spelling

# Decorators that add to something else, so that they cannot wait: "@app.command()".
_REGISTERS = re.compile(r"regist|command|group|callback")
# Modules that every Python has, so that importing them is no risk.
_ALWAYS_THERE = frozenset({"argparse", "json", "os", "re", "sys", "typing", "dataclasses"})


def load(walk: Walk, name: str) -> Value:
    if name in walk.modules:
        return walk.modules[name]
    path = walk.source.index.modules.get(name)
    if path and "." in name:
        load(walk, name.rpartition(".")[0])
    if name in walk.modules or not path or not (tree := walk.source.tree(path)):
        return walk.modules.get(name) or registry.external(name)
    module = walk.modules[name] = new_module(name, path, name)
    walk.apart(module, partial(_define_all, walk, tree.body, module.variables))
    return module


def new_module(name: str, path: str, own_name: str) -> ModuleValue:
    module = ModuleValue(name, path)
    module.variables.attributes |= {"__name__": own_name, "__file__": UNKNOWN}
    module.variables.attributes["__package__"] = path.rpartition("/")[0].replace("/", ".")
    return module


def _define_all(walk: Walk, block: list[ast.stmt], variables: Variables) -> None:
    for statement in block:
        try:
            if not defer(walk, statement, variables):
                walk.execute([statement], variables)
        except RaisedError as error:
            walk.leave_unjudged(error)


def defer(walk: Walk, node: ast.stmt, variables: Variables) -> bool:
    """Bind a module's name to its definition, unless that has to be worked out now."""
    work: Callable[[], Value]
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) if not _registers(node, variables):
            work = partial(function_value, walk, node, variables)
            variables.module.functions.add(name)
        case ast.ClassDef(name) if not _registers(node, variables):
            work = partial(class_value, walk, node, variables)
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
            ast.Name(name), _, ast.expr() as value
        ) if name not in variables.attributes:
            work = partial(_variable, walk, name, value, variables)
        case _:
            return False
    variables.attributes[name] = Deferred(partial(walk.apart, variables.module, work))
    return True


def _registers(
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, variables: Variables
) -> bool:
    names = (
        spelling(each.func if isinstance(each, ast.Call) else each) for each in node.decorator_list
    )
    return any(_REGISTERS.search(each) or each in variables.module.functions for each in names)


def _variable(walk: Walk, name: str, node: ast.expr, variables: Variables) -> Value:
    walk.frame.line = node.lineno
    return opened_if_registry(walk, name, walk.evaluate(node, variables), variables)


def opened_if_registry(walk: Walk, name: str, value: Value, variables: Variables) -> Value:
    container = bare(value)
    if isinstance(container, DictValue | ListValue) and walk.source.is_registry(
        variables.module.path, name
    ):
        if isinstance(container, DictValue):
            container.is_open = True
        else:
            container.append(MORE)
    return value


def import_statement(walk: Walk, node: ast.Import, variables: Variables) -> None:
    for alias in node.names:
        name = alias.name if alias.asname else alias.name.partition(".")[0]
        _bind_import(walk, alias.asname or name, alias.name, partial(load, walk, name), variables)


def import_from(walk: Walk, node: ast.ImportFrom, variables: Variables) -> None:
    module = _absolute(node, variables.module)
    for alias in node.names:
        if alias.name == "*":
            variables.module.starred.append(module)
        else:
            find = partial(_imported, walk, module, alias.name)
            _bind_import(walk, alias.asname or alias.name, module, find, variables)


def _bind_import(
    walk: Walk, name: str, module: str, find: Callable[[], Value], variables: Variables
) -> None:
    walk.risks += module.partition(".")[0] not in _ALWAYS_THERE
    if name in walk.stand_ins.unknown:
        variables.attributes[name] = UNKNOWN
    elif variables.region >= walk.region or name not in variables.attributes:
        variables.attributes[name] = Deferred(find)
    elif held(settled(variables.attributes, name)) is not (found := find()):
        walk.store(variables, name, found)


def _imported(walk: Walk, module: str, name: str) -> Value:
    found = walk.attribute(load(walk, module), name)
    return UNKNOWN if found is ABSENT else found


def _absolute(node: ast.ImportFrom, within: ModuleValue) -> str:
    if not node.level:
        return node.module or ""
    parts = within.path.split("/")[: -node.level]
    return ".".join([*parts, *filter(None, [node.module])])
