"""The literals, parameters, locals and constants that a C site can see."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from tree_sitter import Node

from errorkb.checks.expression.tree import Const
from errorkb.checks.model import InputKind
from errorkb.scanner.guards.c.route import CRoute, parts, text

_MOST_FILE_STATEMENTS = 150
_INTEGER = re.compile(r"(-?)(0[xX][\da-fA-F]{1,16}|0[bB][01]{1,64}|\d{1,22})[uUlLzZ]*")
_FLOAT = re.compile(r"(-?(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d{1,2})?)[fFlL]?")
_UNSIGNED = re.compile(r"size_t|uint\d+_t|unsigned(?: int| long| long long| short)?")
_SIGNED = re.compile(r"int|int\d+_t|long|long long|long int|short|ssize_t|ptrdiff_t")
_NAMED = {
    "true": True,
    "false": False,
    "nullptr": None,
    "NULL": None,
    "INT_MAX": 2**31 - 1,
    "INT32_MAX": 2**31 - 1,
    "UINT32_MAX": 2**32 - 1,
    **{f"std::numeric_limits<{name}>::max()": 2**31 - 1 for name in ("int", "int32_t")},
}


@dataclass(frozen=True, slots=True)
class Declaration:
    type_name: str
    # The byte after it.
    end: int
    value: Node | None = None


def kind_of_type(name: str) -> InputKind | None:
    if _UNSIGNED.fullmatch(name):
        return InputKind.SIZE
    if _SIGNED.fullmatch(name):
        return InputKind.INT
    return {
        "float": InputKind.FLOAT,
        "double": InputKind.FLOAT,
        "bool": InputKind.BOOL,
        "string": InputKind.STR,
    }.get(name)


def literal(node: Node) -> Const | None:
    source = text(node)
    if source in _NAMED:
        return Const(_NAMED[source])
    if node.type == "string_literal" and source.startswith('"') and "\\" not in source:
        return Const(source[1:-1])
    if node.type != "number_literal" or len(source := source.replace("'", "")) > 70:
        return None
    if integer := _INTEGER.fullmatch(source):
        sign, digits = integer.groups()
        is_octal = re.fullmatch(r"0\d+", digits)
        if is_octal and set(digits) & {"8", "9"}:
            return None
        return Const(int(sign + digits, 8 if is_octal else 0))
    number = _FLOAT.fullmatch(source)
    return Const(float(number[1])) if number else None


def declarations(route: CRoute) -> dict[str, Declaration]:
    """A later declaration hides an earlier one of the same name."""
    found = dict(_file_constants(route.scope))
    declarator = route.scope.child_by_field_name("declarator")
    while declarator and not declarator.child_by_field_name("parameters"):
        declarator = next(iter(parts(declarator)[-1:]), None)
    for parameter in parts(declarator and declarator.child_by_field_name("parameters")):
        found.update(_declared(parameter))
    for _, statement in route.statements:
        if statement.type == "declaration":
            found.update(_declared(statement))
    return found


def _file_constants(scope: Node) -> Iterator[tuple[str, Declaration]]:
    outer = scope.parent
    while outer:
        yield from _constants_in(outer)
        outer = outer.parent


@lru_cache(maxsize=16)
def _constants_in(outer: Node) -> list[tuple[str, Declaration]]:
    count = min(outer.named_child_count, _MOST_FILE_STATEMENTS)
    return [
        declared
        for statement in map(outer.named_child, range(count))
        if statement and statement.type == "declaration" and _is_constant(statement)
        for declared in _declared(statement)
    ]


def _is_constant(declaration: Node) -> bool:
    qualifiers = (each for each in parts(declaration) if each.type == "type_qualifier")
    return any(text(each) in ("const", "constexpr") for each in qualifiers)


def _declared(declaration: Node) -> Iterator[tuple[str, Declaration]]:
    type_name = text(declaration.child_by_field_name("type")).removeprefix("std::")
    for declarator in declaration.children_by_field_name("declarator"):
        name = declarator.child_by_field_name("declarator") or declarator
        is_copy = declarator.type in ("identifier", "init_declarator") and name.type == "identifier"
        if is_copy:
            is_scalar = type_name == "auto" or kind_of_type(type_name)
            value = declarator.child_by_field_name("value") if is_scalar else None
            yield text(name), Declaration(type_name, declaration.end_byte, value)
        else:
            yield text(name).lstrip("*& "), Declaration("", declaration.end_byte)
