"""The passing values nearest to a failing one, changing one input at a time."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from errorkb.checks.errors import UnusableInputError
from errorkb.checks.evaluate.interpreter import Budget, Interpreter, Values
from errorkb.checks.evaluate.values import conform
from errorkb.checks.explain.solver import Solver, mentions
from errorkb.checks.expression.tree import (
    ORDERINGS,
    REMAINDERS,
    Const,
    Node,
    Op,
    conjuncts,
    input_names,
    is_switch,
    joined,
    operations_in,
    walk,
)
from errorkb.checks.model import SETTING_VALUE, Check, ConditionRole, InputKind, Variable

_COMPARED_CHARACTERS = 100


@dataclass(frozen=True, slots=True)
class PassingValue:
    value: Any
    # "at most" or "at least" where the value is the edge of a passing range.
    bound: str = ""


class Neighbours:
    """Finds one input's passing values. `readings` are the inputs, then their rounding's limits."""

    def __init__(
        self, check: Check, variable: Variable, readings: Sequence[Values], budget: Budget
    ) -> None:
        self._variable = variable
        self._readings = readings
        self._budget = budget
        self._current = readings[0][variable.name]
        earlier = (
            each for each in check.tests(ConditionRole.EARLIER) if mentions(each, variable.name)
        )
        self._earlier = joined("and", earlier)
        self._site = joined(
            "and", (each for each in weighed(check) if mentions(each, variable.name))
        )
        self._operations = {each.name for each in operations_in(self._site)}

    def fixes(self) -> list[PassingValue]:
        if isinstance(self._current, str):
            return [PassingValue(value) for value in self._spellings()]
        if isinstance(self._current, bool) or not isinstance(self._current, int | float):
            return []
        if isinstance(self._current, float) and not math.isfinite(self._current):
            return []
        passing = [value for value in self._numbers() if self._passes(value)]
        below = max((value for value in passing if value < self._current), default=None)
        above = min((value for value in passing if value > self._current), default=None)
        fixes = [self._bounded(value) for value in (below, above) if value is not None]
        return sorted(fixes, key=lambda fix: abs(fix.value - self._current))

    def _boundaries(self, test: Node) -> list[Any]:
        solvers = (Solver(self._variable.name, self._interpreter(each)) for each in self._readings)
        return [value for solver in solvers for value in solver.boundaries(test)]

    def _spellings(self) -> list[str]:
        tests = (
            each for each in operations_in(self._site) if _names_choices(each, self._variable.name)
        )
        found = self._boundaries(joined("or", tests))
        texts = dict.fromkeys(each for each in found if isinstance(each, str) and each)
        typed = self._current[:_COMPARED_CHARACTERS].lower()

        def unlikeness(text: str) -> float:
            return -SequenceMatcher(None, typed, text[:_COMPARED_CHARACTERS].lower()).ratio()

        return sorted(filter(self._passes, texts), key=unlikeness)

    def _numbers(self) -> list[Any]:
        setting = self._variable.setting
        if setting and setting.choices:
            return [each for each in setting.choices if type(each) in (int, float)]
        edges = [each for each in self._boundaries(self._site) if type(each) in (int, float)]
        values = [each for each in edges + self._allowed_near(edges) if type(each) in (int, float)]
        written = {each.value for each in walk(self._site) if isinstance(each, Const)}
        if isinstance(self._current, float) or self._variable.kind is InputKind.FLOAT:
            values = self._floats(values)
        else:
            whole = [each for each in values if isinstance(each, int) or each in written]
            values = sorted(whole, key=lambda each: isinstance(each, float)) + self._powers_of_two()
        # Solving `prompt + max_tokens <= limit` can give max_tokens = -900.
        has_sign = self._current < 0
        is_remainder = self._operations & REMAINDERS
        return [
            each
            for each in dict.fromkeys(values)
            if each > 0 or (each in written and not is_remainder and (has_sign or each == 0))
        ]

    def _allowed_near(self, values: list[Any]) -> list[Any]:
        """Where 40 passes here but the setting must be a multiple of 16, this adds 32 and 48."""
        rules = self._variable.setting.rules if self._variable.setting else ()
        name = SETTING_VALUE.name
        solvers = [Solver(name, self._interpreter({name: value})) for value in set(values)]
        return [each for rule in rules for solver in solvers for each in solver.boundaries(rule)]

    def _floats(self, values: list[Any]) -> list[float]:
        """For `x > 0` there is no nearest float, so the setting's default is offered too."""
        edges = [float(f"{value:.6g}") for value in values if abs(value) < 1e15]
        setting = self._variable.setting
        if setting and isinstance(setting.default, float):
            edges.append(setting.default)
        return edges

    def _powers_of_two(self) -> list[int]:
        if self._operations.isdisjoint(("&", "is_power_of_two")):
            return []
        bits = self._current.bit_length()
        return [2 ** max(bits - 1, 0), 2**bits]

    def _bounded(self, value: Any) -> PassingValue:
        step = 1 if isinstance(value, int) else max(abs(value), 1) * 1e-4
        step = step if value > self._current else -step
        is_edge = self._passes(value + step) and not self._passes(value - step)
        if is_edge and self._operations & ORDERINGS and not self._operations & REMAINDERS:
            return PassingValue(value, "at least" if step > 0 else "at most")
        return PassingValue(value)

    def _passes(self, value: Any) -> bool:
        with suppress(UnusableInputError):
            change = {self._variable.name: conform(self._variable, value)}
            interpreters = [self._interpreter({**each, **change}) for each in self._readings]
            return self._is_allowed(value) and all(
                each.decide(self._site) is False and each.decide(self._earlier) is not False
                for each in interpreters
            )
        return False

    def _is_allowed(self, value: Any) -> bool:
        setting = self._variable.setting
        if setting is None:
            return True
        interpreter = self._interpreter({SETTING_VALUE.name: value})
        is_refused = any(interpreter.decide(rule) for rule in setting.rules)
        return not is_refused and (not setting.choices or value in setting.choices)

    def _interpreter(self, inputs: Values) -> Interpreter:
        return Interpreter(inputs, self._budget)


def weighed(check: Check) -> list[Node]:
    """The tests that a fix must make false: those that compare values."""
    guards = [each for each in conjuncts(check.guard) if not is_switch(each)]
    # Around `heads % size`, `heads >= size` only says which of them must divide the other.
    divides = any(each.name in REMAINDERS for each in operations_in(*guards))
    names = set() if divides else set(input_names(*guards))
    # `length > derived` around the guard is a limit too; `method == "x"` only picks a path.
    around = (each for each in check.tests(ConditionRole.BRANCH) if _is_limit(each))
    tests = [*(each for each in around if names.intersection(input_names(each))), *guards]
    # In `most > 0 and pixels > most`, 0 turns the limit off. It does not meet it.
    limited = set(input_names(*filter(_is_limit, tests)))
    return [each for each in tests if _is_limit(each) or not limited.issuperset(input_names(each))]


def _is_limit(test: Node) -> bool:
    """An ordering between two inputs, not `size > 1`, which may only ask if a feature is in use."""
    return any(each.name in ORDERINGS and input_names(each)[1:] for each in operations_in(test))


def _names_choices(test: Op, name: str) -> bool:
    """`mode in MODES` says what to write; `"." in path` does not."""
    if test.name in ("in", "not in"):
        return not mentions(test.args[1], name)
    return test.name in ("==", "!=")
