"""PHP."""

import re
from collections.abc import Iterator
from dataclasses import replace

import tree_sitter_php
from tree_sitter import Node

from errorkb.scanner.languages.common import formats
from errorkb.scanner.languages.common.expressions import (
    Assignment,
    Call,
    Concat,
    ErrorReport,
    Expression,
    Format,
)
from errorkb.scanner.languages.common.reporter import Reporter
from errorkb.scanner.languages.common.strings import dedent, unescape, unescape_single_quoted
from errorkb.scanner.languages.common.tree import children, field, kinds

# Symfony Console's tags, which are never printed.
_STYLE = re.compile(r"</?(?:error|warning|info|comment|question|highlight)>|</>|<[fb]g=[\w;=#]+>")
_TEXT = kinds("string_content escape_sequence nowdoc_string")


class Php(Reporter):
    grammar = tree_sitter_php.language_php
    functions = kinds("function_definition method_declaration anonymous_function arrow_function")
    classes = kinds("class_declaration trait_declaration enum_declaration")
    calls = kinds(
        "function_call_expression member_call_expression nullsafe_member_call_expression "
        "scoped_call_expression"
    )
    constructions = kinds("object_creation_expression")
    throws = kinds("throw_expression")
    declarations = kinds("const_element property_element")
    assignments = kinds("assignment_expression augmented_assignment_expression")
    defaults = kinds("simple_parameter")
    blocks = kinds("compound_statement else_clause else_if_clause")
    cases = kinds("case_statement default_statement")
    loops = Reporter.loops | {"foreach_statement"}
    strings = kinds("string encapsed_string heredoc nowdoc")
    references = kinds("variable_name name class_constant_access_expression")
    joining = kinds(".")
    defaulting = kinds("??")
    wrappers = {"parenthesized_expression": -1, "cast_expression": -1}
    conversions = kinds("strval trim")
    formatters = {"sprintf": formats.printf}

    def parameter_names(self, function: Node) -> list[str]:
        return [f"${name.lstrip('$')}" for name in super().parameter_names(function)]

    def string(self, node: Node) -> Expression:
        text = self._literal(node)
        return Format(text, lambda each: [_STYLE.sub("", each)]) if "<" in self.text(node) else text

    def _literal(self, node: Node) -> Expression:
        if node.type == "string":
            return unescape_single_quoted(self.text(node).lstrip("bB")[1:-1])
        body = field(node, "value") or node
        quotes = 1 if node.type == "encapsed_string" else 0
        holes = [child for child in body.named_children if child.type not in _TEXT]
        pieces = _without_braces(self.pieces(body, holes, quotes, quotes))
        pieces = pieces if quotes else dedent(pieces)
        if node.type == "nowdoc":
            return Concat(pieces)
        return Concat(
            [
                unescape(each, keep_unknown=True) if isinstance(each, str) else each
                for each in pieces
            ]
        )

    def read(self, node: Node) -> Expression | None:
        return "\n" if self.brief(node, 12).lstrip("\\") == "PHP_EOL" else super().read(node)

    def callee(self, node: Node) -> tuple[Node | None, Node | None]:
        return (
            (None, node.named_child(0)) if node.type in self.constructions else super().callee(node)
        )

    def arguments(self, node: Node) -> list[Node]:
        given = next((each for each in node.children if each.type == "arguments"), None)
        return [value for argument in children(given) for value in children(argument)[-1:]]

    def refine(self, call: Call) -> Call:
        if call.constructs and call.name in ("self", "static"):
            return replace(call, name=self.error_class_of(call.node))
        return call

    def bindings(self, node: Node) -> Iterator[Assignment]:
        if node.type == "const_element" and (parts := children(node)):
            yield from self.bind(node, parts[0], parts[-1])
        else:
            yield from super().bindings(node)

    def prints(self, call: Call) -> bool:
        # In a console application `writeError` only chooses the stream.
        return call.name in ("write", "writeln", "writeError") or super().prints(call)

    def calls_super(self, call: Call) -> bool:
        return call.callee == "parent::__construct"

    def report_call(self, call: Call) -> ErrorReport | None:
        if call.name == "error_log":
            return self.guess_as(call, "logError")
        if call.name == "trigger_error" and "E_USER_ERROR" not in map(self.brief, call.arguments):
            return self.guess_as(call, "emitWarning")
        return super().report_call(call)


def _without_braces(pieces: list[str | Node]) -> list[str | Node]:
    """The braces of `"{$a->b}"` are not printed, so they are dropped."""
    for position in range(1, len(pieces), 2):
        before, after = pieces[position - 1], pieces[position + 1]
        if isinstance(before, str) and isinstance(after, str) and before.endswith("{"):
            pieces[position - 1], pieces[position + 1] = before[:-1], after.removeprefix("}")
    return pieces
