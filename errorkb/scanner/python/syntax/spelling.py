"""How expressions are written in holes. Record ids are digests of this, so it must never change."""

import ast
import copy
import re
from collections.abc import Mapping
from typing import Any

from errorkb.checks.expression.python_syntax import dotted
from errorkb.patterns import Hole

_MAY_HOLD_F_STRING = re.compile(r"""\b[ft]['"]""")
_QUOTES = ("'", '"', "'''", '"""')


def last_name(node: ast.AST) -> str:
    """The last name in an expression: "c" for `a.b.c`, `c[0]` and `b.c()`."""
    while True:
        if type(node) is ast.Name:
            return node.id
        if type(node) is ast.Attribute:
            return node.attr
        if type(node) is ast.Subscript:
            node = node.value
        elif type(node) is ast.Call:
            node = node.func
        else:
            return ""


def spell(node: ast.AST) -> str:
    """`ast.unparse`, but for f-strings, whose quotes it chooses differently in each Python."""
    if name := dotted(node):
        return name
    try:
        text = ast.unparse(node)
        if not _MAY_HOLD_F_STRING.search(text):
            return text
    except ValueError:
        pass  # Python 3.11 can't write some f-strings that later ones can read.
    return ast.unparse(_FixedFStrings().visit(copy.deepcopy(node)))


def hole_for(node: ast.expr, conversion: str = "", spec: str = "") -> Hole:
    """`str(x)` and `repr(x)` are the hole `x`, as they would be in an f-string."""
    match node:
        case ast.Call(ast.Name("str" | "repr" as function), [value], []) if not conversion:
            if not isinstance(value, ast.Starred):
                return Hole(spell(value), "r" if function == "repr" else "", spec)
    return Hole(spell(node), conversion, spec)


def respell(name: str, replacements: Mapping[str, ast.expr]) -> str:
    """A hole's name with the caller's arguments in place of the callee's parameters."""
    if name in replacements:
        return spell(replacements[name])
    if not any(key in name for key in replacements):
        return name
    try:
        tree = ast.parse(name, mode="eval")
    except (SyntaxError, ValueError):
        return name
    return spell(_Substitution(replacements).visit(tree).body)


class _FixedFStrings(ast.NodeTransformer):
    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.Name:
        body = _f_string_body(node)
        quote = next((quote for quote in _QUOTES if quote not in body), _QUOTES[-1])
        return ast.Name(f"f{quote}{body}{quote}")


def _f_string_body(node: ast.expr) -> str:
    match node:
        case ast.JoinedStr(values):
            return "".join(map(_f_string_body, values))
        case ast.FormattedValue(value, conversion, spec):
            flag = f"!{chr(conversion)}" if conversion > 0 else ""
            return f"{{{spell(value)}{flag}{':' + _f_string_body(spec) if spec else ''}}}"
        case ast.Constant(str(text)):
            return text.encode("unicode_escape").decode().replace("{", "{{").replace("}", "}}")
    return ""


class _Substitution(ast.NodeTransformer):
    def __init__(self, replacements: Mapping[str, ast.expr]) -> None:
        self._replacements = replacements

    def visit(self, node: ast.AST) -> Any:
        return self._replacements.get(dotted(node) or "") or self.generic_visit(node)
