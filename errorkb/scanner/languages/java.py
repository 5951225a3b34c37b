"""Java."""

import re

import tree_sitter_java
from tree_sitter import Node

from errorkb.scanner.languages.common import formats
from errorkb.scanner.languages.common.expressions import (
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

# Their names say nothing of errors, but each throws with its last argument as the message.
_PRECONDITIONS = re.compile(r"(?:Assert|Validate)\.\w+")


class Java(Reporter):
    grammar = tree_sitter_java.language
    functions = kinds(
        "method_declaration constructor_declaration compact_constructor_declaration "
        "lambda_expression"
    )
    classes = kinds("class_declaration interface_declaration enum_declaration record_declaration")
    calls = kinds("method_invocation explicit_constructor_invocation")
    constructions = kinds("object_creation_expression")
    statements = kinds("assert_statement")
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
        if node.type != "assert_statement":
            return super().report(node)
        message = Concat(children(node)[1:])
        return ErrorReport(node, SiteKind.ASSERT, message, "AssertionError", certain=True)

    def report_call(self, call: Call) -> ErrorReport | None:
        if _PRECONDITIONS.fullmatch(call.callee):
            return self.guess_as(call, "assert")
        if call.name == "requireNonNull":
            return ErrorReport(
                call.node, SiteKind.ASSERT, Concat(call.arguments[1:]), "NullPointerException"
            )
        if call.callee.startswith("System.err.print"):
            return self.guess_as(call, "logError")
        return super().report_call(call)
