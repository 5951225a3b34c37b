"""Runs a reference implementation as the check of one of its records."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from types import ModuleType
from typing import Any

from errorkb.checks.errors import UnusableInputError
from errorkb.checks.evaluate import runner
from errorkb.checks.evaluate.interpreter import GUARD_ERRORS
from errorkb.checks.model import Check, ConditionRole, Variable
from errorkb.checks.results import Examples, Outcome
from errorkb.checks.runnable import Runnable
from errorkb.checks.written import written_check
from errorkb.identity import record_id
from errorkb.patterns import Template, parse

Warn = Callable[[str], object]


@dataclass(frozen=True)
class Error:
    """One of a routine's messages. The routine decides if it fires, and `guard` explains why."""

    message: str
    guard: str
    firing: Mapping[str, Any]
    branch: str = ""
    is_warning: bool = False
    # A bare assertion's record is named by its statement.
    has_message: bool = True

    @cached_property
    def template(self) -> Template:
        return parse(self.message)

    def gave(self, text: str) -> bool:
        return text.startswith(self.template.literals[0]) if self.has_message else not text


@dataclass(frozen=True)
class Routine:
    repo: str
    path: str
    language: str
    module: ModuleType
    call: Callable[[Mapping[str, Any], Warn], Any]
    inputs: tuple[Variable, ...]
    defaults: Mapping[str, Any]
    passing: Mapping[str, Any]
    errors: tuple[Error, ...]

    def record_id(self, error: Error) -> str:
        return record_id(self.repo, error.template.spell(self.language), self.path)

    def check(self, error: Error) -> Check:
        earlier = [
            (ConditionRole.EARLIER, f"not ({other.guard})")
            for other in self.errors[: self.errors.index(error)]
            if not other.is_warning and other.branch in ("", error.branch)
        ]
        branch = [(ConditionRole.BRANCH, error.branch)] if error.branch else []
        check = written_check(
            [*branch, *earlier, (ConditionRole.GUARD, error.guard)], error.template
        )
        return replace(check, declared={each.name: each for each in self.inputs})


class Reference(Runnable):
    kind = "reference"

    def __init__(self, routine: Routine, error: Error) -> None:
        super().__init__(routine.check(error))
        self._routine = routine
        self._error = error
        self.variables = {each.name: each for each in routine.inputs}
        self.examples = Examples(error.firing, routine.passing)

    @property
    def python(self) -> str:
        return inspect.getsource(self._routine.module)

    def _is_required(self, name: str) -> bool:
        return name not in self._routine.defaults

    def _run(self, inputs: Mapping[str, Any]) -> Outcome:
        inputs = {**self._routine.defaults, **inputs}
        if missing := [name for name in self.variables if name not in inputs]:
            raise UnusableInputError(f"missing input: {', '.join(missing)}", missing[0])
        warned: list[str] = []
        outcome = self._call(inputs, warned.append)
        if self._error.is_warning and warned:
            outcome = replace(outcome, fires=True, message=warned[0])
        return replace(outcome, steps=runner.steps(self.check, inputs))

    def _call(self, inputs: Mapping[str, Any], warn: Warn) -> Outcome:
        try:
            return Outcome(False, result=self._routine.call(inputs, warn))
        except (AssertionError, RuntimeError, *GUARD_ERRORS) as raised:
            given = next((each for each in self._routine.errors if each.gave(str(raised))), None)
            if given is None:
                required = {name: inputs[name] for name in inputs if self._is_required(name)}
                return Outcome(False, error=runner.describe_error(raised, required))
            sibling = None if given is self._error else self._routine.record_id(given)
            return Outcome(sibling is None, str(raised) or given.message, sibling_id=sibling)
