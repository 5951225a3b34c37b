"""The parts of calls, dictionaries and signatures."""

import ast
from itertools import takewhile

from errorkb.checks.expression.python_syntax import dotted
from errorkb.scanner.python.syntax.place import Function


def positional(values: list[ast.expr]) -> list[ast.expr]:
    """The arguments or items whose position is known."""
    return list(takewhile(lambda node: not isinstance(node, ast.Starred), values))


def keywords(call: ast.Call) -> dict[str, ast.expr]:
    return {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}


def entries(node: ast.expr) -> dict[str, ast.expr]:
    """The items of a dictionary display or `dict(…)` call whose keys are plain."""
    if isinstance(node, ast.Call) and dotted(node.func) == "dict":
        return keywords(node)
    if not isinstance(node, ast.Dict):
        return {}
    named = (
        (key and key_of(key), value) for key, value in zip(node.keys, node.values, strict=True)
    )
    return {key: value for key, value in named if key}


def key_of(node: ast.expr) -> str | None:
    return str(node.value) if isinstance(node, ast.Constant) else None


def defaults(function: Function) -> dict[str, ast.expr]:
    signature = function.args
    ordered = [*signature.posonlyargs, *signature.args]
    pairs = (
        *zip(reversed(ordered), reversed(signature.defaults), strict=False),
        *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
    )
    return {parameter.arg: value for parameter, value in pairs if value}
