"""Trees as source text. Python and C are written by `ast`, which places brackets and quotes."""

import ast
from collections.abc import Sequence
from itertools import pairwise

from errorkb.checks.expression.infix import SPELLINGS, InfixWriter
from errorkb.checks.expression.python_syntax import BINARY, COMPARE, UNARY
from errorkb.checks.expression.tree import ORDERINGS, Const, Input, Item, Node, Op, Scalar, Symbol

_BINARY = {name: kind for kind, name in BINARY.items()}
_COMPARE = {name: kind for kind, name in COMPARE.items()}
_UNARY = {name: kind for kind, name in UNARY.items()}
_C_CONSTANTS = {"None": "nullptr", "True": "true", "False": "false"}


def show(node: Node, language: str = "python") -> str:
    """For reading only: inputs stand under their source text, whatever it holds."""
    if language in SPELLINGS:
        return InfixWriter(SPELLINGS[language]).text(node)
    return ast.unparse(Writer(language).write(node))


def is_chain(node: Node) -> bool:
    """Whether the node is `a < b and b < c`, which Python writes `a < b < c`."""
    if not isinstance(node, Op) or node.name != "and":
        return False
    links = [arg for arg in node.args if isinstance(arg, Op) and arg.name in {*ORDERINGS, "=="}]
    return len(links) == len(node.args) and all(a.args[1] == b.args[0] for a, b in pairwise(links))


class Writer:
    def __init__(self, language: str) -> None:
        self._is_python = language == "python"

    def write(self, node: Node) -> ast.expr:
        if isinstance(node, Const):
            return self.constant(node.value)
        if isinstance(node, Input | Item):
            return self.variable(node)
        if self._is_python and is_chain(node):
            links = [self.write(arg) for arg in node.args]
            first, *rest = (link for link in links if isinstance(link, ast.Compare))
            for link in rest:
                first.ops += link.ops
                first.comparators += link.comparators
            return first
        return self.operation(node)

    def variable(self, node: Input | Item) -> ast.expr:
        return ast.Name(node.name)

    def constant(self, value: Scalar) -> ast.expr:
        if isinstance(value, Symbol):
            return ast.Name(str(value))
        if not self._is_python and isinstance(value, bool | None):
            return ast.Name(_C_CONSTANTS[repr(value)])
        if isinstance(value, int | float) and value < 0:
            # As a bare constant, (-2) ** n would lose its brackets.
            return ast.UnaryOp(ast.USub(), ast.Constant(-value))
        return ast.Constant(value)

    def operation(self, node: Op) -> ast.expr:
        name = {"c/": "/", "c%": "%", ">>>": ">>"}.get(node.name, node.name)
        if not self._is_python:
            name = {"is": "==", "is not": "!="}.get(name, name)
        if name == "isinstance":
            types: list[ast.expr] = [
                ast.Name(str(arg.value)) for arg in node.args[1:] if isinstance(arg, Const)
            ]
            accepted = ast.Tuple(types) if types[1:] else types[0]
            return ast.Call(ast.Name(name), [self.write(node.args[0]), accepted], [])
        args = [self.write(arg) for arg in node.args]
        return _operator(name, args) or _bracketed(name, args) or _call(name, args)


def _operator(name: str, args: list[ast.expr]) -> ast.expr | None:
    if name in _BINARY:
        return ast.BinOp(args[0], _BINARY[name](), args[1])
    if name in _COMPARE:
        return ast.Compare(args[0], [_COMPARE[name]()], [args[1]])
    if name in _UNARY:
        return ast.UnaryOp(_UNARY[name](), args[0])
    if name in ("and", "or"):
        return ast.BoolOp(ast.And() if name == "and" else ast.Or(), args)
    return ast.IfExp(args[0], args[1], args[2]) if name == "if" else None


def _bracketed(name: str, args: list[ast.expr]) -> ast.expr | None:
    match name:
        case "[]":
            return ast.List(args)
        case "()":
            return ast.Tuple(args)
        case "{}":
            return ast.Set(args)
        case "index":
            return ast.Subscript(args[0], args[1])
        case "slice":
            start, stop = (None if _is_constant(end, None) else end for end in args[1:])
            return ast.Subscript(args[0], ast.Slice(start, stop))
        case "each" | "generate":
            element, target, iterable, test = args
            loop = ast.comprehension(
                target, iterable, [] if _is_constant(test, True) else [test], 0
            )
            return (ast.ListComp if name == "each" else ast.GeneratorExp)(element, [loop])
    return None


def _call(name: str, args: Sequence[ast.expr]) -> ast.expr:
    if name.startswith("."):
        return ast.Call(ast.Attribute(args[0], name[1:]), [*args[1:]], [])
    return ast.Call(ast.Name(name), [*args], [])


def _is_constant(node: ast.expr, value: bool | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is value
