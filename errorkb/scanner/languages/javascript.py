"""JavaScript and TypeScript."""

import re
from collections.abc import Iterator
from dataclasses import replace

import tree_sitter_javascript
import tree_sitter_typescript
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

_BUILT_IN = re.compile(r"(?:Type|Range|Syntax|Reference|Eval|URI)?Error")
_CALLBACKS = kinds("callback cb done next")
# Lines this long on average were not written by a person.
_MINIFIED_LINE = 250


class JavaScript(Reporter):
    grammar = tree_sitter_javascript.language
    functions = kinds(
        "function_declaration function_expression arrow_function method_definition "
        "generator_function generator_function_declaration"
    )
    classes = kinds("class class_declaration abstract_class_declaration")
    headings = kinds(
        "export_statement variable_declarator lexical_declaration variable_declaration "
        "assignment_expression expression_statement pair"
    )
    constructions = kinds("new_expression")
    declarations = kinds(
        "variable_declarator field_definition public_field_definition enum_assignment"
    )
    assignments = kinds("assignment_expression augmented_assignment_expression pair")
    defaults = kinds("assignment_pattern required_parameter")
    blocks = kinds("statement_block")
    cases = kinds("switch_case switch_default")
    loops = Reporter.loops | {"for_in_statement"}
    strings = kinds("string template_string")
    references = kinds("identifier member_expression")
    wrappers = {
        "parenthesized_expression": -1,
        "template_substitution": -1,
        "as_expression": 0,
        "satisfies_expression": 0,
        "non_null_expression": 0,
    }
    defaulting = kinds("|| ??")
    conversions = kinds("String toString trim")
    separator = " "

    @classmethod
    def may_have_sites(cls, text: str) -> bool:
        is_minified = len(text) > _MINIFIED_LINE * (text.count("\n") + 4)
        return not is_minified and super().may_have_sites(text)

    def name_of(self, definition: Node) -> str:
        """A function is known by what it is assigned to, if anything."""
        holder = self.ancestors(definition)[-1]
        target = field(holder, "name", "left", "key") if holder.type in self.binding else None
        name = self.brief(target).replace(".prototype.", ".")
        return re.sub(r"^(?:module\.)?exports\b\.?|^this\.", "", name) or super().name_of(
            definition
        )

    def parameter_list(self, function: Node) -> list[Node]:
        single = field(function, "parameter")
        return [single] if single else super().parameter_list(function)

    def result(self, function: Node) -> Node | None:
        body = field(function, "body")
        return body if body and body.type not in self.blocks else None

    def string(self, node: Node) -> Expression:
        holes = [child for child in node.children if child.type == "template_substitution"]
        text = self.interpolated(self.pieces(node, holes, 1, 1))
        return Format(text, formats.placeholders) if "{" in self.text(node) else text

    def arguments(self, node: Node) -> list[Node]:
        given = field(node, "arguments")
        return [given] if given and given.type == "template_string" else children(given)

    def callee(self, node: Node) -> tuple[Node | None, Node | None]:
        receiver, target = super().callee(node)
        inner = children(target) if target and target.type == "parenthesized_expression" else []
        if inner and inner[0].type == "sequence_expression":
            # Compiled modules call `(0, util.deprecate)(...)`.
            return None, children(inner[0])[-1]
        return receiver, target

    def refine(self, call: Call) -> Call:
        # `new` is optional for the built-in errors.
        return replace(call, constructs=True) if _BUILT_IN.fullmatch(call.callee) else call

    def read(self, node: Node) -> Expression | None:
        if node.type == "object":
            # `new HttpError({ message: "..." })`
            values = (field(pair, "value") for pair in children(node) if self._is_message(pair))
            return next(values, None)
        return super().read(node)

    def _is_message(self, pair: Node) -> bool:
        return self.brief(field(pair, "key")).strip("'\"") in ("message", "msg")

    def read_call(self, call: Call) -> Expression | None:
        if call.name == "join" and call.receiver and call.receiver.type == "array":
            glue = call.arguments[0] if call.arguments else ","
            return Concat([each for item in children(call.receiver) for each in (glue, item)][1:])
        if call.name == "concat" and call.receiver:
            return Concat([call.receiver, *call.arguments])
        return super().read_call(call)

    def bindings(self, node: Node) -> Iterator[Assignment]:
        if node.type == "pair":
            yield from self._property(node)
            return
        is_hoisted = node.type == "variable_declarator" and self._is_var(node)
        for binding in super().bindings(node):
            yield replace(binding, declares=False) if is_hoisted else binding

    def _is_var(self, declarator: Node) -> bool:
        return self.ancestors(declarator)[-1].type == "variable_declaration"

    def _property(self, pair: Node) -> Iterator[Assignment]:
        """The `b` of `const a = { b: "..." }` is bound as `a.b`."""
        value = field(pair, "value")
        if value is None or not (value.type in self.strings or self.operator(value)):
            return
        names = [self.brief(field(pair, "key"))]
        for outer in reversed(self.ancestors(pair)):
            if outer.type != "object":
                names.append(self.brief(field(outer, "key", "name", "left")))
                if outer.type != "pair":
                    break
        yield Assignment(".".join(reversed(names)), pair, value)

    def built(self, call: Call, error_class: str = "") -> ErrorReport:
        report = super().built(call, error_class)
        if _BUILT_IN.fullmatch(call.callee):
            return replace(report, message=Among(call.arguments[:1], least_words=1))
        return report

    def report_call(self, call: Call) -> ErrorReport | None:
        parent = last_name(self.brief(call.receiver)) if call.name == "call" else ""
        if conventions.is_error_class(parent):
            # `BaseError.call(this, "...")` is `super` in older code.
            function = self.function_of(call.node)
            return self.built(call, (function and self.name_of(function)) or parent)
        if call.callee.startswith("assert.") and call.name != "fail":
            return self.guess_as(call, "assert")
        if call.callee in _CALLBACKS and len(call.arguments) == 1:
            return self.guess_as(call, "reject")
        return super().report_call(call)


class TypeScript(JavaScript):
    grammar = tree_sitter_typescript.language_typescript


class Tsx(JavaScript):
    grammar = tree_sitter_typescript.language_tsx
