"""One run of a check, with the value of each condition."""

from collections.abc import Iterator

from errorkb.checks.errors import UnusableInputError
from errorkb.checks.evaluate.interpreter import (
    GUARD_ERRORS,
    NO_VALUE,
    Interpreter,
    MissingInputError,
    Values,
)
from errorkb.checks.evaluate.values import brief
from errorkb.checks.expression.notation import is_chain, show
from errorkb.checks.expression.tree import COMPARISONS, Input, Node, Op, rewrite
from errorkb.checks.model import Check, ConditionRole
from errorkb.checks.results import Outcome, Step
from errorkb.text import shorten


def fires(check: Check, interpreter: Interpreter) -> bool:
    """Raises what the guard raises. Other conditions hold while their inputs are not given."""
    missing = None
    for condition in check.conditions:
        try:
            if not interpreter.truth(condition.test):
                return False
        except MissingInputError as error:
            if condition.role is ConditionRole.GUARD:
                missing = missing or error
    if missing:
        raise missing
    return True


def run(check: Check, inputs: Values) -> Outcome:
    interpreter = Interpreter(inputs)
    try:
        fired, error = fires(check, interpreter), None
    except MissingInputError as missing:
        raise UnusableInputError(f"missing input: {missing.name}", missing.name) from None
    except GUARD_ERRORS as raised:
        fired, error = False, describe_error(raised, inputs)
    trace = steps(check, inputs)
    return Outcome(
        fired,
        check.message(interpreter) if fired else None,
        error=error,
        steps=trace,
        assumed=tuple(
            step.condition
            for step in trace
            if step.holds is None
            and not step.depth
            and step.role is not ConditionRole.GUARD
            and not error
        ),
    )


def describe_error(error: Exception, inputs: Values) -> str:
    if isinstance(error, KeyError) and error.args:
        tables = (
            name
            for name, value in inputs.items()
            if isinstance(value, dict) and error.args[0] not in value
        )
        if lacking := " or ".join(tables):
            return shorten(f"KeyError: {lacking} lacks the key {error}", 300)
    return shorten(f"{type(error).__name__}: {error}", 300)


def steps(check: Check, inputs: Values) -> tuple[Step, ...]:
    tracer = _Tracer(check.language, Interpreter(inputs))
    return tuple(step for each in check.conditions for step in tracer.steps(each.test, each.role))


class _Tracer:
    def __init__(self, language: str, interpreter: Interpreter) -> None:
        self._language = language
        self._interpreter = interpreter

    def steps(self, test: Node, role: ConditionRole, depth: int = 0) -> Iterator[Step]:
        holds = self._interpreter.decide(test)
        values = "" if holds is None else self._with_values(test)
        yield Step(show(test, self._language), role, holds, values, depth)
        if holds is not None or role is ConditionRole.GUARD:
            for part in _parts(test):
                yield from self.steps(part, role, depth + 1)

    def _with_values(self, test: Node) -> str:
        core = test.args[0] if isinstance(test, Op) and test.name == "not" else test
        if not (is_chain(core) or (isinstance(core, Op) and core.name in COMPARISONS)):
            return ""

        def value(node: Node) -> Node | None:
            if node is test or node is core:
                return None
            if is_chain(core) and isinstance(node, Op) and node.name in COMPARISONS:
                return None
            return Input(brief(self._interpreter.value(node), self._language))

        try:
            return show(rewrite(test, value), self._language)
        except NO_VALUE:
            return ""


def _parts(test: Node) -> tuple[Node, ...]:
    match test:
        case Op("and" | "or", args) | Op("not", (Op("and" | "or", args),)):
            return args
    return ()
