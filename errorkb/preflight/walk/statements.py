"""The effect of each kind of statement."""

import ast
from collections.abc import Callable
from typing import Any

from errorkb.preflight.model.containers import extend, items_of, pairs_of, update
from errorkb.preflight.model.objects import Variables
from errorkb.preflight.model.state import Exit, Walk
from errorkb.preflight.model.values import DictValue, ListValue, bare, joined, traced
from errorkb.preflight.walk import branches, exceptions, modules, operators
from errorkb.preflight.walk.assignment import assign, bind, delete
from errorkb.preflight.walk.definitions import class_value, function_value


def _expression(walk: Walk, node: ast.Expr, variables: Variables) -> Exit | None:
    walk.evaluate(node.value, variables)
    frame = walk.frame
    # What follows a context manager's `yield` happens after the `with` block.
    has_entered = frame.yielded and frame.function and frame.function.is_context_manager
    return Exit.RETURN if has_entered else None


def _assignment(walk: Walk, node: ast.Assign | ast.AnnAssign, variables: Variables) -> None:
    if node.value is None:
        return
    value = traced(walk.evaluate(node.value, variables), walk.frame.context)
    for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
        if walk.frame.function is None and isinstance(target, ast.Name):
            modules.opened_if_registry(walk, target.id, value, variables)
        assign(walk, target, value, variables)


def _augmented(walk: Walk, node: ast.AugAssign, variables: Variables) -> None:
    old, change = walk.evaluate(node.target, variables), walk.evaluate(node.value, variables)
    adds = isinstance(node.op, ast.Add | ast.BitOr)
    if adds and isinstance(bare(old), ListValue):
        extend(walk, bare(old), items_of(change))
    elif adds and isinstance(bare(old), DictValue):
        update(walk, bare(old), pairs_of(change))
    else:
        new = operators.binary(walk, type(node.op), old, change)
        assign(walk, node.target, traced(new, walk.frame.context), variables)


def _return(walk: Walk, node: ast.Return, variables: Variables) -> Exit:
    value = walk.evaluate(node.value, variables) if node.value else None
    walk.frame.result = joined(walk.frame.result, traced(value, walk.frame.context))
    return Exit.RETURN


def _function(
    walk: Walk, node: ast.FunctionDef | ast.AsyncFunctionDef, variables: Variables
) -> None:
    bind(walk, node.name, function_value(walk, node, variables), variables)


def _class(walk: Walk, node: ast.ClassDef, variables: Variables) -> None:
    bind(walk, node.name, class_value(walk, node, variables), variables)


def _outer_names(walk: Walk, node: ast.Global | ast.Nonlocal, variables: Variables) -> None:
    for name in node.names:
        home = variables.parent if isinstance(node, ast.Nonlocal) else None
        while home and name not in home.attributes:
            home = home.parent
        variables.outer = (variables.outer or {}) | {name: home or variables.module.variables}


STATEMENTS: dict[type, Callable[[Walk, Any, Variables], Exit | None]] = {
    ast.Expr: _expression,
    ast.Assign: _assignment,
    ast.AnnAssign: _assignment,
    ast.AugAssign: _augmented,
    ast.Delete: delete,
    ast.Return: _return,
    ast.Break: lambda walk, node, variables: Exit.BREAK,
    ast.Continue: lambda walk, node, variables: Exit.CONTINUE,
    ast.FunctionDef: _function,
    ast.AsyncFunctionDef: _function,
    ast.ClassDef: _class,
    ast.Global: _outer_names,
    ast.Nonlocal: _outer_names,
    ast.Import: modules.import_statement,
    ast.ImportFrom: modules.import_from,
    ast.If: branches.branch,
    ast.Assert: branches.assertion,
    ast.Match: branches.match_statement,
    ast.For: branches.for_loop,
    ast.AsyncFor: branches.for_loop,
    ast.While: branches.while_loop,
    ast.Raise: exceptions.raise_statement,
    ast.Try: exceptions.try_statement,
    ast.TryStar: exceptions.try_statement,
    ast.With: exceptions.with_statement,
    ast.AsyncWith: exceptions.with_statement,
}
