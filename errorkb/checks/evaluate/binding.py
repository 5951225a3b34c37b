"""Works out a check's inputs from the text that a log has in the message's holes."""

import itertools
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from errorkb.checks.errors import UnusableInputError
from errorkb.checks.evaluate.interpreter import NO_VALUE, Interpreter
from errorkb.checks.evaluate.values import conform, from_text, read_literal
from errorkb.checks.explain.solver import EXACT, mentions
from errorkb.checks.expression.infix import SPELLINGS
from errorkb.checks.expression.tree import (
    Const,
    Input,
    Node,
    Op,
    Symbol,
    input_names,
    is_nothing,
    walk,
)
from errorkb.checks.expression.variants import INTEGERS
from errorkb.checks.model import CHARACTER, COLLECTIONS, DEBUG, NUMERIC, Check, InputKind, Variable
from errorkb.patterns import Hole

_MOST_ROUNDED = 5
_ROUNDING_SPEC = re.compile(r".*(?:\.\d+|[eEfFgG%])")
_DIGITS = re.compile(r"[-+]?\d*(?:\.(\d*))?(?:e([-+]?\d{1,3}))?", re.I)
_ENUM_REPR = re.compile(r"<([\w.]+): .*>")
_SOME = re.compile(r"Some\((.*)\)")  # Some(5)
_FOREIGN_WORDS = {
    **dict.fromkeys(("null", "<nil>"), "None"),
    **dict.fromkeys(("Infinity", "+Inf"), "inf"),
    **dict.fromkeys(("-Infinity", "-Inf"), "-inf"),
}
_RESHAPES = frozenset({"list", "tuple", "set", "sorted"})


@dataclass(frozen=True, slots=True)
class _Reading:
    node: Node
    name: str
    text: str
    # A number's text with its grouping, base and percent sign undone, and how far off it may be.
    number: float | None = None
    slack: float = 0.0
    quoted: bool = False


@dataclass
class Binding:
    # The check, in which each hole that could not be solved has become an input.
    check: Check
    inputs: dict[str, Any] = field(default_factory=dict)
    # The two ends of what a rounded input may have been.
    ranges: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    # Inputs whose text may hide their type or order, so that they cannot contradict the log.
    doubtful: set[str] = field(default_factory=set)
    # Holes for which the source computes another number than the log shows.
    mismatches: list[str] = field(default_factory=list)

    def extremes(self) -> list[dict[str, Any]]:
        """Every combination of the lowest and highest values that the rounded inputs could have."""
        names = list(self.ranges)[:_MOST_ROUNDED]
        corners = itertools.product(*(self.ranges[name] for name in names))
        return [self.inputs | dict(zip(names, corner, strict=True)) for corner in corners]


def bind(
    check: Check, variables: Mapping[str, Variable], values: Iterable[tuple[str, str]]
) -> Binding:
    texts: dict[str, deque[str]] = defaultdict(deque)
    for name, text in values:
        texts[name].append(text)
    readings = [
        _read(hole, node, texts[hole.name].popleft(), check.language)
        for hole, node in zip(check.template.holes, check.holes, strict=True)
        if texts[hole.name]
    ]
    binder = _Binder(check, variables)
    # Bare inputs first: `{a + b}` can be solved once `{b}` is known.
    for reading in sorted(readings, key=lambda each: len(input_names(each.node))):
        binder.take(reading)
    return binder.binding


def _read(hole: Hole, node: Node, text: str, language: str) -> _Reading:
    quoted = hole.conversion in ("r", "a", DEBUG)
    if language in SPELLINGS:
        text = _as_python_prints(text)
    if hole.conversion == CHARACTER and len(text) == 1:
        return _Reading(node, hole.name, text, ord(text))
    places = None
    match node:
        case Op("str" | "repr" as name, (inner,)):
            node, quoted = inner, name == "repr"
        case Op("round", (inner, Const(int(kept)))):
            node, places = inner, kept
    digits = text.strip().replace(",", "").replace("_", "") if hole.spec else text
    percent = hole.spec.endswith("%") and digits.endswith("%")
    digits = digits.removesuffix("%") if percent else digits
    number = read_literal(f"0x{digits.removeprefix('0x')}" if hole.spec[-1:] in [*"xX"] else digits)
    if isinstance(number, bool) or not isinstance(number, int | float) or hole.spec[-1:] in [*"bo"]:
        return _Reading(node, hole.name, text, quoted=quoted)
    is_rounded = _ROUNDING_SPEC.fullmatch(hole.spec) or (
        language == "cpp" and isinstance(number, float)
    )
    slack = _half_unit(digits) if is_rounded else 0.0
    slack = 0.5 * 10.0 ** -min(max(places, -30), 30) if places is not None else slack
    scale = 100 if percent else 1
    return _Reading(node, hole.name, text, number / scale if percent else number, slack / scale)


def _as_python_prints(text: str) -> str:
    some = _SOME.fullmatch(text)
    return some[1] if some else _FOREIGN_WORDS.get(text, text)


def _half_unit(digits: str) -> float:
    parts = _DIGITS.fullmatch(digits)
    if parts is None:
        return 0.0
    return 0.5 * 10.0 ** min(int(parts[2] or 0) - len(parts[1] or ""), 300)


class _Binder:
    def __init__(self, check: Check, variables: Mapping[str, Variable]) -> None:
        self.binding = Binding(check)
        self._variables = variables
        self._interpreter = Interpreter(self.binding.inputs)
        self._symbols = [
            node.value
            for condition in check.conditions
            for node in walk(condition.test)
            if isinstance(node, Const) and isinstance(node.value, Symbol) and not is_nothing(node)
        ]

    def take(self, reading: _Reading) -> None:
        unknown = [name for name in input_names(reading.node) if name not in self.binding.inputs]
        with suppress(UnusableInputError, *NO_VALUE):
            if not unknown:
                self._compare(reading)
            elif len(unknown) > 1 or not self._solve(reading, unknown[0]):
                self._stand_in(reading)

    def _compare(self, reading: _Reading) -> None:
        computed = self._interpreter.value(reading.node)
        exact = isinstance(computed, int) and isinstance(reading.number, int) and not reading.slack
        if exact and computed != reading.number:
            self.binding.mismatches.append(
                f"`{reading.name}` is {computed} by the source but {reading.number} in the log"
            )

    def _stand_in(self, reading: _Reading) -> None:
        """`{a * b}` = 12 gives neither factor, yet it decides `a * b > 8`."""
        name = reading.name
        if name in self._variables:
            return
        self.binding.check = self.binding.check.rewritten(
            lambda node: Input(name) if node == reading.node else None
        )
        self._assign(Variable(name, InputKind.ANY), reading)

    def _solve(self, reading: _Reading, name: str) -> bool:
        variable = self._variables[name]
        if isinstance(reading.node, Input):
            self._assign(variable, reading)
            return True
        if sum(each == Input(name) for each in walk(reading.node)) > 1:
            return False
        if reading.number is None:
            items = _collection(reading.node, reading.text)
            if items is not None:
                self.binding.inputs[name] = conform(variable, items)
                self.binding.doubtful.add(name)
            return items is not None
        # Undoing float arithmetic is itself off by a rounding.
        slack = reading.slack or (abs(reading.number) * 1e-12 * isinstance(reading.number, float))
        value, low, high = (
            self._invert(reading.node, name, reading.number + offset)
            for offset in (0, -slack, slack)
        )
        if value is None:
            return False
        if variable.kind in (InputKind.INT, InputKind.SIZE) and slack:
            value = round(value)
        self.binding.inputs[name] = conform(variable, value)
        if slack:
            self.binding.ranges[name] = (low, high)
        return True

    def _invert(self, node: Node, name: str, result: Any) -> Any:
        while isinstance(node, Op):
            position = int(not mentions(node.args[0], name))
            if node.name in EXACT:
                other = self._interpreter.value(node.args[1 - position])
                result = EXACT[node.name][position](result, other)
            elif node.name in ("neg", "float") or (node.name == "int" and node.variant in INTEGERS):
                result = -result if node.name == "neg" else result
            else:
                return None
            node = node.args[position]
        return result

    def _assign(self, variable: Variable, reading: _Reading) -> None:
        name = variable.name
        if reading.number is not None and (
            variable.kind in NUMERIC or variable.kind is InputKind.ANY
        ):
            self.binding.inputs[name] = conform(variable, reading.number)
            if reading.slack:
                ends = (reading.number - reading.slack, reading.number + reading.slack)
                self.binding.ranges[name] = ends
        else:
            self.binding.inputs[name] = self._from_text(variable, reading)
        # Unquoted, 5 may have been "5", and text may be how some object prints.
        is_text = isinstance(self.binding.inputs[name], str)
        if not reading.quoted and (variable.kind is InputKind.ANY or is_text):
            self.binding.doubtful.add(name)

    def _from_text(self, variable: Variable, reading: _Reading) -> Any:
        text = reading.text
        if symbol := self._symbol(text):
            self.binding.doubtful.add(variable.name)
            return symbol
        if variable.kind is InputKind.STR and not reading.quoted:
            if self._may_be_a_list(variable, text):
                raise UnusableInputError("not a plain value", variable.name)
            return None if text == "None" else text
        value = from_text(variable, text)
        if value is None:
            return None
        if value is text and (reading.quoted or text.startswith(("<", "[", "(", "{", "tensor("))):
            raise UnusableInputError("not a plain value", variable.name)
        if variable.kind in COLLECTIONS:
            self.binding.doubtful.add(variable.name)
        return conform(variable, value)

    def _may_be_a_list(self, variable: Variable, text: str) -> bool:
        """Go prints a slice as `[1 2]`, and `len` of that text would be the wrong number."""
        check = self.binding.check
        is_guessed = check.language in SPELLINGS and check.variable(variable.name).kind is None
        return is_guessed and text.startswith(("[", "map["))

    def _symbol(self, text: str) -> Symbol | None:
        """`Mode.FAST` prints as that, as `<Mode.FAST: 1>`, or as its value, often `fast`."""
        if not self._symbols:
            return None
        member = _ENUM_REPR.fullmatch(text)
        word = _last_word(member[1] if member else text)
        named = (each for each in self._symbols if _last_word(each) == word)
        return next(named, Symbol(member[1]) if member else None)


def _last_word(name: str) -> str:
    return name.replace("::", ".").rpartition(".")[2].lower()


def _collection(node: Node, text: str) -> Any:
    """The input behind `sorted(names)`, `list(table.keys())` or `", ".join(names)`."""
    match node:
        case Op(".join", (Const(str(separator)), node)) if separator:
            items = text.split(separator)
        case _:
            items = read_literal(text)
    if not isinstance(items, list | tuple | set):
        return None
    while isinstance(node, Op) and node.name in _RESHAPES:
        node = node.args[0]
    match node:
        case Op(".keys", (Input(),)):
            return dict.fromkeys(items)
    return items if isinstance(node, Input) else None
