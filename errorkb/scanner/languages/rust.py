"""Rust, with the conventions of thiserror, anyhow, log and tracing."""

import re
from dataclasses import replace
from functools import cached_property

import tree_sitter_rust
from tree_sitter import Node

from errorkb.scanner.languages.common import conventions, formats
from errorkb.scanner.languages.common.expressions import (
    Alternatives,
    Among,
    Call,
    Concat,
    ErrorReport,
    Expression,
    Format,
)
from errorkb.scanner.languages.common.reporter import Reporter
from errorkb.scanner.languages.common.strings import unescape
from errorkb.scanner.languages.common.tree import children, field, kinds, last_name
from errorkb.scanner.site import SiteKind
from errorkb.vocabulary import ErrorType, Severity

# The grammar leaves a macro's arguments unparsed, so those that take text are shown as calls.
_TEXT_MACRO = re.compile(
    rb"\b(?=\w++!\()(?=\w{0,30}?(?:format|write|err|warn|panic|bail|ensure|assert|anyhow|eyre"
    rb"|fatal|invalid|unreachable|todo|unimplemented|eprint))(\w++)!"
)
_FIELD_SIGIL = re.compile(rb"(?<=[(,=])(\s{0,80}+)[%?](?=[a-z_(&*])")
_TEST_ATTRIBUTE = re.compile(r"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b)")
# Their `#[cfg(test)]` is in the parent module's file.
_TEST_MODULE = re.compile(r"(?:^|[/_])(?:tests|test_utils?)\.rs$")
# Indented throughout, so that the brace at the start of the last line is its own.
_CLOSING_TESTS = re.compile(r"#\[cfg\(test\)\]\nmod \w+ \{\n(?:(?:[ \t].*+)?\n)*+\}\s*+")
_MESSAGE_ATTRIBUTE = re.compile(r"#\[(?:error|fail)\(")
_PANICS = {
    "panic!": "",
    "unreachable!": "internal error: entered unreachable code: ",
    "todo!": "not yet implemented: ",
    "unimplemented!": "not implemented: ",
}
_ASSERTIONS = re.compile(r"(?:debug_)?assert(?:_eq|_ne)?!|ensure!")
_TAKES_TEXT = kinds("Err context with_context wrap_err wrap_err_with ok_or ok_or_else map_err")


class Rust(Reporter):
    grammar = tree_sitter_rust.language
    trigger_words = f"{Reporter.trigger_words} expect bail anyhow context unreachable todo! unimpl"
    functions = kinds("function_item closure_expression")
    classes = kinds("impl_item trait_item enum_item")
    constructions = kinds("struct_expression")
    throws = frozenset()
    statements = kinds("attribute_item")
    returns = kinds("return_expression")
    declarations = kinds("let_declaration const_item static_item")
    assignments = kinds("assignment_expression compound_assignment_expr")
    ifs = kinds("if_expression")
    cases = kinds("match_arm")
    loops = kinds("for_expression while_expression loop_expression")
    strings = kinds("string_literal raw_string_literal char_literal")
    references = kinds("identifier scoped_identifier")
    wrappers = dict.fromkeys(
        kinds(
            "parenthesized_expression reference_expression block else_clause match_arm "
            "closure_expression field_initializer shorthand_field_initializer"
        ),
        -1,
    )
    conversions = kinds("to_string to_owned into from as_str clone display")
    appenders = kinds("push_str")
    formatters = {"format!": formats.braces, "format_args!": formats.braces}

    def __init__(self, path: str, text: str) -> None:
        # Nothing in a test is a site, so what is plainly one is not parsed.
        super().__init__(path, "" if _TEST_MODULE.search(path) else _without_tests(text))

    def mask(self, source: bytes) -> bytes:
        return _FIELD_SIGIL.sub(rb"\1 ", _TEXT_MACRO.sub(rb"\1_", source))

    def is_test(self, node: Node) -> bool:
        return not self._tests.isdisjoint(self.ancestors(node))

    @cached_property
    def _tests(self) -> set[Node | None]:
        attributes = self.nodes(self.statements)
        return {_attributed(each) for each in attributes if _TEST_ATTRIBUTE.match(self.brief(each))}

    def line_of(self, node: Node) -> int:
        """A panic names the line of `.expect`, not the start of its chain."""
        method = (function := field(node, "function")) and field(function, "field")
        return super().line_of(method or node)

    def name_of(self, definition: Node) -> str:
        if definition.type == "impl_item":
            return last_name(self.brief(field(definition, "type")))
        return super().name_of(definition)

    def parameter_list(self, function: Node) -> list[Node]:
        return [each for each in super().parameter_list(function) if each.type != "self_parameter"]

    def result(self, function: Node) -> Node | None:
        body = field(function, "body")
        return next(reversed(children(body)), None) if body and body.type == "block" else body

    def string(self, node: Node) -> Expression:
        quoted = self.text(node).lstrip("br").strip("#")[1:-1]
        if node.type.startswith("raw"):
            return quoted
        # A backslash at the end of a line also takes the next line's indentation.
        return unescape(re.sub(r"\\\n\s*", "", quoted))

    def read(self, node: Node) -> Expression | None:
        if node.type == "if_expression":
            return Alternatives(children(node)[1:])
        if node.type == "match_expression":
            return Alternatives(children(field(node, "body")))
        if node.type == "expression_statement":
            return node.named_child(0)
        return super().read(node)

    def arguments(self, node: Node) -> list[Node]:
        return children(field(node, "arguments", "body"))

    def refine(self, call: Call) -> Call:
        """`Error::Parse(...)` builds a variant of an enum."""
        is_variant = call.name[:1].isupper() and self.factory_of(call)
        return replace(call, name=call.callee, constructs=True) if is_variant else call

    def built(self, call: Call, error_class: str = "") -> ErrorReport:
        # Its fields are values for the variant's own message, unless one is a sentence.
        return replace(super().built(call, error_class), message=Among(call.arguments))

    def report(self, node: Node) -> ErrorReport | None:
        return self._attribute(node) if node.type in self.statements else super().report(node)

    def _attribute(self, attribute: Node) -> ErrorReport | None:
        """thiserror's `#[error("...")]`."""
        item = _attributed(attribute)
        if not (item and _MESSAGE_ATTRIBUTE.match(self.brief(attribute))):
            return None
        tokens = children(field(children(attribute)[0], "arguments"))
        text = next((token for token in tokens if token.type in self.strings), "")
        name = f"{self.qualified_name(item)}::{self.name_of(item)}".removeprefix("::")
        return ErrorReport(attribute, SiteKind.DEFINITION, Format(text, formats.fields), name)

    def report_call(self, call: Call) -> ErrorReport | None:
        if call.name in _PANICS or call.name in ("expect", "expect_err"):
            return _panic(call, self._panic_text(call)) if call.arguments else None
        if call.name in _TAKES_TEXT:
            return ErrorReport(call.node, SiteKind.RETURN, Among(call.arguments))
        if call.name in ("write!", "writeln!", "write_str"):
            name = self.error_class_of(call.node)
            report = ErrorReport(call.node, SiteKind.DEFINITION, self._formatted(call), name)
            return report if name else None
        if call.name.endswith("!"):
            return self._macro(call)
        return super().report_call(call)

    def _panic_text(self, call: Call) -> Expression:
        if call.name in _PANICS:
            return Concat([_PANICS[call.name], self._formatted(call)])
        return Among(call.arguments)

    def _macro(self, call: Call) -> ErrorReport | None:
        if _ASSERTIONS.fullmatch(call.name) and call.arguments:
            compared = 2 if call.name.endswith(("_eq!", "_ne!")) else 1
            message = self._formatted(replace(call, arguments=call.arguments[compared:]))
            if len(call.arguments) == 1 and call.name != "ensure!":
                message = f"assertion failed: {self.tokens(call.arguments[0])}"
            report = ErrorReport(call.node, SiteKind.ASSERT, message, certain=True)
            return report if call.name == "ensure!" else replace(report, error_type=ErrorType.PANIC)
        report = ErrorReport(call.node, SiteKind.RETURN, self._formatted(call))
        if call.name in ("anyhow!", "eyre!", "bail!"):
            return report
        if call.name.startswith("eprint"):
            return conventions.logged(report, Severity.ERROR)
        guess = conventions.guess(call)
        return guess and replace(guess, message=report.message)

    def _formatted(self, call: Call) -> Expression:
        """A macro's format string is its first literal, after any writer or logging fields."""
        for position, argument in enumerate(call.arguments):
            is_target = position == 0 and "(target:" in self.brief(call.node, 30).replace(" ", "")
            if argument.type in self.strings and not is_target:
                return Format(argument, formats.braces, call.arguments[position + 1 :])
        return ""


def _panic(call: Call, message: Expression) -> ErrorReport:
    return ErrorReport(
        call.node, SiteKind.EXIT, message, error_type=ErrorType.PANIC, severity=Severity.CRITICAL
    )


def _attributed(attribute: Node) -> Node | None:
    """The item that an attribute stands before."""
    node: Node | None = attribute
    for _ in range(20):
        if node and (node.type == "attribute_item" or "comment" in node.type):
            node = node.next_named_sibling
    return node


def _without_tests(text: str) -> str:
    start = text.rfind("\n#[cfg(test)]\nmod ") + 1
    return text[:start] if start and _CLOSING_TESTS.fullmatch(text, start) else text
