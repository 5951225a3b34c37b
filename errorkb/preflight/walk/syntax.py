"""Questions about syntax alone."""

import ast
from collections.abc import Iterator, Sequence
from functools import lru_cache

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_ENDING_CALLS = frozenset({"exit", "_exit", "error", "fail", "abort"})


def spelling(node: ast.expr) -> str:
    """`a.b.c`, with nothing for a part that is no name."""
    if isinstance(node, ast.Attribute):
        return f"{spelling(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def last_name(node: ast.expr) -> str:
    return spelling(node.func if isinstance(node, ast.Call) else node).rpartition(".")[2]


def is_logger(node: ast.expr) -> bool:
    name = last_name(node).strip("_").lower()
    return name in ("log", "logging", "warnings") or name.endswith("logger")


def own_statements(block: Sequence[ast.AST]) -> Iterator[ast.stmt]:
    """The statements at any depth, but not those of inner functions and classes."""
    for node in block:
        if isinstance(node, ast.stmt):
            yield node
        if not isinstance(node, _SCOPES):
            for part in ("body", "orelse", "handlers", "finalbody", "cases"):
                yield from own_statements(getattr(node, part, ()))


@lru_cache(maxsize=4096)
def is_generator(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    values = (getattr(each, "value", None) for each in own_statements(function.body))
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in values)


def leaves(block: Sequence[ast.stmt]) -> bool:
    jumps = (ast.Return, ast.Continue, ast.Break)
    return any(isinstance(each, jumps) for each in own_statements(block))


def refusal(block: Sequence[ast.stmt]) -> ast.stmt | None:
    """The block's last statement, if it raises or ends the program."""
    match block:
        case [*_, ast.Raise() as last]:
            return last
        case [*_, ast.Expr(ast.Call(function)) as last] if last_name(function) in _ENDING_CALLS:
            logs = isinstance(function, ast.Attribute) and is_logger(function.value)
            return None if logs else last
    return None
