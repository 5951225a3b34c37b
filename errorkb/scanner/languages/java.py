"""Java."""

import re
from dataclasses import replace

import tree_sitter_java
from tree_sitter import Node

from errorkb.scanner.languages.common import conventions, formats
from errorkb.scanner.languages.common.expressions import (
    Among,
    Call,
    Concat,
    ErrorReport,
    Expression,
    Format,
)
from errorkb.scanner.languages.common.reporter import Reporter
from errorkb.scanner.languages.common.strings import dedent
from errorkb.scanner.languages.common.tree import children, field, kinds
from errorkb.scanner.site import SiteKind

# Spring's and Commons'. Their methods' names say nothing of errors.
_PRECONDITIONS = re.compile(r"(?:Assert|Validate)\.\w+")
# The same, where they are imported statically.
_IMPORTED = kinds("isTrue notNull notEmpty notBlank hasText hasLength noNullElements")
# What the well-known helpers throw, by their own name or by their class and name.
_THROWN = {
    **dict.fromkeys(kinds("requireNonNull checkNotNull Validate.notNull"), "NullPointerException"),
    **dict.fromkeys(
        kinds(
            "checkArgument Validate.isTrue Assert.isTrue Assert.notNull "
            "Assert.hasText Assert.hasLength Assert.notEmpty Args.check"
        ),
        "IllegalArgumentException",
    ),
    **dict.fromkeys(
        kinds("checkState Assert.state Validate.validState Asserts.check"), "IllegalStateException"
    ),
}
# Without a message, these still throw, and the trace shows where.
_SILENT = kinds("checkArgument checkState")


class Java(Reporter):
    grammar = tree_sitter_java.language
    trigger_words = f"{Reporter.trigger_words} validate"
    functions = kinds(
        "method_declaration constructor_declaration compact_constructor_declaration "
        "lambda_expression"
    )
    classes = kinds("class_declaration interface_declaration enum_declaration record_declaration")
    calls = kinds("method_invocation explicit_constructor_invocation")
    constructions = kinds("object_creation_expression")
    statements = kinds("assert_statement enum_constant")
    blocks = kinds("block constructor_body")
    cases = kinds("switch_block_statement_group switch_rule")
    loops = Reporter.loops | {"enhanced_for_statement"}
    strings = kinds("string_literal character_literal")
    references = kinds("identifier field_access")
    wrappers = {"parenthesized_expression": -1, "cast_expression": -1, "lambda_expression": -1}
    conversions = kinds("toString valueOf")
    appenders = kinds("append")

    def result(self, function: Node) -> Node | None:
        body = field(function, "body")
        return body if body and body.type not in self.blocks else None

    def string(self, node: Node) -> Expression:
        text = self.text(node)
        if text.startswith('"""'):
            return self.interpolated(dedent([text[3:-3]]))
        return super().string(node)

    def read_call(self, call: Call) -> Expression | None:
        if call.name == "formatted" and call.receiver:
            return Format(call.receiver, formats.printf, call.arguments)
        if call.constructs and call.name in ("StringBuilder", "StringBuffer"):
            # A number is its capacity.
            return Concat([each for each in call.arguments if "integer" not in each.type])
        return super().read_call(call)

    def report(self, node: Node) -> ErrorReport | None:
        if node.type == "enum_constant":
            return self._enum_message(node)
        if node.type != "assert_statement":
            return super().report(node)
        message = Concat(children(node)[1:])
        return ErrorReport(node, SiteKind.ASSERT, message, "AssertionError", certain=True)

    def _enum_message(self, constant: Node) -> ErrorReport | None:
        """`BAD_NAME(17, "The name is not valid.")`, in an enum named like `Errors`."""
        owner = self.class_of(constant)
        if not (owner and conventions.names_a_message(self.name_of(owner))):
            return None
        sentence = Among(children(field(constant, "arguments")), least_words=3)
        return ErrorReport(constant, SiteKind.DEFINITION, Format(sentence, formats.unfilled))

    def report_call(self, call: Call) -> ErrorReport | None:
        if call.callee.startswith("System.err.print"):
            return self.guess_as(call, "logError")
        if call.name == "requireNonNull":
            message = Concat(call.arguments[1:])
            return ErrorReport(call.node, SiteKind.ASSERT, message, _THROWN[call.name])
        is_helper = _PRECONDITIONS.fullmatch(call.callee) or call.callee in _IMPORTED
        report = (
            self.guess_as(call, "assert")
            if is_helper and call.name != "fail"
            else super().report_call(call)
        )
        thrown = _THROWN.get(call.callee) or _THROWN.get(call.name)
        if call.name in _SILENT and len(call.arguments) == 1:
            report = ErrorReport(call.node, SiteKind.ASSERT, "", certain=True)
        return replace(report, error_class=thrown) if report and thrown else report
