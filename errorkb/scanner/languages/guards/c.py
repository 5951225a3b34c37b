"""Guards of C, C++ and CUDA, which share one grammar. Overflow is not modelled."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from errorkb.checks.expression import tree
from errorkb.checks.expression.python_syntax import is_measure
from errorkb.checks.expression.tree import COMPARISONS, Const, Input, Op, op, walk
from errorkb.checks.model import InputKind
from errorkb.scanner.languages.common.expressions import ErrorReport
from errorkb.scanner.languages.common.tree import children, field, kinds
from errorkb.scanner.languages.guards.dialect import (
    BranchTest,
    Declaration,
    GuardDialect,
    Invocation,
)
from errorkb.scanner.languages.guards.nodes import text
from errorkb.scanner.languages.guards.translator import GuardTranslator
from errorkb.scanner.languages.guards.types import Typed, number_constant, text_constant
from errorkb.scanner.site import SiteKind

_MOST_FILE_STATEMENTS = 150
# CHECK_EQ, TORCH_CHECK_LE
_COMPARING_MACRO = re.compile(r"\w*(?:CHECK|ASSERT|ENFORCE)_(EQ|NE|LT|LE|GT|GE)(?:_\w+)?")
_COMPARISONS = {"EQ": "==", "NE": "!=", "LT": "<", "LE": "<=", "GT": ">", "GE": ">="}
_ASSERTING_MACRO = re.compile(
    r"(?:STD_)?TORCH_(?:CHECK|INTERNAL_ASSERT)|I?CHECK|assert|RuntimeCheck"
)
_UNSIGNED_TYPE = re.compile(r"size_t|uint\d+_t|unsigned(?: int| long| long long| short)?")
_SIGNED_TYPE = re.compile(r"int|int\d+_t|long|long long|long int|short|ssize_t|ptrdiff_t")
_OTHER_TYPES = {
    "float": InputKind.FLOAT,
    "double": InputKind.FLOAT,
    "bool": InputKind.BOOL,
    "string": InputKind.STR,
}
# The types whose casts wrap a negative number, and the operation that does it.
_WRAPPING = {"size_t": "uint64_t", "uint64_t": "uint64_t"} | dict.fromkeys(
    ("unsigned", "unsigned int", "uint32_t"), "uint32_t"
)
_HINTS = re.compile(r"(?:\w+_)?(?:UN)?LIKELY|(?:un)?likely")  # C10_UNLIKELY(n < 0)
_CAST = re.compile(r"static_cast ?< ?(.+?) ?>|(u?int\d*_t|size_t|int|float|double)")  # int(x)
_NAMED: dict[str, tree.Scalar] = {
    "true": True,
    "false": False,
    "nullptr": None,
    "NULL": None,
    "INT_MAX": 2**31 - 1,
    "INT32_MAX": 2**31 - 1,
    "UINT32_MAX": 2**32 - 1,
    **{f"std::numeric_limits<{name}>::max()": 2**31 - 1 for name in ("int", "int32_t")},
}


def _kind_of_type(name: str) -> InputKind | None:
    if _UNSIGNED_TYPE.fullmatch(name):
        return InputKind.SIZE
    return InputKind.INT if _SIGNED_TYPE.fullmatch(name) else _OTHER_TYPES.get(name)


class CDialect(GuardDialect):
    language = "cpp"
    never_returning = re.compile(r"(?:std::)?(?:abort|exit|terminate)|AT_ERROR")
    borrow = rb"[(,]\s{0,40}&"

    def asserted(self, node: Node) -> BranchTest | None:
        call = self.invocation(node)
        if call and call.arguments and _ASSERTING_MACRO.fullmatch(call.callee):
            return BranchTest(call.arguments[0])
        return None

    def site_assertion(self, report: ErrorReport) -> BranchTest | None:
        node = self.bare(report.node)
        # A message may be streamed after the macro: `CHECK_EQ(a, b) << "..."`.
        while node.type == "binary_expression" and (left := field(node, "left")):
            node = left
        call = self.invocation(node)
        macro = call and _COMPARING_MACRO.fullmatch(call.callee)
        if call and macro and len(call.arguments) >= 2:
            return BranchTest(call.arguments[0], _COMPARISONS[macro[1]], (call.arguments[1],))
        return BranchTest(report.condition) if report.condition else None

    def hides_condition(self, report: ErrorReport) -> bool:
        return report.kind is SiteKind.ASSERT

    def caught_classes(self, handler: Node) -> str:
        caught = next(iter(children(field(handler, "parameters"))), None)
        return text(caught and field(caught, "type"))

    def declared_by(self, statement: Node) -> Iterator[Declaration]:
        return _declared(statement) if statement.type == "declaration" else iter(())

    def declared_in(self, container: Node) -> Iterator[Declaration]:
        if container.type in self.syntax.functions:
            for parameter in self.syntax.parameter_list(container):
                yield from (replace(each, is_parameter=True) for each in _declared(parameter))
        for statement in container.named_children[:_MOST_FILE_STATEMENTS]:
            if statement.type == "declaration" and _is_constant(statement):
                yield from _declared(statement)


def _is_constant(declaration: Node) -> bool:
    qualifiers = (each for each in children(declaration) if each.type == "type_qualifier")
    return any(text(each) in ("const", "constexpr") for each in qualifiers)


def _declared(declaration: Node) -> Iterator[Declaration]:
    type_name = text(field(declaration, "type")).removeprefix("std::")
    for declarator in declaration.children_by_field_name("declarator"):
        name = field(declarator, "declarator") or declarator
        if declarator.type in ("identifier", "init_declarator") and name.type == "identifier":
            is_scalar = type_name == "auto" or _kind_of_type(type_name)
            value = field(declarator, "value") if is_scalar else None
            yield Declaration(text(name), type_name, declaration.end_byte, value)
        else:
            # A pointer or a reference, whose target others may change.
            yield Declaration(text(name).lstrip("*& "), "", declaration.end_byte)


class CTranslator(GuardTranslator):
    """Its values carry C's own type names, which the shared arithmetic takes as unknown."""

    expression_frame = "int _ = @;"
    transparent = {"parenthesized_expression": -1, "condition_clause": -1}
    plain = kinds("identifier field_expression qualified_identifier subscript_expression")
    # at::kHalf, Mode::Fast, cudaSuccess
    symbol = re.compile(r"(?:\w*::)+(?:k[A-Z]\w*|[A-Z]\w*)|cudaSuccess|[A-Z_]+_SUCCESS")
    calls = {
        **{name: (name, "", 2) for name in ("min", "max")},
        **dict.fromkeys(("abs", "fabs"), ("abs", "", 1)),
        **{name: (f"math.{name}", "", 1) for name in ("isnan", "isinf", "isfinite")},
    }

    def literal(self, node: Node) -> Typed | None:
        source = text(node)
        if source in _NAMED:
            return Typed(Const(_NAMED[source]))
        if node.type == "string_literal" and source.startswith('"'):
            return text_constant(source[1:-1])
        if node.type != "number_literal":
            return None
        digits = source.lstrip("+-").replace("'", "").lower()
        number = number_constant(digits.rstrip("ulz" if "x" in digits else "ulzf"), "")
        if number and isinstance(number.node, Const) and isinstance(number.node.value, int | float):
            return Typed(Const(-number.node.value if source[0] == "-" else number.node.value))
        return None

    def truth(self, node: Node) -> tree.Node:
        value = self.value(node).node
        return value.args[0] if isinstance(value, Op) and value.name == "bool" else value

    def special(self, node: Node) -> Typed | None:
        operand = field(node, "value") if node.type == "cast_expression" else None
        return self._cast_to(text(field(node, "type")), operand) if operand else None

    def binary(self, operator: str, left: Node, right: Node) -> Typed | None:
        value = super().binary(operator, left, right)
        return value and _as_number(value.node)

    def unary(self, operator: str, operand: Node) -> Typed | None:
        value = super().unary(operator, operand)
        if value is None or operator not in ("!", "not"):
            return value
        is_boolean = isinstance(value.node, Op) and value.node.name in {"not", *COMPARISONS}
        return Typed(value.node if is_boolean else op("bool", value.node))

    def is_symbol(self, side: Typed, other: Typed) -> bool:
        return isinstance(side.node, Input) and bool(self.symbol.fullmatch(side.node.name))

    def call(self, call: Invocation) -> Typed | None:
        if len(call.arguments) == 1 and _HINTS.fullmatch(call.callee):
            return self.value(call.arguments[0])
        if len(call.arguments) == 1 and (cast := _CAST.fullmatch(call.callee)):
            return self._cast_to(cast[1] or cast[2], call.arguments[0])
        return super().call(
            call._replace(callee=call.callee.removeprefix("std::").partition("<")[0])
        )

    def type_of(self, declaration: Declaration) -> str:
        return f"c {declaration.type_name}" if _kind_of_type(declaration.type_name) else ""

    def kind_of(self, source: str, type_name: str) -> InputKind | None:
        return _kind_of_type(type_name.removeprefix("c "))

    def is_plain(self, node: Node) -> bool:
        return node.type in self.plain or is_measure(text(node).replace("->", "."))

    def converted(self, declared: Declaration, value: Typed) -> Typed:
        return self._stored_in(declared.type_name, value.node)

    def _cast_to(self, type_name: str, operand: Node) -> Typed | None:
        type_name = type_name.removeprefix("std::")
        return (
            self._stored_in(type_name, self.value(operand).node)
            if _kind_of_type(type_name)
            else None
        )

    def _stored_in(self, type_name: str, value: tree.Node) -> Typed:
        nodes, kind = list(walk(value)), _kind_of_type(type_name)
        if kind in (InputKind.FLOAT, InputKind.BOOL):
            return Typed(op(kind.value, value))
        if type_name in _WRAPPING and not all(map(self._is_never_negative, nodes)):
            return Typed(op(_WRAPPING[type_name], value))
        return Typed(op("int", value) if kind and any(map(self._is_float, nodes)) else value)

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


def _as_number(value: tree.Node) -> Typed:
    """`a && b` is 1 or 0 in C, but one of its operands in Python."""
    is_logical = isinstance(value, Op) and value.name in ("and", "or")
    return Typed(op("bool", value) if is_logical else value)
