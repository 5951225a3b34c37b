"""Collects guards as their source wrote them, with a variable in place of each input."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

from tree_sitter import Node

from errorkb.checks import ConditionRole, stored
from errorkb.checks.expression import tree
from errorkb.checks.expression.tree import Const, Input, Symbol, input_names, is_nothing
from errorkb.checks.model import Check, Condition
from errorkb.patterns import Template
from errorkb.scanner import scan
from errorkb.scanner.languages import guards, language_of
from errorkb.scanner.languages.common.tree import children, field
from errorkb.scanner.languages.guards.dialect import BranchTest, Declaration
from errorkb.scanner.languages.guards.nodes import text
from errorkb.scanner.languages.guards.translator import GuardTranslator
from errorkb.scanner.languages.guards.types import OBJECT, Typed
from errorkb.scanner.site import SourceFile

# How each language gives an inlined local the type that it was declared with.
_TYPED = {"java": "(({0}) ({1}))", "go": "{0}({1})", "rust": "({{ let t: {0} = {1}; t }})"}


@dataclass(frozen=True)
class SampledGuard:
    # The library's own expression over v0, v1 and so on, which are `names` in order.
    source: str
    names: tuple[str, ...]
    # Each input's type, where the library's file gives it.
    types: tuple[str, ...]
    check: Check


class Recorder(GuardTranslator):
    """Notes what each name stood for. Operators, casts and calls are left to the real runtime."""

    found: dict[str, SampledGuard]

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._values: dict[Node, Typed] = {}
        self._definitions: dict[Node, Declaration] = {}
        self._types: dict[str, str] = {}
        self._macros: dict[Node, Node | None] = {}
        self._last_parsed: Node | None = None
        self._names: list[str] = []

    def test(self, test: BranchTest) -> tree.Node:
        result = super().test(test)
        # A bare flag or a null test would agree in any language.
        if input_names(result) and not tree.is_switch(result) and self._reading_at is None:
            with suppress(LookupError):
                self._keep(test, result)
        return result

    def value(self, node: Node) -> Typed:
        result, node = super().value(node), self.unwrapped(node)
        self._values[node], self._macros[node] = result, self._last_parsed
        if isinstance(result.node, Input) and result.type and "cast" not in node.type:
            self._types.setdefault(result.node.name, result.type)
        declared = self.declaration(text(node), self.position(node))
        is_itself = isinstance(result.node, Input) and result.node.name.partition(" (")[0] == text(
            node
        )
        if declared and declared.value and not is_itself:
            self._definitions[node] = declared
        return result

    def parsed(self, expression: str) -> Node | None:
        self._last_parsed = super().parsed(expression)
        return self._last_parsed

    def comparands(self, operator: str, left: Node, right: Node) -> tuple[Typed, Typed]:
        sides = super().comparands(operator, left, right)
        for node in map(self.unwrapped, (left, right)):
            for side in sides:
                if side.node == Const(Symbol(text(node))):
                    self._values[node] = side
        return sides

    def assume(self, value: Typed, type_name: str) -> None:
        super().assume(value, type_name)
        if isinstance(value.node, Input) and type_name not in ("", "literal"):
            self._types.setdefault(value.node.name, type_name)

    def _keep(self, test: BranchTest, result: tree.Node) -> None:
        self._names = []
        source = self._test_source(test)
        if set(input_names(result)) != set(self._names):
            raise LookupError("a pattern stands for one of the inputs")
        condition = Condition(ConditionRole.GUARD, result)
        check = Check(self.dialect.language, (condition,), Template(), (), self.variables)
        types = tuple(self._types.get(name, "") for name in self._names)
        guard = SampledGuard(source, tuple(self._names), types, stored.load(stored.dump(check)))
        self.found.setdefault(f"{source} {types}", guard)

    def _test_source(self, test: BranchTest) -> str:
        subject = self._source(test.subject)
        others = [self._source(each) for each in test.others]
        if test.comparison == "matches":
            source = f"matches!({subject}, {others[0]})"
        elif test.comparison == "any":
            source = " || ".join(others)
        elif test.comparison.strip("=!<>"):
            raise LookupError("the test is inside another library's helper")
        else:
            source = " || ".join(f"({subject}) {test.comparison} ({each})" for each in others)
        return f"!({source or subject})" if test.is_negated else source or subject

    def _source(self, node: Node) -> str:
        if (inner := self.unwrapped(node)) != node:
            return f"{'&' * (node.type == 'reference_expression')}({self._source(inner)})"
        if node.type == "let_condition":
            pattern, subject = map(self._source, children(node))
            return f"matches!({subject}, {pattern})"
        value = self._values.get(node)
        return (value and self._stand_in(node, value)) or self._spliced(node)

    def _stand_in(self, node: Node, value: Typed) -> str:
        if isinstance(value.node, Const) and isinstance(value.node.value, Symbol):
            return "" if is_nothing(value.node) else f'"{value.node.value}"'
        if declared := self._definitions.get(node):
            return self._definition(declared)
        if node.type == "macro_invocation" and not isinstance(value.node, Input):
            return self._matches(self._macros[node])
        is_cast = "cast" in node.type or (
            node.type == "call_expression"
            and value.type
            and value.node != Input(text(node))
            and children(field(node, "arguments"))
        )
        if isinstance(value.node, Input) and not is_cast:
            self._names += [] if value.node.name in self._names else [value.node.name]
            return f"v{self._names.index(value.node.name)}"
        return ""

    def _definition(self, declared: Declaration) -> str:
        source = self._source(declared.value) if declared.value else ""
        pattern = _TYPED.get(self.dialect.language)
        if pattern and self.type_of(declared) not in ("", OBJECT):
            return pattern.format(declared.type_name, source)
        return f"({source})"

    def _matches(self, parsed: Node | None) -> str:
        (arm, *_) = self.dialect.arms(self.unwrapped(parsed)) if parsed else [None]
        return self._test_source(arm.test) if arm and arm.test else ""

    def _spliced(self, node: Node) -> str:
        source, pieces, position = node.text or b"", [], 0
        for child in () if "string" in node.type or "literal" in node.type else node.named_children:
            pieces.append(source[position : child.start_byte - node.start_byte].decode())
            pieces.append("" if "comment" in child.type else self._source(child))
            position = child.end_byte - node.start_byte
        return "".join([*pieces, source[position:].decode()]).replace("\n", " ")


def guards_in(files: Sequence[SourceFile], language: str) -> Iterator[SampledGuard]:
    """Each distinct test on the way to a site that compares or computes something."""
    dialect, translator = guards.LANGUAGES[language]
    found: dict[str, SampledGuard] = {}
    recorder = type("LanguageRecorder", (Recorder, translator), {"found": found})
    alike = {
        name: (dialect, recorder) for name, pair in guards.LANGUAGES.items() if pair[0] is dialect
    }
    with patch.dict(guards.LANGUAGES, alike):
        scan([file for file in files if language_of(file.path) in alike], workers=1)
    return iter(found.values())
