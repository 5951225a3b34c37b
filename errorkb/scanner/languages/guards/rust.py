"""Rust's guards. Arithmetic wraps on overflow, as it does in a release build."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tree_sitter import Node

from errorkb.checks.expression import tree
from errorkb.checks.expression.tree import Const, Op, Symbol, joined, op
from errorkb.checks.expression.variants import FLOAT, INTEGERS, MASKED
from errorkb.scanner.languages.common.tree import children, field, kinds, last_name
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

# The parser is shown `assert_(...)` for `assert!(...)`, so that it reads the arguments.
_ASSERTION = re.compile(r"(?:debug_)?assert(?:_(eq|ne))?_|ensure_")
_WRAPPER = re.compile(r"(Ok|Err|Some)\((?:&?(?:ref |mut )?[a-z_]\w*|\(\)|\.\.)\)|(None)")  # Ok(n)
_BINDING = re.compile(r"(?<![\w:.\"'])[a-z_]\w*+(?![(:!\"'])")  # the n of `Some(n)`
_CATCH_ALL = re.compile(r"&?(?:ref )?[a-z_]\w*")  # _, other
_SUFFIXED = re.compile(r"(.+?)_?([iu](?:\d+|size)|(?<![a-fx])f(?:32|64))?")  # 255u8, 0.5f32
_TYPES = {name: name for name in INTEGERS} | {"usize": "u64", "isize": "i64"}
_TYPED_DECLARING = kinds("let_declaration const_item static_item parameter")
_DECLARING = _TYPED_DECLARING | {"let_condition", "for_expression"}
_SAME_VALUE = kinds("clone as_str as_ref to_owned copied cloned borrow as_deref")


class RustDialect(GuardDialect):
    language = "rust"
    switches = kinds("match_expression")
    jumps = kinds("return_expression break_expression continue_expression")
    never_returning = re.compile(
        r"(?:\w+::)*(?:(?:panic|bail|unreachable|todo|unimplemented)_|exit|abort)"
    )
    borrow = rb"&mut "
    fallbacks = {
        **dict.fromkeys(kinds("ok_or ok_or_else expect context with_context"), "gives no value"),
        **dict.fromkeys(kinds("map_err unwrap_or_else"), "fails"),
        **dict.fromkeys(kinds("wrap_err wrap_err_with or_else inspect_err"), "fails"),
        "expect_err": "gives no error",
    }

    def condition(self, statement: Node) -> BranchTest | None:
        """Also for `if let` and `let ... else`."""
        test = field(statement, "condition") or statement
        pattern, value = field(test, "pattern"), field(test, "value")
        if pattern and value:
            return BranchTest(value, "matches", (pattern,))
        return super().condition(statement)

    def returns_error(self, jump: Node) -> bool:
        return (jump.text or b"").startswith(b"return Err(")

    def ends_in_error(self, body: Node | None) -> bool:
        last = body
        while last and (last.type in self.syntax.blocks or last.type in self.syntax.cases):
            last = next(reversed(children(last)), None)
        return bool(last and (last.text or b"").startswith(b"Err(")) or super().ends_in_error(body)

    def asserted(self, node: Node) -> BranchTest | None:
        call = self.invocation(node)
        macro = call and call.arguments and _ASSERTION.fullmatch(call.name)
        if not (call and macro):
            return super().asserted(node)
        first, *rest = call.arguments
        if macro[1] and rest:
            return BranchTest(first, "==" if macro[1] == "eq" else "!=", (rest[0],))
        return BranchTest(first)

    def arms(self, switch: Node) -> list[SwitchArm]:
        subject, arms = field(switch, "value"), children(field(switch, "body"))
        return [
            _arm(arm, subject, pattern)
            for arm in arms
            if subject and (pattern := field(arm, "pattern"))
        ]

    def failure_test(self, test: BranchTest, run: Sequence[Node]) -> FailureTest | None:
        wrapper = _WRAPPER.fullmatch(text(test.others[0])) if test.comparison == "matches" else None
        if wrapper is None:
            return None
        variant = wrapper[1] or wrapper[2]
        fails_if = (variant in ("Err", "None")) is not test.is_negated
        if variant in ("Ok", "Err"):
            return FailureTest(f"{quoted(test.subject)} fails", fails_if)
        is_call = self.invocation(test.subject)
        return FailureTest(f"{quoted(test.subject)} gives no value", fails_if) if is_call else None

    def failed_receiver(self, node: Node) -> str:
        """`Err(cause).context("...")` makes an error, so nothing was tried there."""
        failure = super().failed_receiver(node)
        return "" if failure.startswith("Err(") else failure

    def is_public(self, function: Node) -> bool:
        return (function.text or b"").startswith(b"pub ")

    def declared_by(self, statement: Node) -> Iterator[Declaration]:
        pattern = field(statement, "pattern", "name") if statement.type in _DECLARING else None
        if statement.type == "match_pattern":
            pattern = next(iter(children(statement)), None)
        end = statement.end_byte if statement.type.startswith("let") else statement.start_byte
        if pattern and pattern.type == "identifier" and statement.type in _TYPED_DECLARING:
            type_name, value = text(field(statement, "type")), field(statement, "value")
            yield Declaration(text(pattern), type_name, statement.end_byte, value)
        else:
            yield from (Declaration(name, "", end) for name in _BINDING.findall(text(pattern)))

    def declared_in(self, container: Node) -> Iterator[Declaration]:
        for parameter in children(field(container, "parameters")):
            untyped = [Declaration(text(parameter), "", parameter.end_byte)]
            for each in self.declared_by(parameter) if field(parameter, "pattern") else untyped:
                yield replace(each, is_parameter=each.name != "self")
                yield from self._fields(each.name, each.type_name)
        if container.type == "impl_item":
            yield from self._fields("self", text(field(container, "type")))
        for statement in self.statements(container):
            for each in self.declared_by(statement) if statement.type in _TYPED_DECLARING else ():
                is_constant = statement.type == "const_item"
                yield each if is_constant else replace(each, value=None)
                if is_constant and container.type == "declaration_list":
                    yield replace(each, name=f"Self::{each.name}")

    def _fields(self, holder: str, type_name: str) -> Iterator[Declaration]:
        for member in children(self._structs.get(last_name(type_name))):
            if name := text(field(member, "name")):
                yield Declaration(f"{holder}.{name}", text(field(member, "type")), 0)

    @cached_property
    def _structs(self) -> dict[str, Node | None]:
        structs = (each for each in children(self.syntax.root) if each.type == "struct_item")
        return {text(field(each, "name")): field(each, "body") for each in structs}


def _arm(arm: Node, subject: Node, pattern: Node) -> SwitchArm:
    source = text(pattern)
    if _CATCH_ALL.fullmatch(source):
        return SwitchArm(arm, None)
    is_compound = any(mark in source for mark in (" if ", "..", "("))
    may_overlap = is_compound and not _WRAPPER.fullmatch(source)
    return SwitchArm(arm, BranchTest(subject, "matches", (pattern,)), may_overlap=may_overlap)


def _limits() -> Iterator[tuple[str, Typed]]:
    for name, type_name in _TYPES.items():
        bits, signed = INTEGERS[type_name]
        for prefix in ("", "std::", "core::"):
            yield f"{prefix}{name}::MAX", Typed(Const((1 << bits - signed) - 1), type_name)
            yield f"{prefix}{name}::MIN", Typed(Const(-(signed << bits - 1)), type_name)
        yield f"{name}::BITS", Typed(Const(bits), "u32")


class RustTranslator(GuardTranslator):
    expression_frame = "const A: T = @;"
    types = {
        **_TYPES,
        "f32": FLOAT,
        "f64": FLOAT,
        "bool": BOOL,
        "char": CHAR,
        "str": STR,
        "String": STR,
    }
    named = {
        **dict(_limits()),
        "true": Typed(Const(True), BOOL),
        "false": Typed(Const(False), BOOL),
        "None": Typed(Const(None)),
    }
    transparent = {"parenthesized_expression": -1, "reference_expression": -1}
    plain = kinds("identifier field_expression scoped_identifier index_expression self")
    symbol = re.compile(r"(?:\w+::)+[A-Z]\w*[a-z]\w*")  # Mode::Fast
    char_type = "u32"
    shift_rule = MASKED
    calls = {
        **{
            callee: (name, "", 2)
            for name in ("min", "max")
            for callee in (f".{name}", f"cmp::{name}", f"std::cmp::{name}")
        },
        ".abs": ("abs", "", 1),
        ".is_nan": ("math.isnan", BOOL, 1),
        ".is_finite": ("math.isfinite", BOOL, 1),
        ".is_infinite": ("math.isinf", BOOL, 1),
        ".is_power_of_two": ("is_power_of_two", BOOL, 1),
        ".trim": (".strip", STR, 1),
        ".to_lowercase": (".lower", STR, 1),
        ".to_uppercase": (".upper", STR, 1),
    }

    def literal(self, node: Node) -> Typed | None:
        source = (node.text or b"").decode(errors="replace") if "literal" in node.type else ""
        if node.type == "negative_literal":
            return self.unary("-", children(node)[0])
        if node.type in ("integer_literal", "float_literal") and (
            parts := _SUFFIXED.fullmatch(source)
        ):
            digits, type_name = parts[1], self.types.get(parts[2] or "", LITERAL)
            # Unlike in C, 017 is seventeen.
            digits = (digits.lstrip("0_") or "0") if digits.replace("_", "").isdecimal() else digits
            return number_constant(digits, type_name)
        if node.type == "char_literal":
            character = text_constant(source.removeprefix("b")[1:-1], CHAR)
            return (
                Typed(op("ord", character.node), "u8")
                if character and character.type == CHAR and source[0] == "b"
                else character
            )
        is_text = node.type == "string_literal" and source[0] == '"' and "\n" not in source
        return text_constant(source[1:-1]) if is_text else None

    def special(self, node: Node) -> Typed | None:
        match node.type, children(node):
            case "type_cast_expression", [operand, target]:
                return self.cast(self.types.get(text(target), ""), self.value(operand))
            case "array_expression", items if not field(node, "length"):
                return self.listed(items)
            case "let_chain", parts:
                return Typed(joined("and", map(self.truth, parts)), BOOL)
            case "let_condition", [pattern, subject]:
                return Typed(self._matches(subject, pattern), BOOL)
            case "macro_invocation", [name, tokens] if text(name) == "matches":
                return self._matches_macro(tokens)
            case "block" | "else_clause", [only]:
                return self.value(only)
            case "if_expression", [test, then, otherwise]:
                return self.choice(test, then, otherwise)
        return None

    def type_of(self, declaration: Declaration) -> str:
        name = re.sub(r"^&(?:'\w+ )?(?:mut )?", "", declaration.type_name)
        return self.types.get(name) or (OBJECT if name.startswith(("[", "Vec<")) else "")

    def unary(self, operator: str, operand: Node) -> Typed | None:
        if operator == "*":
            return self.value(operand)
        # On a number, `!` flips the bits.
        is_number = operator == "!" and self.value(operand).type in (*INTEGERS, LITERAL)
        return super().unary("~" if is_number else operator, operand)

    def call(self, call: Invocation) -> Typed | None:
        owner = call.callee.removesuffix("::from")
        if owner in self.types and len(call.arguments) == 1:
            return self.cast(self.types[owner], self.value(call.arguments[0]))
        if call.receiver is None:
            return super().call(call)
        if call.arguments:
            test = self._method_test(call.name, call.receiver, call.arguments[0])
            return Typed(test, BOOL) if test else super().call(call)
        return self._property(call.name, call.receiver) or super().call(call)

    def _property(self, name: str, receiver: Node) -> Typed | None:
        if name in _SAME_VALUE:
            return self.value(receiver)
        if name in ("is_none", "is_some"):
            return Typed(
                op("==" if name == "is_none" else "!=", self.value(receiver).node, Const(None)),
                BOOL,
            )
        if name not in ("len", "is_empty"):
            return None
        whole = self.value(receiver)
        size = Typed(Op("len", (whole.node,), "utf8"), "u64")
        if whole.type == OBJECT and (node := self.parsed(f"{text(receiver)}.len()")):
            with self.reading_at(self.position(receiver)):
                size = self.size(self.unwrapped(node), "u64")
        return size if name == "len" else Typed(op("==", size.node, Const(0)), BOOL)

    def _method_test(self, name: str, receiver: Node, argument: Node) -> tree.Node | None:
        if name == "contains" and self.unwrapped(receiver).type == "range_expression":
            return self._in_range(argument, self.unwrapped(receiver))
        if name not in ("contains", "starts_with", "ends_with"):
            return None
        whole, part = self.value(receiver), self.value(argument)
        is_text = whole.type != OBJECT and part.type in (STR, CHAR)
        if name != "contains":
            return op(f".{name.replace('_', '')}", whole.node, part.node) if is_text else None
        is_list = isinstance(whole.node, Op) and whole.node.name == "[]"
        return (
            op("in", part.node, whole.node) if is_list or (is_text and whole.type == STR) else None
        )

    def _in_range(self, subject: Node, ends: Node) -> tree.Node:
        dots = next(each for each in ends.children if each.type.startswith(".."))
        below = "<" if dots.type == ".." else "<="
        bounds = (
            (">=" if end.end_byte <= dots.start_byte else below, end) for end in children(ends)
        )
        return joined("and", (self.compare(ordering, subject, end) for ordering, end in bounds))

    def named_test(self, test: BranchTest) -> tree.Node:
        return self._matches(test.subject, test.others[0])

    def _matches_macro(self, tokens: Node) -> Typed | None:
        """The grammar leaves the macro's arguments unread, so they are parsed as a `match`."""
        source = tokens.text or b""
        comma = next((each for each in tokens.children if each.type == ","), None)
        cut = comma.start_byte - tokens.start_byte if comma else 0
        subject, pattern = (
            each.decode(errors="replace") for each in (source[1:cut], source[cut + 1 : -1])
        )
        parsed = self.parsed(f"match {subject} {{ {pattern.rstrip().rstrip(',')} => 1 }}")
        arms = self.dialect.arms(self.unwrapped(parsed)) if parsed and comma else []
        if not (arms and arms[0].test):
            return None
        with self.reading_at(self.position(tokens)):
            return Typed(self.test(arms[0].test), BOOL)

    def _matches(self, subject: Node, pattern: Node) -> tree.Node:
        guard = field(pattern, "condition")
        if pattern.type == "match_pattern" and children(pattern)[:1] not in ([], [guard]):
            pattern = children(pattern)[0]
        elif pattern.type == "match_pattern":
            return self.truth(guard) if guard else Const(True)
        test = self._pattern(subject, pattern) or self.opaque_test(
            f"{text(subject)} matches {text(pattern)}"
        )
        if guard is None:
            return test
        return self.truth(guard) if test == Const(True) else op("and", test, self.truth(guard))

    def _pattern(self, subject: Node, pattern: Node) -> tree.Node | None:
        source = text(pattern)
        if _CATCH_ALL.fullmatch(source) and source not in self.named:
            return Const(True)
        if pattern.type == "or_pattern":
            tests = [self._pattern(subject, each) for each in children(pattern)]
            flat = [part for each in tests if each for part in tree.operands(each, "or")]
            return joined("or", flat) if all(tests) else None
        if pattern.type == "range_pattern":
            return self._in_range(subject, pattern)
        if (wrapper := _WRAPPER.fullmatch(source)) and wrapper[1] == "Some":
            return op("!=", self.value(subject).node, Const(None))
        if pattern.type == "tuple_struct_pattern" and source.startswith("Some("):
            return self._pattern(subject, children(pattern)[-1])
        is_constant = "literal" in pattern.type or source == "None" or source.isupper()
        if pattern.type == "scoped_identifier" and tree.input_names(self.value(pattern).node):
            return op("==", self.value(subject).node, Const(Symbol(source)))
        is_known = (is_constant or pattern.type == "scoped_identifier") and not tree.input_names(
            self.value(pattern).node
        )
        return self.compare("==", subject, pattern) if is_known else None
