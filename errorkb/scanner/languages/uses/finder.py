"""How each language names a message that is defined apart, and where a file uses such names."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from errorkb.scanner.languages.common.conventions import is_error_class
from errorkb.scanner.languages.common.expressions import ErrorReport
from errorkb.scanner.languages.common.reporter import Reporter
from errorkb.scanner.languages.common.tree import children, field, kinds, last_name
from errorkb.scanner.languages.uses.facts import MessageDefinition
from errorkb.scanner.site import ErrorSite, SiteKind

_CONSTANT = re.compile(r"[A-Z][A-Z0-9]*_[A-Z0-9_]+")  # NODE_NOT_IN_GRAPH
# The runtime's own classes, whose messages no library defines.
_STANDARD_CLASS = re.compile(
    r"(?:Type|Range|Assertion)?Error|(?:Runtime|IO|Illegal\w+|Unsupported\w+|NullPointer)Exception"
)
_GO_PACKAGE = re.compile(rb"^package (\w+)", re.MULTILINE)
_GO_SENTINEL = re.compile(rb"\b[eE]rr[A-Z]\w*")  # ErrClosed
_GO_CONVERTED = re.compile(r"\w+\((\w+)\)")  # int(e)
_RUST_VARIANT = re.compile(rb"\b(?:\w*(?:Error|Err|Kind)\w*|Self)::[A-Z]\w*")  # ParseError::Empty
# use crate::ParseError::*;
_RUST_IMPORTED = re.compile(rb"^(?:pub )?use [\w:]*?(\w+)::(?:\*|\{)", re.MULTILINE)
_RUST_NOT_BUILT = kinds("use_declaration match_pattern attribute_item binary_expression")


class ErrorUse(NamedTuple):
    name: str
    # None where the code round the name is not parsed.
    report: ErrorReport | None
    # By field name or position.
    arguments: Mapping[str, Node]


class UseFinder:
    """For Java and JavaScript: an error class's constructor, and upper-case constants."""

    def __init__(self, syntax: Reporter) -> None:
        self.syntax = syntax

    def definition(self, node: Node, site: ErrorSite) -> MessageDefinition | None:
        function = self.syntax.function_of(node)
        if function is None:
            holders = [*self.syntax.ancestors(node), node][::-1]
            holder = next((each for each in holders if each.type in self.syntax.binding), None)
            name = self.syntax.brief(holder and field(holder, "name", "left", "key"))
            return self._constant(last_name(name), site)
        call = self.syntax.call(node)
        if not (call and self.syntax.calls_super(call)):
            return None
        positions = {name: str(n) for n, name in enumerate(self.syntax.parameters(function))}
        return MessageDefinition(site.error_class, site, _slots(site, positions), len(positions))

    def _constant(self, name: str, site: ErrorSite) -> MessageDefinition | None:
        slots = tuple(map(str, range(len(site.template.holes))))
        return MessageDefinition(name, site, slots) if _CONSTANT.fullmatch(name) else None

    def uses(self, wordless: Iterable[ErrorReport]) -> Iterator[ErrorUse]:
        """`wordless` are the file's reports in which no text was found."""
        for report in wordless:
            call = self.syntax.call(report.node)
            given = report.arguments or (call.arguments if call else ())
            names = [last_name(self.syntax.brief(each)) for each in given]
            first = next((n for n, name in enumerate(names) if _CONSTANT.fullmatch(name)), None)
            if first is not None and given[first].type in self.syntax.references:
                yield ErrorUse(names[first], report, _by_position(given[first + 1 :]))
            if report.error_class and not _STANDARD_CLASS.fullmatch(report.error_class):
                yield ErrorUse(report.error_class, report, _by_position(given))

    def _matching(self, pattern: re.Pattern[bytes]) -> Iterator[Node]:
        """The node at each match in the file, outside comments, strings and tests."""
        for found in pattern.finditer(self.syntax.source):
            node = self.syntax.root.named_descendant_for_byte_range(*found.span())
            is_code = node and "comment" not in node.type and "string" not in node.type
            if node and is_code and not self.syntax.is_test(node):
                yield node

    def _built(self, name: str, node: Node, given: Sequence[Node] = ()) -> ErrorUse:
        arguments = {}
        for position, argument in enumerate(given):
            parts = children(argument)
            is_field = argument.type.endswith(("keyed_element", "field_initializer")) and parts
            slot = self.syntax.brief(parts[0]) if is_field else str(position)
            arguments[slot] = self.syntax.unwrapped(argument)
        return ErrorUse(name, ErrorReport(node, SiteKind.RETURN, ""), arguments)


class GoUses(UseFinder):
    """Sentinels such as `ErrClosed`, and types with an `Error` method."""

    @cached_property
    def _package(self) -> str:
        found = _GO_PACKAGE.search(self.syntax.source)
        return found[1].decode() if found else ""

    def _qualified(self, name: str) -> str:
        return name if "." in name else f"{self._package}.{name}"

    def definition(self, node: Node, site: ErrorSite) -> MessageDefinition | None:
        method = self.syntax.function_of(node)
        if method is None:
            spec = next(self.syntax.enclosing(node, self.syntax.declarations), node)
            name = self.syntax.brief(field(spec, "name"))
            return MessageDefinition(self._qualified(name), site, _slots(site, {}))
        receiver = self.syntax.brief(field(method, "receiver")).lstrip("(").partition(" ")[0]
        names = (_GO_CONVERTED.sub(r"\1", hole.name) for hole in site.template.holes)
        slots = ("0" if name == receiver else name.removeprefix(f"{receiver}.") for name in names)
        return MessageDefinition(self._qualified(site.error_class), site, tuple(slots))

    def uses(self, wordless: Iterable[ErrorReport]) -> Iterator[ErrorUse]:
        for name in self._matching(_GO_SENTINEL):
            node = name.parent if name.type == "field_identifier" and name.parent else name
            if name.type != "type_identifier" and self._is_given(node):
                yield self._built(self._qualified(self.syntax.brief(node)), node)
        for node in self.syntax.nodes_with(self.syntax.calls | self.syntax.constructions, ["err"]):
            call = self.syntax.call(node)
            if (
                call
                and (call.constructs or call.name.endswith("Error"))
                and "err" in call.name.lower()
            ):
                yield self._built(self._qualified(call.callee), node, call.arguments)

    def _is_given(self, node: Node) -> bool:
        """Whether the sentinel is handed on, and not declared or compared with."""
        *_, outer, parent = [self.syntax.root, *self.syntax.ancestors(node)]
        call = self.syntax.call(outer)
        is_compared = parent.type == "binary_expression" or outer.type == "expression_case"
        is_declared = parent.type in self.syntax.declarations
        return not (is_compared or is_declared or (call and call.name in ("Is", "As")))


class RustUses(UseFinder):
    """An error enum's variants, error structs, and upper-case constants."""

    def definition(self, node: Node, site: ErrorSite) -> MessageDefinition | None:
        holes = [hole.name.lstrip("*&").removeprefix("self.") for hole in site.template.holes]
        if node.type == "attribute_item":
            # `#[from]` lets any `?` build the variant, so its uses cannot be counted.
            is_implicit = "#[from]" in self.syntax.brief(node.next_named_sibling)
            return None if is_implicit else MessageDefinition(site.error_class, site, tuple(holes))
        if not site.error_class:
            return super().definition(node, site)
        arm = next(self.syntax.enclosing(node, self.syntax.cases), None)
        if arm is None:
            return MessageDefinition(site.error_class, site, tuple(holes))
        patterns = children(field(arm, "pattern"))
        return self._variant(patterns[0], site, holes) if len(patterns) == 1 else None

    def _variant(self, pattern: Node, site: ErrorSite, holes: list[str]) -> MessageDefinition:
        """`Self::TooLong(len) => write!(f, "...")`"""
        head = field(pattern, "type")
        *owners, variant = self.syntax.brief(head or pattern).lstrip("&").split("::")
        owner = owners[-1] if owners and owners[-1] != "Self" else site.error_class
        fields = {}
        for position, part in enumerate(children(pattern)[1:] if head else ()):
            name = self.syntax.brief(field(part, "name"))
            fields[last_name(self.syntax.brief(part))] = name or str(position)
        slots = tuple(fields.get(hole, "") for hole in holes)
        return MessageDefinition(f"{owner}::{variant}", site, slots)

    def uses(self, wordless: Iterable[ErrorReport]) -> Iterator[ErrorUse]:
        yield from (each for each in super().uses(wordless) if _CONSTANT.fullmatch(each.name))
        for found in _RUST_IMPORTED.finditer(self.syntax.source):
            # Its variants are then written bare, and we do not look for those.
            yield ErrorUse(f"{found[1].decode()}::*", None, {})
        for node in self._matching(_RUST_VARIANT):
            yield from self._variant_use(node)
        for call in filter(
            None, map(self.syntax.call, self.syntax.nodes(self.syntax.constructions))
        ):
            name = self._resolved(call.callee, call.node)
            if "::" not in name and is_error_class(name) and not self.syntax.is_test(call.node):
                yield self._built(name, call.node, call.arguments)

    def _variant_use(self, node: Node) -> Iterator[ErrorUse]:
        if node.type == "token_tree":
            for name in _RUST_VARIANT.findall(node.text or b""):
                yield ErrorUse(self._resolved(name.decode(), node), None, {})
            return
        name = self._resolved("::".join(self.syntax.brief(node).split("::")[-2:]), node)
        outer = self.syntax.ancestors(node)[-3:]
        if not any(each.type in _RUST_NOT_BUILT or "pattern" in each.type for each in outer):
            call = self.syntax.call(outer[-1])
            yield self._built(name, node, call.arguments if call else ())

    def _resolved(self, name: str, node: Node) -> str:
        owner = self.syntax.class_of(node)
        return re.sub(r"^Self\b", self.syntax.name_of(owner), name) if owner else name


FINDERS: dict[str, type[UseFinder]] = {
    **dict.fromkeys(("java", "javascript", "typescript"), UseFinder),
    "go": GoUses,
    "rust": RustUses,
}


def _by_position(arguments: Sequence[Node]) -> dict[str, Node]:
    return {str(position): argument for position, argument in enumerate(arguments)}


def _slots(site: ErrorSite, by_name: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(by_name.get(hole.name, "") for hole in site.template.holes)
