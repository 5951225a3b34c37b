"""Go's guards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from http import HTTPStatus

from tree_sitter import Node

from errorkb.checks.expression import tree
from errorkb.checks.expression.tree import Const, Input, Op, joined, op
from errorkb.checks.expression.variants import FLOAT, INTEGERS
from errorkb.scanner.guards.assembly import EARLIER_FAILURE
from errorkb.scanner.languages.common.tree import children, field, kinds
from errorkb.scanner.languages.guards.dialect import (
    BranchTest,
    Declaration,
    FailureTest,
    GuardDialect,
    Invocation,
    SwitchArm,
)
from errorkb.scanner.languages.guards.nodes import quoted, text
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

_ERROR_TEST = re.compile(r"((?:\w+\.)?(?:e|\w*[eE]rr(?:or)?\d?)) ([!=])= nil")  # err != nil
# return nil, fmt.Errorf("..."); return ErrClosed
_RETURNS_ERROR = re.compile(rb"(?:\b[eE]rr|Error)")
_INTEGER_TYPES = {
    f"{name}{bits}": f"{name[0]}{bits}" for name in ("int", "uint") for bits in (8, 16, 32, 64)
} | {"int": "i64", "uint": "u64", "uintptr": "u64", "byte": "u8", "time.Duration": "i64"}
_DURATIONS = {"Nanosecond": 1, "Microsecond": 10**3, "Millisecond": 10**6, "Second": 10**9}
_DURATIONS |= {"Minute": 60 * 10**9, "Hour": 3600 * 10**9}


class GoDialect(GuardDialect):
    language = "go"
    switches = kinds("expression_switch_statement type_switch_statement")
    never_returning = re.compile(r"panic|os\.Exit|\w+\.(?:Fatal|Panic)(?:f|ln)?")
    borrow = rb"[(,]\s{0,40}&"

    def returns_error(self, jump: Node) -> bool:
        last = children(next(iter(children(jump)), None))[-1:]
        return any(_RETURNS_ERROR.search((each.text or b"")[:60]) for each in last)

    def is_public(self, function: Node) -> bool:
        names = self.syntax.name_of(function).split(".")
        return all(name[:1].isupper() for name in names)

    def arms(self, switch: Node) -> list[SwitchArm]:
        subject = field(switch, "value")
        comparison = "has type" if "type" in switch.type else "==" if subject else "any"
        found = []
        for arm in (each for each in children(switch) if each.type in self.syntax.cases):
            labels = tuple(children(field(arm, "value")) or children(arm)[: len(_types(arm))])
            test = BranchTest(subject or labels[0], comparison, labels) if labels else None
            ending = (arm.text or b"").rstrip()
            found.append(SwitchArm(arm, test, ending.endswith(b"fallthrough"), subject is None))
        return found

    def failure_test(self, test: BranchTest, run: Sequence[Node]) -> FailureTest | None:
        is_bare = not test.comparison or (test.comparison == "any" and len(test.others) == 1)
        found = _ERROR_TEST.fullmatch(text(test.subject)) if is_bare else None
        if not found:
            return None
        last = next((each for each in reversed(run) if found[1] in self.assigned(each)), None)
        values = children(field(last, "right")) if last else []
        is_call = len(values) == 1 and values[0].type in self.syntax.calls
        clause = f"{quoted(values[0])} fails" if is_call else EARLIER_FAILURE
        return FailureTest(clause, found[2] == "!")

    def failed_receiver(self, node: Node) -> str:
        """`errors.Wrap(f(), "...")` is nil unless `f()` fails."""
        call = self.invocation(node)
        wraps = call and call.name.startswith(("Wrap", "WithMessage")) and call.arguments
        if call and wraps and call.arguments[0].type in self.syntax.calls:
            return f"{quoted(call.arguments[0])} fails"
        return ""

    def declared_by(self, statement: Node) -> Iterator[Declaration]:
        if statement.type == "short_var_declaration":
            yield from _declared(statement, children(field(statement, "left")))
        elif statement.type in ("var_declaration", "const_declaration", "var_spec_list"):
            for spec in children(statement):
                yield from self.declared_by(spec)
                yield from _declared(spec, spec.children_by_field_name("name"))
        elif statement.type == "for_statement" and (clause := statement.named_child(0)):
            names = children(field(field(clause, "initializer") or clause, "left"))
            if clause.type in ("for_clause", "range_clause"):
                yield from (Declaration(text(each), "", statement.start_byte) for each in names)

    def declared_in(self, container: Node) -> Iterator[Declaration]:
        for group in ("receiver", "parameters", "result"):
            for parameter in children(field(container, group)):
                for each in _declared(parameter, parameter.children_by_field_name("name")):
                    yield replace(each, is_parameter=group == "parameters")
                    yield from self._fields(each)
        for statement in self.statements(container):
            for each in self.declared_by(statement):
                is_constant = statement.type == "const_declaration"
                yield each if is_constant else replace(each, value=None)

    def _fields(self, holder: Declaration) -> Iterator[Declaration]:
        struct = self._types.get(holder.type_name.lstrip("*"))
        is_struct = struct and struct.type == "struct_type"
        for member in children(struct.named_child(0)) if struct and is_struct else ():
            for each in _declared(member, member.children_by_field_name("name")):
                yield replace(each, name=f"{holder.name}.{each.name}", end=holder.end)

    @cached_property
    def _types(self) -> dict[str, Node | None]:
        """What each of the file's named types stands for."""
        declared = (each for each in children(self.syntax.root) if each.type == "type_declaration")
        specs = (spec for each in declared for spec in children(each))
        return {text(field(spec, "name")): field(spec, "type") for spec in specs}


def _types(arm: Node) -> list[Node]:
    return [each for each in arm.children_by_field_name("type") if each.is_named]


def _declared(statement: Node, names: list[Node]) -> Iterator[Declaration]:
    names = [each for each in names if each.is_named]
    values = children(field(statement, "right", "value"))
    type_name = ("..." if "variadic" in statement.type else "") + text(field(statement, "type"))
    for position, name in enumerate(names):
        value = values[position] if len(values) == len(names) else None
        source = values[0] if values and not value else None
        yield Declaration(text(name), type_name, statement.end_byte, value, source)


def _limits() -> Iterator[tuple[str, Typed]]:
    for name, type_name in _INTEGER_TYPES.items():
        bits, signed = INTEGERS[type_name]
        yield f"math.Max{name.title()}", Typed(Const((1 << bits - signed) - 1), LITERAL)
        yield f"math.Min{name.title()}", Typed(Const(-(signed << bits - 1)), LITERAL)


def _go_name(status: HTTPStatus) -> str:
    return status.phrase.replace(" ", "").replace("-", "")


class GoTranslator(GuardTranslator):
    expression_frame = "package a\nvar a = @\n"
    types = {
        **_INTEGER_TYPES,
        "float32": FLOAT,
        "float64": FLOAT,
        "bool": BOOL,
        "string": STR,
        "rune": CHAR,
    }
    named = {
        **dict(_limits()),
        **{f"time.{name}": Typed(Const(size), "i64") for name, size in _DURATIONS.items()},
        **{
            f"http.Status{_go_name(each)}": Typed(Const(each.value), LITERAL) for each in HTTPStatus
        },
        "true": Typed(Const(True), BOOL),
        "false": Typed(Const(False), BOOL),
        "nil": Typed(Const(None)),
    }
    plain = kinds("identifier selector_expression index_expression")
    symbol = re.compile(r"[a-z]+\.[A-Z]\w*|[A-Z]\w*")  # reflect.Struct, StateOpen
    calls = {
        **{name: (name, "", 2) for name in ("min", "max")},
        "math.Abs": ("abs", FLOAT, 1),
        "math.IsNaN": ("math.isnan", BOOL, 1),
        "strings.HasPrefix": (".startswith", BOOL, 2),
        "strings.HasSuffix": (".endswith", BOOL, 2),
        "strings.ToLower": (".lower", STR, 1),
        "strings.ToUpper": (".upper", STR, 1),
        "strings.TrimSpace": (".strip", STR, 1),
    }

    def literal(self, node: Node) -> Typed | None:
        source = (node.text or b"").decode(errors="replace") if "literal" in node.type else ""
        if node.type in ("int_literal", "float_literal"):
            number = number_constant(source, LITERAL)
            value = number.node.value if number and isinstance(number.node, Const) else None
            # 1e6 is a whole number wherever one is needed.
            is_whole = isinstance(value, float) and "." not in source and value.is_integer()
            return Typed(Const(int(value or 0)), LITERAL) if is_whole else number
        if node.type.endswith("string_literal"):
            return text_constant(source[1:-1], is_raw=source[0] == "`")
        return text_constant(source[1:-1], CHAR) if node.type == "rune_literal" else None

    def special(self, node: Node) -> Typed | None:
        operand, position = field(node, "operand"), field(node, "index")
        if node.type == "index_expression" and operand and position:
            whole = self.value(operand)
            if whole.type == STR:
                return Typed(Op("index", (whole.node, self.value(position).node), "utf8"), "u8")
            declared = self.declaration(text(operand), self.position(node))
            item_type = declared.type_name.rpartition("]")[2] if declared else ""
            return self.input(node, self.types.get(item_type, ""))
        if node.type == "identifier" and text(node) in ("ok", "found", "exists"):
            return self._comma_ok(node)
        return None

    def _comma_ok(self, node: Node) -> Typed | None:
        """The `ok` of `value, ok := table[key]` is named for what it means."""
        declared = self.declaration(text(node), self.position(node))
        source = declared and declared.source
        if not (declared and source) or self.route.next_write({declared.name}, declared.end):
            return None
        operand, key, wanted = (text(field(source, each)) for each in ("operand", "index", "type"))
        if source.type == "index_expression":
            return Typed(self.opaque_test(f"{operand} has {key}"), BOOL)
        if source.type == "type_assertion_expression":
            return Typed(self.opaque_test(f"{operand} is a {wanted}"), BOOL)
        return None

    def type_of(self, declaration: Declaration) -> str:
        name = declaration.type_name
        is_object = name.startswith(("[", "*", "map[", "...", "chan ", "func"))
        return self.types.get(name) or (OBJECT if is_object else "")

    def numeric(self, value: Typed) -> Typed:
        is_literal = value.type == CHAR and isinstance(value.node, Const)
        return Typed(op("ord", value.node), LITERAL) if is_literal else super().numeric(value)

    def arithmetic(self, operator: str, left: Typed, right: Typed) -> Typed | None:
        if operator == "&^":
            return super().arithmetic("&", left, Typed(op("~", right.node), right.type))
        return super().arithmetic(operator, left, right)

    def call(self, call: Invocation) -> Typed | None:
        given = call.arguments
        if len(given) == 1 and call.callee in ("len", "cap") and (call_node := _call_of(given[0])):
            whole = self.value(given[0])
            if call.callee == "cap" or whole.type == OBJECT or _is_opaque(whole, self):
                return self.size(call_node, "i64")
            return Typed(Op("len", (whole.node,), "utf8"), "i64")
        if len(given) == 1 and (target := self.type_of(Declaration("", call.callee, 0))):
            return self.cast(target, self.value(given[0]))
        if call.callee == "strings.Contains" and len(given) == 2:
            return Typed(op("in", *(self.value(each).node for each in reversed(given))), BOOL)
        if call.callee == "math.IsInf" and [text(each) for each in given[1:]] == ["0"]:
            return Typed(op("math.isinf", self.value(given[0]).node), BOOL)
        return super().call(call)

    def named_test(self, test: BranchTest) -> tree.Node:
        if test.comparison == "any":
            return joined("or", map(self.truth, test.others))
        names = " or ".join(map(text, test.others))
        return self.opaque_test(f"{text(test.subject)} is a {names}")


def _call_of(argument: Node) -> Node | None:
    return argument.parent and argument.parent.parent


def _is_opaque(value: Typed, translator: GuardTranslator) -> bool:
    return isinstance(value.node, Input) and translator.variables[value.node.name].opaque
