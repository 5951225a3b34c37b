"""Ruby."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import tree_sitter_ruby
from tree_sitter import Node

from errorkb.scanner.languages.common import formats
from errorkb.scanner.languages.common.expressions import (
    Alternatives,
    Assignment,
    Call,
    Concat,
    ErrorReport,
    Expression,
    Format,
)
from errorkb.scanner.languages.common.reporter import Reporter
from errorkb.scanner.languages.common.strings import dedent, unescape_single_quoted
from errorkb.scanner.languages.common.tree import children, field, kinds
from errorkb.scanner.site import SiteKind

_CONSTANTS = kinds("constant scope_resolution")


class Ruby(Reporter):
    grammar = tree_sitter_ruby.language
    trigger_words = f"{Reporter.trigger_words} stderr"
    functions = kinds("method singleton_method")
    classes = kinds("class module")
    headings = kinds("body_statement")
    calls = kinds("call")
    throws = frozenset()
    statements = kinds("heredoc_beginning heredoc_body")
    returns = kinds("return")
    declarations = frozenset()
    assignments = kinds("assignment operator_assignment binary")
    defaults = kinds("optional_parameter keyword_parameter")
    blocks = kinds("then else body_statement")
    ifs = kinds("if unless elsif if_modifier unless_modifier")
    cases = kinds("when else")
    loops = kinds("while until for block do_block")
    handlers = kinds("rescue")
    strings = kinds("string chained_string heredoc_beginning")
    references = _CONSTANTS | {"identifier"}
    conditionals = kinds("conditional")
    wrappers = dict.fromkeys(
        kinds("parenthesized_statements interpolation argument_list then else when block_body"), -1
    )
    joining = kinds("+ <<")
    defaulting = kinds("||")
    conversions = kinds("to_s freeze dup strip chomp")
    formatters = {"format": formats.printf, "sprintf": formats.printf}

    def result(self, function: Node) -> Node | None:
        body = field(function, "body")
        statements = children(body) if body and body.type in self.blocks else [body]
        return next(
            (each for each in reversed(statements) if each and each.type != "heredoc_body"), None
        )

    def string(self, node: Node) -> Expression:
        if node.type == "chained_string":
            return Concat(children(node))
        if node.type == "heredoc_beginning":
            return self._heredoc(node)
        opening = self.text(node.children[0])
        if opening.startswith(("'", "%q")):
            return unescape_single_quoted(self.text(node)[len(opening) : -1])
        return self.interpolated(self._pieces(node, len(opening), 1))

    def _pieces(self, node: Node, start: int, end: int) -> list[str | Node]:
        holes = [child for child in node.children if child.type == "interpolation"]
        return self.pieces(node, holes, start, end)

    def _heredoc(self, beginning: Node) -> Expression:
        body = self._heredocs.get(beginning)
        if body is None or not body.children:
            return ""
        pieces = self._pieces(body, 0, body.end_byte - body.children[-1].start_byte)
        pieces = dedent(pieces) if "~" in self.text(beginning) else pieces
        return Concat(pieces) if "'" in self.text(beginning) else self.interpolated(pieces)

    @cached_property
    def _heredocs(self) -> dict[Node, Node]:
        """A body follows the line of its beginning, so the two come in the same order."""
        beginnings, bodies = self.nodes(["heredoc_beginning"]), self.nodes(["heredoc_body"])
        return dict(zip(beginnings, bodies, strict=False))

    def read(self, node: Node) -> Expression | None:
        if node.type in ("if", "unless", "elsif", "case"):
            return Alternatives(
                [arm for arm in children(node) if arm != field(node, "condition", "value")]
            )
        if node.type == "unary" and self.brief(node, 1) in "+-":
            operand = field(node, "operand")
            return operand if operand and operand.type in self.strings else None
        if self.operator(node) == "%":
            text, *values = self.operands(node)
            if values and values[0].type in ("array", "hash"):
                values = children(values[0])
            return (
                Format(text, formats.printf, values)
                if text.type in self.strings | _CONSTANTS
                else None
            )
        return super().read(node)

    def read_call(self, call: Call) -> Expression | None:
        if call.name == "squish" and call.receiver:
            return Format(call.receiver, lambda text: [re.sub(r"\s+", " ", text)])
        return super().read_call(call)

    def arguments(self, node: Node) -> list[Node]:
        """`logger.error { "..." }` is given its message in a block."""
        block = field(node, "block")
        body = block and block.type == "block" and field(block, "body")
        return super().arguments(node) or ([body] if body else [])

    def refine(self, call: Call) -> Call:
        if call.name == "new" and call.receiver:
            return replace(call, name=self.brief(call.receiver), constructs=True)
        return call

    def bindings(self, node: Node) -> Iterator[Assignment]:
        if node.type != "binary" or self.operator(node) == "<<":
            yield from super().bindings(node)

    def report_call(self, call: Call) -> ErrorReport | None:
        if call.callee in ("raise", "fail", "Kernel.raise") and call.arguments:
            return self._raised(call)
        if call.callee in ("$stderr.puts", "STDERR.puts"):
            return self.guess_as(call, "logError")
        return super().report_call(call)

    def _raised(self, call: Call) -> ErrorReport:
        first, *rest = call.arguments
        if (first.type in _CONSTANTS and not self.brief(first).isupper()) or (
            rest and rest[0].type != "pair"
        ):
            name = self.brief(first) if first.type in _CONSTANTS else ""
            return ErrorReport(call.node, SiteKind.RAISE, Concat(rest[:1]), name, certain=True)
        if (inner := self.call(first)) and (inner.constructs or self.factory_of(inner)):
            return self.thrown(call.node, first)
        return ErrorReport(call.node, SiteKind.RAISE, first, "RuntimeError")
