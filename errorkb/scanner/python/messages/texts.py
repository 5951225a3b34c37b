"""Cheap tests of an expression's shape, so that most code needs no closer look."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from errorkb.scanner.python.reports import names
from errorkb.scanner.python.syntax.spelling import last_name

# Which arguments of each translation function are messages.
TRANSLATORS = {
    **dict.fromkeys(("_", "N_", "gettext", "ugettext", "gettext_noop"), slice(0, 1)),
    **dict.fromkeys(("pgettext", "dgettext"), slice(1, 2)),
    "ngettext": slice(0, 2),
    "npgettext": slice(1, 3),
}
TRANSLATORS |= {f"{name}_lazy": wanted for name, wanted in TRANSLATORS.items()}
LAYOUTS: dict[str, Callable[[str], str]] = {
    "dedent": textwrap.dedent,
    "cleandoc": inspect.cleandoc,
    "fill": str.strip,
}
STRIPS = {"strip": str.strip, "lstrip": str.lstrip, "rstrip": str.rstrip}
METHODS = ("format", "join", "replace", *STRIPS)
_BUILDERS = frozenset((*TRANSLATORS, *LAYOUTS, "format_lazy", "format_html"))
_ONE_PART: dict[type, str] = {
    **dict.fromkeys((ast.Attribute, ast.Await, ast.Yield, ast.Starred, ast.DictComp), "value"),
    **dict.fromkeys((ast.ListComp, ast.GeneratorExp, ast.SetComp), "elt"),
    ast.Lambda: "body",
}


def parts_of(node: Any) -> Sequence[ast.expr]:
    """The parts of an expression that can end up in its value; not its tests or indexes."""
    kind = type(node)
    parts: Sequence[ast.expr] = ()
    if kind is ast.Tuple or kind is ast.List or kind is ast.Set:
        parts = node.elts
    elif kind is ast.Dict or kind is ast.BoolOp:
        parts = node.values
    elif kind is ast.BinOp:
        parts = node.left, node.right
    elif kind is ast.IfExp:
        parts = node.body, node.orelse
    elif (field := _ONE_PART.get(kind)) and (part := getattr(node, field)):
        parts = (part,)
    return parts


def is_text(node: ast.expr) -> bool:
    """True for an expression that builds a string with a space in it."""
    pending = [node]
    while pending:
        match pending.pop():
            case ast.Constant(str(text)) if _is_spaced(text):
                return True
            case ast.JoinedStr(values):
                pending += values
            case ast.BinOp(left, ast.Add() | ast.Mod(), right):
                pending += (right, left)
            case ast.Call(ast.Attribute(text, "format")) if names.holds_message(last_name(text)):
                return True
            case ast.Call(ast.Attribute(text, method), values) if method in METHODS:
                pending += _items(values) if method == "join" else (text,)
            case ast.Call(callee, values) if last_name(callee) in _BUILDERS:
                pending += values
    return False


def _items(values: list[ast.expr]) -> list[ast.expr]:
    return values[0].elts if values and isinstance(values[0], ast.List | ast.Tuple) else []


def _is_spaced(text: str) -> bool:
    return " " in text or not text.isascii()


def may_be_message(node: ast.expr) -> bool:
    """True for text, and for a name or conditional expression that may hold text."""
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        return names.holds_message(last_name(node))
    if isinstance(node, ast.IfExp | ast.Lambda | ast.BoolOp):
        return any(map(is_text, parts_of(node)))
    return is_text(node)


def is_data(node: ast.expr) -> bool:
    """True for an attribute, item or call whose value varies, so its default is no message."""
    if not isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        return False
    name = last_name(node)
    if isinstance(node, ast.Call) and (name in _BUILDERS or name in METHODS):
        return False
    return not (names.holds_message(name) or (name.isupper() and type(node) is ast.Attribute))


def holds_text(node: ast.expr) -> bool:
    """True if a value holds text, or a name or call that suggests a message."""
    pending: list[Any] = [node]
    while pending:
        node = pending.pop()
        if (kind := type(node)) is ast.Name:
            if names.holds_message(node.id):
                return True
        elif kind is ast.Call:
            if names.reports(last_name(node.func)):
                return True
            pending += node.args
            pending.append(node.func)
            for keyword in node.keywords:
                pending.append(keyword.value)
        elif kind is ast.Constant:
            if type(node.value) is str and _is_spaced(node.value):
                return True
        elif kind is ast.Attribute:
            pending.append(node.value)
        else:
            pending += node.values if kind is ast.JoinedStr else parts_of(node)
    return False
