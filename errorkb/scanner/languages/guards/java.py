"""Java's guards, and the assertion helpers of the JDK, Guava, Spring, Commons and HttpCore."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from errorkb.checks.expression import tree
from errorkb.checks.expression.machine import wrap
from errorkb.checks.expression.tree import Const, Op, negate, op
from errorkb.checks.expression.variants import FLOAT, INTEGERS, MASKED
from errorkb.scanner.languages.common.tree import children, field, kinds
from errorkb.scanner.languages.guards.dialect import (
    BranchTest,
    Declaration,
    GuardDialect,
    Invocation,
)
from errorkb.scanner.languages.guards.nodes import text
from errorkb.scanner.languages.guards.translator import GuardTranslator
from errorkb.scanner.languages.guards.types import (
    BOOL,
    CHAR,
    LITERAL,
    OBJECT,
    STR,
    Typed,
    number_constant,
    text_constant,
)

# What each helper asks of its first argument.
_HELPERS = {
    **dict.fromkeys(kinds("checkArgument checkState verify isTrue state validState check"), ""),
    **dict.fromkeys(kinds("requireNonNull checkNotNull verifyNotNull notNull"), "not null"),
    **dict.fromkeys(kinds("hasLength notEmpty"), "not empty"),
    **dict.fromkeys(kinds("hasText notBlank"), "not blank"),
    "isNull": "null",
}
_RANGES = {"inclusiveBetween": "<=", "exclusiveBetween": "<"}
_HELPER_CLASS = re.compile(r"(?:Asserts?|Validate|Args|Preconditions|Verify|Objects|ObjectUtil)")
_VARIABLES = kinds("local_variable_declaration field_declaration constant_declaration")
_GETTER = re.compile(r"(?:get|is|has)[A-Z]\w*")  # getPort
_INTEGER_TYPES = {"i8": "Byte", "i16": "Short", "i32": "Integer", "i64": "Long"}


class JavaDialect(GuardDialect):
    language = "java"
    switches = kinds("switch_expression")
    jumps = GuardDialect.jumps | {"yield_statement"}
    never_returning = re.compile(r"System\.exit|(?:\w+\.)?_?(?:throw|report)[A-Z]\w*")
    fallbacks = {"orElseThrow": "gives no value"}

    def asserted(self, node: Node) -> BranchTest | None:
        if node.type == "assert_statement" and children(node):
            return BranchTest(children(node)[0])
        call = self.invocation(node)
        if not (call and call.arguments) or call.arguments[0].type == "string_literal":
            return None
        first, *rest = call.arguments
        is_known = _HELPER_CLASS.fullmatch(text(call.receiver)) or (
            call.receiver is None and call.name not in ("check", "state", "verify", "isNull")
        )
        if is_known and call.name in _RANGES and len(rest) >= 2:
            return BranchTest(rest[1], f"between {_RANGES[call.name]}", (first, rest[0]))
        if is_known and call.name in _HELPERS:
            return BranchTest(first, _HELPERS[call.name])
        return super().asserted(node)

    def labels(self, arm: Node) -> tuple[Node, ...]:
        labels = [children(each) for each in children(arm) if each.type == "switch_label"]
        return tuple(value for label in labels for value in label) if all(labels) else ()

    def falls_through(self, arm: Node) -> bool:
        return arm.type != "switch_rule" and super().falls_through(arm)

    def caught_classes(self, handler: Node) -> str:
        parameter = next(iter(children(handler)), None)
        caught = next((each for each in children(parameter) if each.type == "catch_type"), None)
        return " or ".join(map(text, children(caught)))

    def is_public(self, function: Node) -> bool:
        owners = self.syntax.enclosing(function, self.syntax.classes)
        return all("public" in _modifiers(each) for each in (function, *owners))

    def declared_by(self, statement: Node) -> Iterator[Declaration]:
        if statement.type == "local_variable_declaration":
            yield from _variables(statement)
        elif statement.type == "for_statement" and (start := field(statement, "init")):
            yield from (replace(each, value=None) for each in _variables(start))
        elif statement.type == "enhanced_for_statement":
            name, type_name = text(field(statement, "name")), text(field(statement, "type"))
            yield Declaration(name, type_name, statement.start_byte)

    def declared_in(self, container: Node) -> Iterator[Declaration]:
        for parameter in children(field(container, "parameters")):
            name = text(field(parameter, "name") or parameter).rpartition(" ")[2]
            type_name = text(field(parameter, "type")) + text(field(parameter, "dimensions"))
            yield Declaration(name, type_name, parameter.end_byte, is_parameter=True)
        for member in self.statements(container):
            for each in _variables(member) if member.type in _VARIABLES else ():
                is_final = "final" in _modifiers(member) or member.type == "constant_declaration"
                variable = each if is_final else replace(each, value=None)
                yield variable
                if member.type == "field_declaration":
                    yield replace(variable, name=f"this.{each.name}")


def _modifiers(node: Node) -> list[str]:
    first = node.named_child(0) if node.named_child_count else None
    return [each.type for each in first.children] if first and first.type == "modifiers" else []


def _variables(statement: Node) -> Iterator[Declaration]:
    type_name = text(field(statement, "type"))
    for each in statement.children_by_field_name("declarator"):
        written = "" if type_name == "var" else type_name + text(field(each, "dimensions"))
        yield Declaration(
            text(field(each, "name")), written, statement.end_byte, field(each, "value")
        )


def _limits() -> Iterator[tuple[str, Typed]]:
    for type_name, box in _INTEGER_TYPES.items():
        bits = INTEGERS[type_name][0]
        yield f"{box}.MAX_VALUE", Typed(Const((1 << bits - 1) - 1), type_name)
        yield f"{box}.MIN_VALUE", Typed(Const(-(1 << bits - 1)), type_name)
        yield f"{box}.SIZE", Typed(Const(bits), "i32")
        yield f"{box}.BYTES", Typed(Const(bits // 8), "i32")


class JavaTranslator(GuardTranslator):
    expression_frame = "class A { Object a = @; }"
    types = {
        **{box: name for name, box in _INTEGER_TYPES.items()},
        "byte": "i8",
        "short": "i16",
        "int": "i32",
        "long": "i64",
        **dict.fromkeys(("float", "double", "Float", "Double"), FLOAT),
        **dict.fromkeys(("boolean", "Boolean"), BOOL),
        **dict.fromkeys(("char", "Character"), CHAR),
        **dict.fromkeys(("String", "CharSequence"), STR),
    }
    named = {
        **dict(_limits()),
        "true": Typed(Const(True), BOOL),
        "false": Typed(Const(False), BOOL),
        "null": Typed(Const(None)),
    }
    plain = kinds("identifier field_access array_access this")
    symbol = re.compile(r"(?:[A-Z]\w*\.)*[A-Z][A-Z0-9_]+")  # State.OPEN, or OPEN in a `case`
    shift_rule = MASKED
    calls = {
        **{f"Math.{name}": (name, "", 2) for name in ("min", "max")},
        "Math.abs": ("abs", "", 1),
        **{
            f"{box}.is{test}": (operation, BOOL, 1)
            for box in ("Double", "Float")
            for test, operation in (
                ("NaN", "math.isnan"),
                ("Infinite", "math.isinf"),
                ("Finite", "math.isfinite"),
            )
        },
        ".length": ("len:utf16", "i32", 1),
        ".charAt": ("index:utf16", CHAR, 2),
        ".trim": (".strip", STR, 1),
        ".toLowerCase": (".lower", STR, 1),
        ".toUpperCase": (".upper", STR, 1),
        ".equalsIgnoreCase": ("==:caseless", BOOL, 2),
    }

    def literal(self, node: Node) -> Typed | None:
        if not node.type.endswith("_literal") or node.type in ("null_literal", "class_literal"):
            return None
        source = (node.text or b"").decode(errors="replace")
        if source.startswith(('"', "'")):
            is_block = source.startswith('"""')
            return (
                None if is_block else text_constant(source[1:-1], STR if source[0] == '"' else CHAR)
            )
        if "floating" in node.type:
            digits = source.rstrip("fFdD")
            return number_constant(f"{digits}.0" if digits.isdecimal() else digits, FLOAT)
        number = number_constant(source.rstrip("lL"), "i64" if source[-1] in "lL" else "i32")
        if number and "decimal" not in node.type and isinstance(number.node, Const):
            # 0xFFFFFFFF is -1.
            return Typed(
                Const(wrap(int(number.node.value or 0), *INTEGERS[number.type])), number.type
            )
        return number

    def special(self, node: Node) -> Typed | None:
        if node.type == "cast_expression" and (operand := field(node, "value")):
            return self.cast(self.types.get(text(field(node, "type")), ""), self.value(operand))
        if node.type == "field_access" and text(field(node, "field")) == "length":
            is_own_field = text(field(node, "object")) == "this"
            return None if is_own_field else self.size(node, "i32")
        if node.type == "instanceof_expression":
            subject, wanted = text(field(node, "left")), text(field(node, "right", "pattern"))
            return Typed(self.opaque_test(f"{subject} is a {wanted}"), BOOL)
        if node.type == "array_access":
            array = self.declaration(text(field(node, "array")), self.position(node))
            return self.input(
                node, self.types.get(array.type_name.removesuffix("[]"), "") if array else ""
            )
        return None

    def type_of(self, declaration: Declaration) -> str:
        return self.types.get(declaration.type_name, OBJECT if declaration.type_name else "")

    def common_type(self, left: Typed, right: Typed) -> str:
        both = {"i32" if each.type == LITERAL else each.type for each in (left, right)}
        widest = next((each for each in (FLOAT, "i64") if each in both), None)
        return widest or ("i32" if both <= INTEGERS.keys() else BOOL if both == {BOOL} else "")

    def assume(self, value: Typed, type_name: str) -> None:
        """Java converts numbers as it compares them, so one's type says little of the other's."""
        super().assume(value, LITERAL if type_name in (*INTEGERS, FLOAT) else type_name)

    def is_plain(self, node: Node) -> bool:
        call = self.dialect.invocation(node)
        is_getter = call and not call.arguments and _GETTER.fullmatch(call.name)
        return bool(is_getter) or super().is_plain(node)

    def call(self, call: Invocation) -> Typed | None:
        receiver, given = call.receiver, call.arguments
        if call.name == "size" and receiver and receiver.parent and not given:
            return self.size(receiver.parent, "i32")
        if call.callee in ("Set.of", "List.of", "Arrays.asList", "ImmutableSet.of"):
            return self.listed(given)
        if call.callee == "Objects.equals" and len(given) == 2:
            return Typed(self.compare("==", *given), BOOL)
        if receiver and (test := self._method_test(call.name, receiver, given)):
            return Typed(test, BOOL)
        return super().call(call)

    def _method_test(self, name: str, receiver: Node, given: list[Node]) -> tree.Node | None:
        if name == "equals" and len(given) == 1:
            first, second = self.comparands("==", receiver, given[0])
            is_plain = STR in (first.type, second.type) or Const in (
                type(first.node),
                type(second.node),
            )
            return Op("==", (first.node, second.node), "equals") if is_plain else None
        if name not in ("isEmpty", "isBlank", "contains", "startsWith", "endsWith"):
            return None
        subject, values = self.value(receiver), [self.value(each) for each in given]
        is_list = isinstance(subject.node, Op) and subject.node.name == "[]"
        if name == "contains" and len(values) == 1 and (is_list or subject.type == STR):
            return op("in", values[0].node, subject.node)
        if (
            name.endswith("With")
            and subject.type != OBJECT
            and [each.type for each in values] == [STR]
        ):
            return op(f".{name.lower()}", subject.node, values[0].node)
        if name.startswith("is") and subject.type == STR and not values:
            return op("==", _length(subject.node, is_trimmed=name == "isBlank"), Const(0))
        return None

    def named_test(self, test: BranchTest) -> tree.Node:
        subject = test.subject
        if test.comparison.startswith("between"):
            ordering, (low, high) = test.comparison.split()[1], test.others
            return op(
                "and", self.compare(ordering, low, subject), self.compare(ordering, subject, high)
            )
        value = self.value(subject)
        is_null = op("==", value.node, Const(None))
        if test.comparison in ("null", "not null"):
            return is_null if test.comparison == "null" else negate(is_null)
        is_trimmed = test.comparison == "not blank"
        if is_trimmed or value.type == STR:
            is_empty: tree.Node = op("==", _length(value.node, is_trimmed=is_trimmed), Const(0))
        else:
            is_empty = self.opaque_test(f"{text(subject)} is empty")
        return negate(op("or", is_null, is_empty))


def _length(value: tree.Node, *, is_trimmed: bool) -> tree.Node:
    return Op("len", (op(".strip", value) if is_trimmed else value,), "utf16")
