"""C#."""

from collections.abc import Iterator
from dataclasses import replace

import tree_sitter_c_sharp
from tree_sitter import Node

from errorkb.scanner.languages.common import formats
from errorkb.scanner.languages.common.expressions import (
    Alternatives,
    Among,
    Assignment,
    Call,
    Concat,
    ErrorReport,
    Expression,
    Format,
)
from errorkb.scanner.languages.common.reporter import Reporter
from errorkb.scanner.languages.common.strings import dedent
from errorkb.scanner.languages.common.tree import children, field, kinds, last_name

# These classes take a single string as a parameter's name, not as a message.
_TAKE_A_NAME = kinds("ArgumentNullException ArgumentOutOfRangeException ObjectDisposedException")


class CSharp(Reporter):
    grammar = tree_sitter_c_sharp.language
    functions = kinds(
        "method_declaration constructor_declaration property_declaration "
        "local_function_statement lambda_expression indexer_declaration operator_declaration "
        "conversion_operator_declaration"
    )
    classes = kinds("class_declaration struct_declaration record_declaration")
    calls = kinds("invocation_expression constructor_initializer")
    constructions = kinds("object_creation_expression implicit_object_creation_expression")
    throws = kinds("throw_statement throw_expression")
    returns = kinds("return_statement arrow_expression_clause")
    cases = kinds("switch_section")
    loops = Reporter.loops | {"foreach_statement"}
    strings = kinds(
        "string_literal verbatim_string_literal raw_string_literal character_literal "
        "interpolated_string_expression"
    )
    references = kinds("identifier member_access_expression")
    wrappers = {
        "parenthesized_expression": -1,
        "cast_expression": -1,
        "switch_expression_arm": -1,
        "interpolation": 1,
    }
    defaulting = kinds("??")
    conversions = kinds("ToString")
    appenders = kinds("Append")

    def string(self, node: Node) -> Expression:
        text = self.text(node)
        prefix = text[: len(text) - len(text.lstrip("$@"))]
        is_raw = text.startswith('"""', len(prefix)) and "@" not in prefix
        quotes = len(text) - len(text.rstrip('"')) if is_raw else 1
        holes = [child for child in node.children if child.type == "interpolation"]
        pieces = self.pieces(node, holes, len(prefix) + quotes, quotes)
        if is_raw:
            return Concat(dedent(pieces))
        pieces = [_undoubled(each, prefix) if isinstance(each, str) else each for each in pieces]
        return Concat(pieces) if "@" in prefix else self.interpolated(pieces)

    def read(self, node: Node) -> Expression | None:
        if node.type == "switch_expression":
            return Alternatives(children(node)[1:])
        return "\n" if self.brief(node, 24) == "Environment.NewLine" else super().read(node)

    def read_call(self, call: Call) -> Expression | None:
        values = [each for each in call.arguments if "Culture" not in self.brief(each, 40)]
        if call.callee == "nameof" and values:
            return last_name(self.brief(values[0]))
        if call.callee.lower() == "string.format" and values:
            return Format(values[0], formats.braces, values[1:])
        if (
            call.name.startswith("Format")
            and call.receiver
            and not self.brief(call.receiver, 1).isupper()
        ):
            # An extension method: `"{0}".FormatWith(x)`.
            return Format(call.receiver, formats.braces, values)
        if call.name == "ToString" and all(each.type in self.strings for each in values):
            return call.receiver
        if call.constructs and call.name == "StringBuilder":
            return Concat([each for each in values if each.type in self.strings])
        return super().read_call(call)

    def callee(self, node: Node) -> tuple[Node | None, Node | None]:
        # The second child of `: base(...)`.
        return (None, node.child(1)) if "initializer" in node.type else super().callee(node)

    def arguments(self, node: Node) -> list[Node]:
        given = next((each for each in node.children if each.type == "argument_list"), None)
        return [value for argument in children(given) for value in children(argument)[-1:]]

    def bindings(self, node: Node) -> Iterator[Assignment]:
        if node.type == "variable_declarator" and (name := field(node, "name")):
            yield from self.bind(node, name, next(reversed(children(node)[1:]), None))
        else:
            yield from super().bindings(node)

    def calls_super(self, call: Call) -> bool:
        return call.callee == "base"

    def built(self, call: Call, error_class: str = "") -> ErrorReport:
        report = super().built(call, error_class)
        return (
            replace(report, message=Among(call.arguments)) if call.name in _TAKE_A_NAME else report
        )

    def report_call(self, call: Call) -> ErrorReport | None:
        if call.callee.startswith("Console.Error.Write"):
            return self.guess_as(call, "logError")
        return super().report_call(call)


def _undoubled(text: str, prefix: str) -> str:
    if "$" in prefix:
        text = text.replace("{{", "{").replace("}}", "}")
    return text.replace('""', '"') if "@" in prefix else text
