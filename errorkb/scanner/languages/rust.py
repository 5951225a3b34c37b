"""Rust, with the conventions of thiserror, anyhow, log and tracing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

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
    rb"|malformed|concat|fatal|invalid|unreachable|todo|unimplemented|eprint))(\w++)!"
)
# `cfg_rt! { pub fn ... }` only wraps ordinary items, so it is shown as a module.
_ITEM_MACRO = re.compile(
    rb"(?m)^( *+)(\w{4,}+!)(?= \{\s++(?:///|#\[|(?:pub|use|fn|impl|struct|enum|mod|const)\b))"
)
_FIELD_SIGIL = re.compile(rb"(?<=[(,=])(\s{0,80}+)[%?](?=[a-z_(&*])")
_TEST_ATTRIBUTE = re.compile(r"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b)")
# Test modules in files of their own. Their `#[cfg(test)]` is in the parent module's file.
_TEST_MODULE = re.compile(r"(?:^|[/_])(?:tests|test_utils?)\.rs$")
# A test module that ends the file. Its lines are indented, so the last `}` must close it.
_CLOSING_TESTS = re.compile(r"#\[cfg\(test\)\]\nmod \w+ \{\n(?:(?:[ \t].*+)?\n)*+\}\s*+")
# thiserror's, failure's and snafu's. derive_more's `#[display("...")]` is also for other types.
_MESSAGE_ATTRIBUTE = re.compile(r"#\[(?:error|fail|snafu\(display|(?P<any>display))\(")
_IMPLEMENTS_ERROR = re.compile(rb"\bimpl(?:<[^>]{0,80}>)? [\w:]*Error for (\w+)")
_PANICS = {
    "panic!": "",
    "unreachable!": "internal error: entered unreachable code: ",
    "todo!": "not yet implemented: ",
    "unimplemented!": "not implemented: ",
}
# The methods of an error type that give its text.
_DESCRIBING = re.compile(r"fmt|s|.*(?:str|desc|message|msg|reason).*")
_ASSERTIONS = re.compile(r"(?:debug_)?assert(?:_eq|_ne)?!|ensure!")
_TAKES_TEXT = kinds("Err context with_context wrap_err wrap_err_with ok_or ok_or_else map_err")


class Rust(Reporter):
    grammar = tree_sitter_rust.language
    trigger_words = (
        f"{Reporter.trigger_words} expect bail anyhow context unreachable todo! unimpl ok_or"
    )
    functions = kinds("function_item closure_expression")
    classes = kinds("impl_item trait_item enum_item")
    constructions = kinds("struct_expression")
    throws = frozenset()
    statements = kinds("attribute_item match_arm token_tree")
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
        source = _ITEM_MACRO.sub(_as_module, source)
        return _FIELD_SIGIL.sub(rb"\1 ", _TEXT_MACRO.sub(rb"\1_", source))

    def is_test(self, node: Node) -> bool:
        return not self._tests.isdisjoint(self.ancestors(node))

    @cached_property
    def _tests(self) -> set[Node | None]:
        attributes = self.nodes(["attribute_item"])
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

    def read_call(self, call: Call) -> Expression | None:
        return Concat(call.arguments) if call.name == "concat!" else super().read_call(call)

    def error_class_of(self, node: Node) -> str:
        owner = self.class_of(node)
        name = self.name_of(owner) if owner else ""
        return name if name in self._error_types else super().error_class_of(node)

    @cached_property
    def _error_types(self) -> set[str]:
        """Those that implement `Error`, whatever they are called."""
        return {name.decode() for name in _IMPLEMENTS_ERROR.findall(self.source)}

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
        match node.type:
            case "attribute_item":
                return self._attribute(node)
            case "match_arm":
                return self._described(node)
            case "token_tree":
                return self._inside_macro(node)
            case "string_literal":
                return ErrorReport(node, SiteKind.DEFINITION, Among([node]))
        return super().report(node)

    def _described(self, arm: Node) -> ErrorReport | None:
        """`Kind::Empty => "the name is empty"`, in a method that describes an error."""
        text = self.unwrapped(arm)
        text = (call.receiver or text) if (call := self.call(text)) and call.name == "fmt" else text
        function = self.function_of(arm) if text.type in self.strings else None
        name = function and _DESCRIBING.fullmatch(self.name_of(function)) and self._describes(arm)
        return ErrorReport(text, SiteKind.DEFINITION, Among([text]), name) if name else None

    def _describes(self, node: Node) -> str:
        """The error type whose text is written at a node. `Debug` output is not its message."""
        owner = self.class_of(node)
        is_debug = owner and self.brief(field(owner, "trait")).endswith("Debug")
        return "" if is_debug else self.error_class_of(node)

    def _inside_macro(self, tokens: Node) -> ErrorReport | None:
        """The grammar leaves a macro's body as tokens, but a `panic!("...")` in it is plain."""
        first = tokens.named_child(0) if tokens.named_child_count else None
        if not (first and first.type in self.strings and first.start_byte - tokens.start_byte < 80):
            return None
        name = last_name(self.between(max(0, tokens.start_byte - 20), tokens.start_byte))
        if name not in (*_PANICS, "expect") or self.ancestors(tokens)[-1].type != "token_tree":
            return None
        message = Concat([_PANICS.get(name, ""), Format(first, formats.braces)])
        return _panic(tokens, message)

    def _error_table(self, tokens: Node) -> Iterator[Node]:
        """The texts of `errors! { Empty => "the name is empty", ... }`."""
        for before, token in pairwise(tokens.children):
            if before.type == "=>" and token.type in self.strings:
                yield token

    def candidates(self) -> list[Node]:
        found = super().candidates()
        tables = (
            each
            for each in found
            if each.type == "token_tree"
            and (macro := field(self.ancestors(each)[-1], "macro"))
            and conventions.names_an_error(self.brief(macro))
        )
        return [*found, *(text for table in tables for text in self._error_table(table))]

    def _attribute(self, attribute: Node) -> ErrorReport | None:
        """thiserror's `#[error("...")]`, and its kin."""
        item, kind = _attributed(attribute), _MESSAGE_ATTRIBUTE.match(self.brief(attribute))
        if not (item and kind):
            return None
        if kind["any"] and not conventions.is_error_class(
            self.qualified_name(item) or self.name_of(item)
        ):
            return None
        tokens = children(field(children(attribute)[0], "arguments"))
        tokens += [inner for token in tokens for inner in children(token)]
        text = next((token for token in tokens if token.type in self.strings), "")
        name = f"{self.qualified_name(item)}::{self.name_of(item)}".removeprefix("::")
        return ErrorReport(attribute, SiteKind.DEFINITION, Format(text, formats.fields), name)

    def report_call(self, call: Call) -> ErrorReport | None:
        if call.name in _PANICS or call.name in ("expect", "expect_err"):
            return _panic(call.node, self._panic_text(call)) if call.arguments else None
        if call.name in _TAKES_TEXT:
            # `Err(Unsupported("..."))`, where the variant is imported.
            inner = self.call(call.arguments[0]) if call.arguments else None
            is_variant = inner and inner.callee.isidentifier() and inner.callee[0].isupper()
            given = (
                inner.arguments
                if inner and is_variant and inner.name not in ("Some", "Ok")
                else call.arguments
            )
            return ErrorReport(call.node, SiteKind.RETURN, Among(given))
        if call.name == "custom":
            return ErrorReport(call.node, SiteKind.RETURN, Among(call.arguments))
        if call.name in ("write!", "writeln!", "write_str", "write_fmt", "pad"):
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
            inner = self.call(argument)
            if inner and inner.name == "format_args!":
                return argument
            if (
                argument.type in self.strings or (inner and inner.name == "concat!")
            ) and not is_target:
                return Format(argument, formats.braces, call.arguments[position + 1 :])
        return ""


def _as_module(macro: re.Match[bytes]) -> bytes:
    is_wrapper = macro[2].startswith((b"cfg_", b"if_", b"feature"))
    return macro[1] + b"mod a".ljust(len(macro[2])) if is_wrapper else macro[0]


def _panic(node: Node, message: Expression) -> ErrorReport:
    return ErrorReport(
        node, SiteKind.EXIT, message, error_type=ErrorType.PANIC, severity=Severity.CRITICAL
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
