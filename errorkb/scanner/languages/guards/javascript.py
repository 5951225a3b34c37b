"""Guards of JavaScript and TypeScript. Types are not enforced there, so values have none here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from errorkb.checks.expression import tree
from errorkb.checks.expression.tree import (
    ORDERINGS,
    UNDEFINED,
    Const,
    Input,
    Op,
    joined,
    negate,
    op,
    operands,
)
from errorkb.checks.expression.variants import JS, VARIANTS
from errorkb.checks.model import InputKind
from errorkb.scanner.guards.assembly import EARLIER_FAILURE
from errorkb.scanner.languages.common.tree import children, field, kinds
from errorkb.scanner.languages.guards.dialect import (
    BranchTest,
    Declaration,
    FailureTest,
    GuardDialect,
    Invocation,
)
from errorkb.scanner.languages.guards.nodes import text
from errorkb.scanner.languages.guards.translator import GuardTranslator
from errorkb.scanner.languages.guards.types import BOOL, STR, Typed, number_constant, text_constant

# assert(x), assert.ok(x), (0, tiny_invariant_1.default)(x)
_ASSERTS_TRUTH = re.compile(r"(?:\w+\.)?(?:assert|invariant|devAssert)(?:\.ok|(?:_\d)?\.default)?")
_COMPARING = {"equal": "==", "notEqual": "!=", "strictEqual": "===", "notStrictEqual": "!=="}
# return callback(new TypeError("..."))
_RETURNS_ERROR = re.compile(rb"(?:new [\w.]*Error|[rR]eject|\(err)\b")
_DECLARATIONS = kinds("lexical_declaration variable_declaration")
_BOUND_NAMES = kinds("identifier shorthand_property_identifier_pattern")
_EXPORTED = re.compile(rb"export |(?:module\.)?exports\b|[\w$]+\.prototype\.")
_DECLARED_KINDS = {"number": InputKind.NUMBER, "string": InputKind.STR, "boolean": InputKind.BOOL}
# What `indexOf` is compared with to ask whether the item is there (True) or not.
_FOUND = {("===", -1): False, ("==", -1): False, ("<", 0): False}
_FOUND |= {("!==", -1): True, ("!=", -1): True, (">", -1): True, (">=", 0): True}


class JsDialect(GuardDialect):
    language = "javascript"
    equality = "==="
    never_returning = re.compile(r"process\.exit|(?:[\w$]+\.)?_?throw[A-Z]\w*")
    fallbacks = {"catch": "fails"}

    def returns_error(self, jump: Node) -> bool:
        return _RETURNS_ERROR.search((jump.text or b"")[:120]) is not None

    def asserted(self, node: Node) -> BranchTest | None:
        call = self.invocation(node)
        if not (call and call.arguments):
            return None
        first, *rest = call.arguments
        if _ASSERTS_TRUTH.fullmatch(call.callee):
            return BranchTest(first)
        if call.name in _COMPARING and call.callee.startswith("assert.") and rest:
            return BranchTest(first, _COMPARING[call.name], (rest[0],))
        return super().asserted(node)

    def failure_test(self, test: BranchTest, run: Sequence[Node]) -> FailureTest | None:
        """The `if (err)` at the top of a callback."""
        source = "" if test.comparison else text(test.subject).strip("()")
        is_error = source.removeprefix("!") in ("err", "error")
        return FailureTest(EARLIER_FAILURE, source[0] != "!") if is_error else None

    def is_public(self, function: Node) -> bool:
        name = self.syntax.name_of(function).rpartition(".")[2]
        if (
            not name
            or name[0] in "_#"
            or (function.text or b"").startswith((b"private", b"protected"))
        ):
            return False
        outer = self.syntax.ancestors(function)
        is_exported = len(outer) > 1 and _EXPORTED.match(outer[1].text or b"")
        is_top_level = self.syntax.function_of(function) is None
        return function.type == "method_definition" or bool(
            is_top_level and (is_exported or self._exports(name))
        )

    def _exports(self, name: str) -> bool:
        """`module.exports = name`, `exports.name = name` or `export { name }`."""
        pattern = (
            rb"(?:exports(?:\.\w+)? = |export default |(?:export|exports =) \{[^}]{0,2000}?)\b%s\b"
        )
        return re.search(pattern % re.escape(name.encode()), self.syntax.source) is not None

    def declared_by(self, statement: Node) -> Iterator[Declaration]:
        if statement.type == "export_statement" and (inner := field(statement, "declaration")):
            statement = inner
        if statement.type in _DECLARATIONS:
            for each in children(statement):
                yield from _bound(
                    each, field(each, "name"), statement.end_byte, field(each, "value")
                )
        elif statement.type in ("for_in_statement", "catch_clause"):
            yield from _bound(
                statement, field(statement, "left", "parameter"), statement.start_byte
            )

    def declared_in(self, container: Node) -> Iterator[Declaration]:
        is_function = container.type in self.syntax.functions
        for parameter in self.syntax.parameter_list(container) if is_function else ():
            bound = _bound(parameter, field(parameter, "pattern") or parameter, parameter.end_byte)
            yield from (replace(each, is_parameter=True) for each in bound)
        for statement in self.statements(container):
            for each in self.declared_by(statement):
                is_constant = each.name.isupper() or b"const " in (statement.text or b"")[:13]
                yield each if is_constant else replace(each, value=None)


def _bound(
    holder: Node, pattern: Node | None, end: int, value: Node | None = None
) -> Iterator[Declaration]:
    """The names in `a`, `a = 1` or `{ a, b: c }`."""
    if pattern is None:
        return
    if pattern.type == "identifier":
        yield Declaration(text(pattern), text(field(holder, "type")).lstrip(": "), end, value)
        return
    pending = [pattern]
    for node in pending:
        if node.type in _BOUND_NAMES:
            is_property = node.type != "identifier"
            yield Declaration(text(node), "", end, source=value if is_property else None)
        only = field(node, "left", "value")
        pending += [only] if only else children(node)


class JsTranslator(GuardTranslator):
    expression_frame = "a = @;"
    named = {
        "true": Typed(Const(True), BOOL),
        "false": Typed(Const(False), BOOL),
        "null": Typed(Const(None)),
        "undefined": Typed(Const(UNDEFINED)),
        "Infinity": Typed(Const(float("inf"))),
        "Number.POSITIVE_INFINITY": Typed(Const(float("inf"))),
        "Number.MAX_SAFE_INTEGER": Typed(Const(2**53 - 1)),
        "Number.MIN_SAFE_INTEGER": Typed(Const(1 - 2**53)),
    }
    transparent = {"parenthesized_expression": -1} | dict.fromkeys(
        ("as_expression", "satisfies_expression", "non_null_expression"), 0
    )
    plain = kinds("identifier member_expression subscript_expression this")
    # Mode.Fast, Kind.OBJECT, but not Foo.prototype or process.env.PORT
    symbol = re.compile(r"(?:\w+\.)?[A-Z]\w*\.[A-Z]\w*")
    calls = {
        **{f"Math.{name}": (f"{name}:js", "", 2) for name in ("min", "max")},
        "Math.abs": ("abs:js", "", 1),
        "Math.floor": ("math.floor:js", "", 1),
        "Number": ("float:js", "", 1),
        "String": ("str:js", STR, 1),
        "Boolean": ("bool:js", BOOL, 1),
        "isNaN": ("math.isnan:js", BOOL, 1),
        "Number.isFinite": ("math.isfinite:js", BOOL, 1),
        "Number.isInteger": (".is_integer:js", BOOL, 1),
        "Array.isArray": ("is_array", BOOL, 1),
        ".trim": (".strip:js", STR, 1),
        ".toLowerCase": (".lower:js", STR, 1),
        ".toUpperCase": (".upper:js", STR, 1),
        ".startsWith": (".startswith:js", BOOL, 2),
        ".endsWith": (".endswith:js", BOOL, 2),
    }

    def literal(self, node: Node) -> Typed | None:
        if node.type == "number":
            return (
                number and Typed(number.node)
                if (number := number_constant(text(node), ""))
                else None
            )
        is_text = node.type == "string" or (
            node.type == "template_string" and b"${" not in (node.text or b"")
        )
        return text_constant((node.text or b"").decode(errors="replace")[1:-1]) if is_text else None

    def truth(self, node: Node) -> tree.Node:
        node = self.unwrapped(node)
        operator = self.dialect.syntax.operator(node)
        if operator in ("&&", "||"):
            name = "and" if operator == "&&" else "or"
            return joined(
                name, (part for side in children(node) for part in operands(self.truth(side), name))
            )
        value = self.value(node)
        if isinstance(value.node, Op) and (value.node.name, value.node.variant) == ("or", JS):
            return joined("or", (Op("bool", (each,), JS) for each in value.node.args))
        return value.node if value.type == BOOL else Op("bool", (value.node,), JS)

    def special(self, node: Node) -> Typed | None:
        if node.type == "array":
            return self.listed(children(node))
        if node.type == "new_expression" and text(field(node, "constructor")) == "Set":
            # Only `has` and `includes` look into a list, and for them a set is the same.
            items = children(field(node, "arguments"))
            return self.listed(children(items[0])) if items and items[0].type == "array" else None
        whole = field(node, "object") if text(field(node, "property")) == "length" else None
        if whole and not field(node, "optional_chain") and text(whole) != "this":
            return Typed(Op("len", (self.value(whole).node,), JS))
        return None

    def binary(self, operator: str, left: Node, right: Node) -> Typed | None:
        if operator in ("===", "!==", "==", "!=") or operator in ORDERINGS:
            return Typed(self.compare(operator, left, right), BOOL)
        if operator in ("in", "instanceof"):
            sides = (
                (text(right), "has", text(left))
                if operator == "in"
                else (text(left), "is a", text(right))
            )
            return Typed(self.opaque_test(" ".join(sides)), BOOL)
        first, second = self.value(left), self.value(right)
        args = (first.node, second.node)
        if operator in ("&&", "||") and first.type == second.type == BOOL:
            return super().binary(operator, left, right)
        if operator == "&&":
            return Typed(op("if", self.truth(left), second.node, first.node))
        if operator == "??":
            return Typed(op("??", *args))
        name = "or" if operator == "||" else operator
        return Typed(Op(name, args, JS)) if (name, JS) in VARIANTS else None

    def compare(self, operator: str, left: Node, right: Node) -> tree.Node:
        first, second = self.comparands(operator, left, right)
        search = self.dialect.invocation(left)
        if search and search.name == "indexOf" and isinstance(second.node, Const):
            is_found = _FOUND.get((operator, second.node.value))  # type: ignore[arg-type]
            if is_found is not None and (test := self._includes(search)):
                return test.node if is_found else negate(test.node)
        variant = "loose" if operator in ("==", "!=") else JS
        return Op(operator[:2], (first.node, second.node), variant)

    def named_test(self, test: BranchTest) -> tree.Node:
        return self.compare(test.comparison, test.subject, test.others[0])

    def unary(self, operator: str, operand: Node) -> Typed | None:
        if operator == "!":
            return Typed(negate(self.truth(operand)), BOOL)
        if operator == "void":
            return self.named["undefined"]
        value = self.value(operand).node
        if operator == "typeof":
            return Typed(op("typeof", value), STR)
        if operator == "-" and isinstance(value, Const) and isinstance(value.value, int | float):
            return Typed(Const(-value.value))
        name = {"-": "neg", "+": "float", "~": "~"}.get(operator)
        return Typed(Op(name, (value,), JS)) if name else None

    def call(self, call: Invocation) -> Typed | None:
        given = call.arguments
        if call.name in ("includes", "has"):
            return self._includes(call)
        if call.name == "parseInt" and [text(each) for each in given[1:]] == ["10"]:
            return Typed(Op("int", (self.value(given[0]).node,), JS))
        if call.callee in ("isFinite", "Number.isNaN") and len(given) == 1:
            return Typed(self._number_test(call.callee, self.value(given[0]).node), BOOL)
        return None if "?." in call.callee else super().call(call)

    def _number_test(self, callee: str, value: tree.Node) -> tree.Node:
        if callee == "isFinite":
            return Op("math.isfinite", (Op("float", (value,), JS),), JS)
        is_number = Op("==", (op("typeof", value), Const("number")), JS)
        return op("and", is_number, Op("math.isnan", (value,), JS))

    def _includes(self, call: Invocation) -> Typed | None:
        if call.receiver is None or len(call.arguments) != 1 or "?." in call.callee:
            return None
        whole, item = self.value(call.receiver).node, self.value(call.arguments[0]).node
        is_list = isinstance(whole, Op) and whole.name == "[]"
        if call.name == "has" and not is_list:
            return None
        if isinstance(whole, Input) and isinstance(item, Const):
            self.assume(Typed(whole), STR)
        return Typed(Op("in", (item, whole), JS), BOOL)

    def type_of(self, declaration: Declaration) -> str:
        """TypeScript's annotation only suggests what kind of value to show in an example."""
        name = declaration.type_name
        return f"ts {name}" if name in _DECLARED_KINDS else ""

    def kind_of(self, source: str, type_name: str) -> InputKind | None:
        return _DECLARED_KINDS.get(type_name.removeprefix("ts ")) if "ts " in type_name else None

    def converted(self, declared: Declaration, value: Typed) -> Typed:
        return value

    def variable_type(self, declared: Declaration) -> str:
        return self.type_of(declared)
