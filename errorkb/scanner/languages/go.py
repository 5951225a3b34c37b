"""Go."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import tree_sitter_go
from tree_sitter import Node

from errorkb.scanner.languages.common import conventions, formats
from errorkb.scanner.languages.common.expressions import (
    Among,
    Assignment,
    Call,
    Concat,
    ErrorReport,
    Expression,
    Format,
)
from errorkb.scanner.languages.common.reporter import Reporter
from errorkb.scanner.languages.common.tree import children, field, kinds, last_name
from errorkb.scanner.site import SiteKind
from errorkb.vocabulary import Severity

_WRAPPERS = kinds("Wrap Wrapf WithMessage WithMessagef")
_IMPORTS_TESTING = re.compile(r'^(?:import |\t)"testing"$', re.MULTILINE)
_ERROR_STREAM = re.compile(r"(?i)stderr|err(?:or)?(?:out|writer)")  # os.Stderr, c.ErrOrStderr()
_ERROR_PACKAGE = re.compile(r"\w*errors\.")


class Go(Reporter):
    grammar = tree_sitter_go.language
    functions = kinds("function_declaration method_declaration func_literal")
    constructions = kinds("composite_literal")
    declarations = kinds("short_var_declaration var_spec const_spec")
    assignments = kinds("assignment_statement")
    blocks = kinds("block statement_list")
    cases = kinds("expression_case type_case default_case communication_case")
    strings = kinds("interpreted_string_literal raw_string_literal")
    wrappers = dict.fromkeys(
        ("parenthesized_expression", "expression_list", "literal_element", "keyed_element"), -1
    )
    conversions = kinds("string")
    formatters = {"Sprintf": formats.printf}

    @classmethod
    def may_have_sites(cls, text: str) -> bool:
        return not _IMPORTS_TESTING.search(text) and super().may_have_sites(text)

    def name_of(self, definition: Node) -> str:
        names = (self._receiver_type(definition), super().name_of(definition))
        return ".".join(filter(None, names))

    def _receiver_type(self, method: Node) -> str:
        receiver = self.brief(field(method, "receiver"))
        return last_name(receiver.partition("[")[0].rstrip(")"))

    def error_class_of(self, node: Node) -> str:
        is_error = node.type == "method_declaration" and self.name_of(node).endswith(".Error")
        method = node if is_error else self.function_of(node)
        name = self.name_of(method) if method else ""
        return name.removesuffix(".Error") if name.endswith(".Error") else ""

    def parameter_names(self, function: Node) -> list[str]:
        """One declaration may name several: `a, b string`."""
        declared = self.parameter_list(function)
        return [self.brief(name) for each in declared for name in self._names(each)]

    def _names(self, node: Node) -> list[Node]:
        return [name for name in node.children_by_field_name("name") if name.is_named]

    def string(self, node: Node) -> Expression:
        return self.text(node)[1:-1] if node.type.startswith("raw") else super().string(node)

    def read_call(self, call: Call) -> Expression | None:
        if call.callee in ("strconv.Itoa", "fmt.Sprint"):
            return Concat(call.arguments)
        is_conversion = call.name in ("Error", "String") and not call.arguments
        return call.receiver if is_conversion else super().read_call(call)

    def arguments(self, node: Node) -> list[Node]:
        return children(field(node, "arguments", "body"))

    def bindings(self, node: Node) -> Iterator[Assignment]:
        targets = children(field(node, "left")) or self._names(node)
        values = children(field(node, "right", "value"))
        for position, target in enumerate(targets):
            if not values and self.brief(field(node, "type")) == "string":
                yield from self.bind(node, target, "")
            else:
                value = values[position] if len(values) == len(targets) else None
                yield from self.bind(node, target, value)

    def report_call(self, call: Call) -> ErrorReport | None:
        if call.arguments and (message := self._error_text(call)):
            return ErrorReport(call.node, SiteKind.RETURN, message)
        if call.callee == "status.Newf" or (call.constructs and call.name.endswith("Err")):
            return self.guess_as(call, "newError")
        if (
            call.name.startswith("Fprint")
            and call.arguments
            and _ERROR_STREAM.search(self.brief(call.arguments[0]))
        ):
            is_error = self.brief(call.arguments[0]) == "os.Stderr" or self.complains(
                call.arguments[1:]
            )
            return self._to_stderr(call, call.arguments[1:]) if is_error else None
        report = super().report_call(call)
        if report and call.callee == "panic":
            return replace(report, message=Among(call.arguments, least_words=1))
        return report

    def _to_stderr(self, call: Call, arguments: Sequence[Node]) -> ErrorReport:
        message = Among(arguments, separator=" " if call.name.endswith("ln") else "")
        return conventions.logged(ErrorReport(call.node, SiteKind.LOG, message), Severity.ERROR)

    def _error_text(self, call: Call) -> Expression | None:
        first, *rest = call.arguments
        if call.callee == "fmt.Errorf":
            return Format(first, formats.printf, rest)
        if not _ERROR_PACKAGE.match(call.callee):
            return None
        if call.name in _WRAPPERS and rest:
            return Concat([Format(rest[0], formats.printf, rest[1:]), ": ", first])
        return Among(call.arguments, least_words=1) if call.name.startswith("New") else None
