"""Raising in the walked program, and saying which settings are to blame."""

import ast
import builtins
from typing import Any

from errorkb.preflight.model.logic import truth
from errorkb.preflight.model.objects import ClassValue, External, Thrown
from errorkb.preflight.model.outcome import Fault, FaultKind
from errorkb.preflight.model.state import CLEAN_EXIT, RaisedError, TakenTest, Walk
from errorkb.preflight.model.text import text_of
from errorkb.preflight.model.values import (
    ASSUMPTIONS,
    MARKS,
    NO_SOURCES,
    Sources,
    Value,
    bare,
    plain_or,
)
from errorkb.preflight.nearest import candidates, nearest_passing

_VALUE_ERRORS = frozenset({"JSONDecodeError", "ValidationError", "InvalidVersion"})


def lineage_of(cls: Value) -> tuple[str, ...]:
    classes = [cls, *cls.ancestors] if isinstance(cls, ClassValue) else [cls]
    names = [e.name.rpartition(".")[2] for e in classes if isinstance(e, ClassValue | External)]
    for name in list(names):
        builtin = ValueError if name in _VALUE_ERRORS else getattr(builtins, name, None)
        if isinstance(builtin, type):
            names += [each.__name__ for each in builtin.__mro__[:-1]]
    return tuple(names if "BaseException" in names else [*names, "Exception", "BaseException"])


def throw(walk: Walk, thrown: Thrown, sources: Sources = NO_SOURCES) -> None:
    """Raise at the current line. `sources` decided it, or else the innermost test did."""
    walk.fail(thrown, guard_fault(walk, thrown, sources))


def throw_builtin(walk: Walk, name: str, message: str, sources: Sources) -> None:
    """An error of Python's own, as from `int("x")`."""
    thrown = Thrown(lineage_of(External(name)), message)
    # With no setting behind it, it is more likely a gap in the walk than a fault.
    if sources or walk.catches(thrown):
        throw(walk, thrown, sources)


def end_program(walk: Walk, status: Value) -> None:
    """`sys.exit`. A failing one takes its message from what the program last complained of."""
    if not truth(status):
        raise RaisedError(CLEAN_EXIT, None)
    thrown = Thrown(CLEAN_EXIT.lineage, status)
    fault = guard_fault(walk, thrown, NO_SOURCES)
    if type(bare(status)) in (int, bool):
        complaint = walk.last_complaint
        fault.message = f"The program exits with status {text_of(status)}."
        if complaint and (not fault.sources or complaint.sources & fault.sources):
            complaint.passing = complaint.passing or fault.passing
            fault = complaint
    walk.fail(thrown, fault)


def guard_fault(walk: Walk, thrown: Thrown, sources: Sources, with_fixes: bool = True) -> Fault:
    frame = walk.frame
    own = [each for each in frame.tests if each.sources]
    callers = walk.callers[-2:]
    around = [each for caller in callers for each in caller.tests if each.sources]
    # `if not self.enabled: return` at the top of a function is as good as an `if` around the rest.
    tests = [*around, *filter(None, [frame.last_exit]), *own]
    deciding = sources or (tests[-1].sources if tests else NO_SOURCES)
    context = (frame.context & ASSUMPTIONS).union(*(each.sources for each in tests))
    fault = Fault(
        FaultKind.GUARD, text_of(thrown.message), walk.place, deciding, context, thrown.lineage[0]
    )
    if walk.handling and (cause := walk.handling.fault) and not own:
        fault.sources, fault.passing = cause.sources, cause.passing
        fault.context |= cause.context
        fault.is_certain = cause.is_certain
    elif with_fixes and walk.is_sure and not walk.trial and not sources:
        fault.passing = _passing_values(walk, tests)
    return fault


def _passing_values(walk: Walk, tests: list[TakenTest]) -> dict[str, list[Any]]:
    values = walk.outcome.defaults | walk.outcome.given
    settings = [name for test in tests[::-1] for name in sorted(test.sources - MARKS)]
    operands = [each for test in tests[-4:] for each in _operands(walk, test)]
    found = {}
    for name in list(dict.fromkeys(each for each in settings if each in values))[:6]:
        option = walk.outcome.options.get(name)
        choices = plain_or(option.attributes.get("choices")) if option else None
        passing = nearest_passing(
            values[name],
            candidates(values[name], operands, choices),
            lambda new, name=name: _escapes(walk, tests, (name, values[name], new)),  # type: ignore[misc]
        )
        if passing:
            found[name] = passing
    return found


def _operands(walk: Walk, test: TakenTest) -> list[Any]:
    """The plain values that a test compares."""
    simple = ast.Name | ast.Attribute | ast.Constant
    nodes = [each for each in ast.walk(test.node) if isinstance(each, simple)]
    return [plain_or(_tried(walk, each, test, ("", None, None))) for each in nodes[:30]]


def _escapes(walk: Walk, tests: list[TakenTest], trial: tuple[str, Any, Any]) -> bool:
    """Whether, with the trial's value, one of the tests leads away from the guard."""
    relevant = (each for each in tests if trial[0] in each.sources)
    return any(truth(_tried(walk, e.node, e, trial)) is (not e.result) for e in relevant)


def _tried(walk: Walk, node: ast.expr, test: TakenTest, trial: tuple[str, Any, Any]) -> Value:
    before = walk.region, walk.is_sure, walk.risks, walk.frame.context
    walk.trial = trial
    try:
        return walk.evaluate(node, test.variables)
    except RaisedError:
        return test.result
    finally:
        walk.trial = None
        walk.region, walk.is_sure, walk.risks, walk.frame.context = before
