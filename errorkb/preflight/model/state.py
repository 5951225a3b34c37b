"""The state of one walk: how sure it is of being here, and what happens to a failure."""

import ast
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from errorkb.preflight.model.objects import (
    FunctionValue,
    Keywords,
    ModuleValue,
    SourceLine,
    Thrown,
    Variables,
)
from errorkb.preflight.model.outcome import Fault, WalkInput, WalkOutcome
from errorkb.preflight.model.values import (
    ABSENT,
    MARKS,
    NO_SOURCES,
    DictValue,
    Perhaps,
    Sources,
    Value,
    held,
    joined,
)
from errorkb.preflight.program import ProgramSource
from errorkb.preflight.stand_ins import StandIns

# Steps alone decide for real programs. This stops source that makes each step slow.
_MOST_SECONDS = 10


class Exit(IntEnum):
    """How a block ends early, the shortest jump first."""

    CONTINUE = 1
    BREAK = 2
    RETURN = 3


class OutOfStepsError(Exception):
    pass


class RaisedError(Exception):
    """The walked program raises. Without a fault, it ends in a way that is no known failure."""

    def __init__(self, thrown: Thrown, fault: Fault | None) -> None:
        self.thrown = thrown
        self.fault = fault


class TakenTest(NamedTuple):
    node: ast.expr
    variables: Variables
    result: bool
    sources: Sources


@dataclass(slots=True)
class CallState:
    variables: Variables
    function: FunctionValue | None = None
    # The sources of every test that led here, including those of `passed_exits`.
    context: Sources = NO_SOURCES
    # The sources of the early exits that were not taken, and the test of the last one.
    passed_exits: Sources = NO_SOURCES
    last_exit: TakenTest | None = None
    tests: list[TakenTest] = field(default_factory=list)
    result: Value = ABSENT
    yielded: list[Value] | None = None
    # The exits that an unknown branch may have taken already.
    pending: frozenset[Exit] = frozenset()
    forks: int = 0
    line: int = 0


class Walk(ABC):
    def __init__(self, source: ProgramSource, stand_ins: StandIns, given: WalkInput) -> None:
        self.source = source
        self.stand_ins = stand_ins
        self.input = given
        self.outcome = WalkOutcome(variables_given=set(given.environment))
        self.modules: dict[str, ModuleValue] = {}
        # One of each for the whole walk, such as `sys.argv`.
        self.singletons: dict[object, Value] = {}
        self.frame = CallState(ModuleValue("", "").variables)
        self.callers: list[CallState] = []
        # Each unknown branch is a region, numbered in order; 0 is the way that is sure. A write
        # to something from an earlier region may not happen, so the old value stays possible.
        self.region = 0
        self.is_sure = True
        # The exception classes that each `try` around this point catches.
        self.catchers: list[frozenset[str]] = []
        # Counts the steps that might have raised in a real launch.
        self.risks = 0
        self.handling: RaisedError | None = None
        self.last_complaint: Fault | None = None
        # While a guard is tried again: a setting, the value that it has, and the one to try.
        self.trial: tuple[str, Any, Any] | None = None
        self._may_have_ended = False
        self._regions = 0
        self.last_step = given.most_steps
        self._deadline = time.process_time() + _MOST_SECONDS

    @abstractmethod
    def evaluate(self, node: ast.expr, variables: Variables) -> Value: ...

    @abstractmethod
    def execute(self, block: Sequence[ast.stmt], variables: Variables) -> Exit | None: ...

    @abstractmethod
    def call(self, function: Value, args: Sequence[Value], keywords: Keywords) -> Value: ...

    @abstractmethod
    def attribute(self, owner: Value, name: str) -> Value:
        """ABSENT if it surely has none."""

    @abstractmethod
    def module(self, name: str) -> Value: ...

    @property
    def place(self) -> SourceLine:
        return SourceLine(self.frame.variables.module.path, self.frame.line)

    def step(self, count: int = 1) -> None:
        self.outcome.steps += count
        if self.outcome.steps > self.last_step or (
            not self.outcome.steps % 64 and time.process_time() > self._deadline
        ):
            raise OutOfStepsError

    def lose_certainty(self) -> None:
        self._regions += 1
        self.region, self.is_sure = self._regions, False

    def apart(self, module: ModuleValue, work: Callable[[], Value]) -> Value:
        """Do a module's own work, which does not depend on who first needs it."""
        outer = self.frame, self.callers, self.catchers, self.region, self.is_sure, self.risks
        trial, self.trial = self.trial, None
        self.frame, self.callers, self.catchers, self.region = (
            CallState(module.variables),
            [],
            [],
            0,
        )
        try:
            return work()
        finally:
            self.frame, self.callers, self.catchers, self.region, self.is_sure, self.risks = outer
            self.trial = trial

    def store(self, owner: Any, key: Any, value: Value, *, surely: bool = True) -> None:
        """Set a variable, attribute or entry."""
        slots = owner if type(owner) is DictValue else owner.attributes
        if surely and owner.region >= self.region:
            slots[key] = value
            return
        old = slots.get(key, ABSENT)
        new = joined(held(old), value)
        slots[key] = Perhaps(new) if old is ABSENT or type(old) is Perhaps else new

    def fork(self, arms: Iterable[Callable[[], Any]]) -> list[Any]:
        """Follow each arm of an unknown branch. Gives the results of those that do not raise."""
        outer = self.region, self.is_sure
        results, raised = [], []
        for arm in arms:
            self.lose_certainty()
            try:
                results.append(arm())
            except RaisedError as error:
                raised.append(error)
            finally:
                self.region, self.is_sure = outer
        if raised and not results:
            self._raise_either(raised)
        else:
            for each in raised:
                self.leave_unjudged(each)
        return results

    def _raise_either(self, raised: list[RaisedError]) -> None:
        first = raised[0]
        if first.fault and all(e.fault and e.fault.place == first.fault.place for e in raised):
            self.fail(first.thrown, first.fault)
            return
        for each in raised:
            self.leave_unjudged(each)
        if not self.is_sure or self.catches(first.thrown):
            raise RaisedError(first.thrown, None)

    def leave_unjudged(self, error: RaisedError) -> None:
        self.risks += 1
        if error.fault and error.fault.place:
            self.outcome.unjudged[error.fault.place] = error.fault.sources
        self._may_have_ended |= error.thrown is CLEAN_EXIT

    def catches(self, thrown: Thrown) -> bool:
        return any(not names.isdisjoint(thrown.lineage) for names in self.catchers)

    def fail(self, thrown: Thrown, fault: Fault) -> None:
        """Raise in the walked program. A failure that ends it is noted, and the walk goes on."""
        if not self.is_sure or self.trial or self.catches(thrown):
            raise RaisedError(thrown, fault)
        # One that no setting is behind is more likely a gap in the walk than a fault.
        if (fault.sources | fault.context) - MARKS:
            self.note(fault)

    def note(self, fault: Fault) -> None:
        fault.is_certain &= self.is_sure and not self._may_have_ended
        self.outcome.faults.append(fault)


CLEAN_EXIT = Thrown(("SystemExit", "BaseException"))
