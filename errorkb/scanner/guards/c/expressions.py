"""C expressions to trees, with C's division, remainder and truth."""

import re
from functools import cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from errorkb.checks.expression import tree
from errorkb.checks.expression.python_syntax import is_measure
from errorkb.checks.expression.tree import (
    COMPARISONS,
    Const,
    Input,
    Op,
    Symbol,
    joined,
    negate,
    op,
    operands,
    walk,
)
from errorkb.checks.model import InputKind, Variable
from errorkb.patterns import Template
from errorkb.scanner.guards.assembly import before, is_stale
from errorkb.scanner.guards.c.declarations import Declaration, declarations, kind_of_type, literal
from errorkb.scanner.guards.c.route import CRoute, Test, assigned_in, parts, text

_BINARY = {
    **{name: name for name in ("+", "-", "*", "<<", ">>", "&", "|", "^", *COMPARISONS)},
    "/": "c/",
    "%": "c%",
}
_LOGICAL = {"&&": "and", "and": "and", "||": "or", "or": "or"}
_FUNCTIONS = {"min": "min", "max": "max", "abs": "abs", "fabs": "abs"} | {
    name: f"math.{name}" for name in ("isnan", "isinf", "isfinite")
}
_UNSIGNED = {"size_t": "uint64_t", "uint64_t": "uint64_t"} | dict.fromkeys(
    ("unsigned", "unsigned int", "uint32_t"), "uint32_t"
)
_HINTS = re.compile(r"(?:\w+_)?(?:UN)?LIKELY|(?:un)?likely")
_CAST = re.compile(r"static_cast ?< ?(.+?) ?>|(u?int\d*_t|size_t|int|float|double)")
_SYMBOL = re.compile(r"(?:\w*::)+(?:k[A-Z]\w*|[A-Z]\w*)|cudaSuccess|[A-Z_]+_SUCCESS")
_REFERENCE = re.compile(r"[A-Za-z_]\w*+(?:(?:\.|->)\w++)*+")
_PLAIN = frozenset(
    {"identifier", "field_expression", "qualified_identifier", "subscript_expression"}
)
_MOST_INLINED_NODES = 30
_MOST_INLININGS = 40


@cache
def _language() -> Language:
    return Language(tree_sitter_cpp.language())


class CTranslator:
    def __init__(self, route: CRoute, template: Template) -> None:
        self._route = route
        self._holes = [hole.name for hole in template.holes]
        self._shown = {name for hole in self._holes for name in _REFERENCE.findall(hole)}
        # Holes are parsed apart from the file, so their own positions mean nothing.
        self._reading_at: int | None = None
        self._inlinings = 0
        self._declarations: dict[str, Declaration] | None = None
        self.variables: dict[str, Variable] = {}

    def test(self, test: Test) -> tree.Node:
        if not test.others:
            subject = self._truth(test.subject)
            return negate(subject) if test.comparison == "!" else subject
        compared = (self._compare(test.comparison, test.subject, each) for each in test.others)
        return joined("or", compared)

    def holes(self) -> list[tree.Node]:
        self._reading_at = self._route.site.start_byte
        return [self._hole(name) for name in self._holes]

    def _hole(self, name: str) -> tree.Node:
        root = Parser(_language()).parse(f"int _ = ({name});".encode(errors="replace")).root_node
        declarator = root.children[0].child_by_field_name("declarator")
        value = declarator and declarator.child_by_field_name("value")
        return Input(name) if value is None or root.has_error else self._value(value)

    def _truth(self, node: Node) -> tree.Node:
        value = self._value(node)
        return value.args[0] if isinstance(value, Op) and value.name == "bool" else value

    def _value(self, node: Node) -> tree.Node:
        field = node.child_by_field_name
        inner = parts(node)
        translated: tree.Node | None = None
        match node.type:
            case "parenthesized_expression" | "condition_clause" if len(inner) == 1:
                return self._value(inner[0])
            case "binary_expression" if (left := field("left")) and (right := field("right")):
                translated = self._binary(text(field("operator")), left, right)
            case "unary_expression" if operand := field("argument"):
                translated = self._unary(text(field("operator")), operand)
            case "conditional_expression" if len(inner) == 3:
                return op("if", self._truth(inner[0]), *map(self._value, inner[1:]))
            case "cast_expression" if operand := field("value"):
                translated = self._cast(text(field("type")), operand)
            case "call_expression":
                translated = self._call(text(field("function")), parts(field("arguments")))
            case "identifier":
                translated = self._inline(node)
        return translated or literal(node) or self._input(node)

    def _binary(self, operator: str, left: Node, right: Node) -> tree.Node | None:
        if name := _LOGICAL.get(operator):
            flat = (*operands(self._truth(left), name), *operands(self._truth(right), name))
            # `a && b` is 1 or 0 in C, and one of its operands in Python.
            return op("bool", joined(name, flat))
        if operator in ("==", "!="):
            return self._compare(operator, left, right)
        name = _BINARY.get(operator)
        return op(name, self._value(left), self._value(right)) if name else None

    def _compare(self, operator: str, left: Node, right: Node) -> tree.Node:
        sides = [
            Const(Symbol(name))
            if operator in ("==", "!=") and _SYMBOL.fullmatch(name := text(side))
            else self._value(side)
            for side in (left, right)
        ]
        return op(operator, *sides)

    def _unary(self, operator: str, operand: Node) -> tree.Node:
        if operator in ("!", "not"):
            opposite = negate(self._truth(operand))
            is_boolean = isinstance(opposite, Op) and opposite.name in {"not", *COMPARISONS}
            return opposite if is_boolean else op("bool", opposite)
        value = self._value(operand)
        if operator == "-" and isinstance(value, Const) and isinstance(value.value, int | float):
            return Const(-value.value)
        return value if operator == "+" else op("neg" if operator == "-" else "~", value)

    def _cast(self, type_name: str, operand: Node) -> tree.Node | None:
        type_name = type_name.removeprefix("std::")
        kind = kind_of_type(type_name)
        return self._converted(type_name, self._value(operand)) if kind else None

    def _converted(self, type_name: str, value: tree.Node) -> tree.Node:
        nodes = list(walk(value))
        kind = kind_of_type(type_name)
        if kind in (InputKind.FLOAT, InputKind.BOOL):
            return op(kind.value, value)
        if type_name in _UNSIGNED and not all(map(self._is_never_negative, nodes)):
            return op(_UNSIGNED[type_name], value)
        return op("int", value) if kind and any(map(self._is_float, nodes)) else value

    def _is_never_negative(self, node: tree.Node) -> bool:
        if isinstance(node, Input):
            return is_measure(node.name) or self.variables[node.name].kind is InputKind.SIZE
        if isinstance(node, Const):
            return isinstance(node.value, int) and node.value >= 0
        return isinstance(node, Op) and node.name in ("+", "*", "c/", "c%", "min", "max")

    def _is_float(self, node: tree.Node) -> bool:
        if isinstance(node, Input):
            return self.variables[node.name].kind is InputKind.FLOAT
        if isinstance(node, Const):
            return isinstance(node.value, float)
        return isinstance(node, Op) and node.name == "float"

    def _call(self, function: str, arguments: list[Node]) -> tree.Node | None:
        if len(arguments) == 1 and _HINTS.fullmatch(function):
            return self._value(arguments[0])
        if len(arguments) == 1 and (cast := _CAST.fullmatch(function)):
            return self._cast(cast[1] or cast[2], arguments[0])
        name = _FUNCTIONS.get(function.removeprefix("std::").partition("<")[0])
        if name and len(arguments) == (2 if name in ("min", "max") else 1):
            return op(name, *map(self._value, arguments))
        return None

    def _declaration(self, name: str) -> Declaration | None:
        if self._declarations is None:
            self._declarations = declarations(self._route)
        return self._declarations.get(name)

    def _inline(self, node: Node) -> tree.Node | None:
        name, at = text(node), self._reading_at or node.start_byte
        declared = self._declaration(name)
        self._inlinings += bool(declared)
        if not declared or not declared.value or self._inlinings > _MOST_INLININGS:
            return None
        if declared.end > at or self._next_write({name}, declared.end) is not None:
            return None
        outer, self._reading_at = self._reading_at, None
        value = self._converted(declared.type_name, self._value(declared.value))
        self._reading_at = outer
        nodes = list(walk(value))
        inputs = [self.variables[each.name] for each in nodes if isinstance(each, Input)]
        if any(each.opaque for each in inputs) or is_stale(value):
            return None
        is_hidden = name in self._shown and inputs and not isinstance(value, Input)
        return None if is_hidden or len(nodes) > _MOST_INLINED_NODES else value

    def _input(self, node: Node) -> Input:
        source = text(node)
        is_plain = node.type in _PLAIN or is_measure(source.replace("->", "."))
        name = source if is_plain or node.type == "call_expression" else f"({source})"
        references = {
            reference[: end.start()]
            for reference in _REFERENCE.findall(source)
            for end in re.finditer(r"\.|->|$", reference)
        }
        if line := self._next_write(references, self._reading_at or node.start_byte):
            name = before(name, line)
        declared = self._declaration(source)
        kind = kind_of_type(declared.type_name) if declared else None
        self.variables[name] = Variable(name, kind, opaque=not is_plain)
        return Input(name)

    def _next_write(self, names: set[str], at: int) -> int | None:
        """The line of the first statement between a read and the site that assigns a name."""
        for effective, statement in self._route.statements:
            if effective > at and not names.isdisjoint(assigned_in(statement)):
                return statement.start_point.row + 1
        return None
