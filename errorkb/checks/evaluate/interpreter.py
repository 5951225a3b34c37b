"""Runs a tree.

Trees come from scanned source, imports and editors, so none is ever given to `eval`. A sandbox
library would not do either: we need a budget, C's arithmetic, and an answer from half the inputs.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from errorkb.checks.errors import BudgetError
from errorkb.checks.expression.operations import OPERATIONS, limit_bits, limit_length
from errorkb.checks.expression.tree import Const, Input, Item, Node, Op
from errorkb.checks.expression.variants import HELPERS, expand

MAX_STEPS = 300_000
# What a guard itself can raise. These are outcomes, as they are in the scanned program.
GUARD_ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_CONSTANT_TIME = frozenset({"index", "len", "is", "is not", "not", "bool", "isinstance"})

Values = Mapping[str, Any]


class MissingInputError(Exception):
    def __init__(self, name: str) -> None:
        self.name = name


NO_VALUE = (MissingInputError, *GUARD_ERRORS)


class Budget:
    """The steps left. A search shares one among all its runs."""

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self._limit = self._left = steps

    def spend(self, steps: int = 1) -> None:
        self._left -= steps
        if self._left < 0:
            raise BudgetError(f"the check needs more than {self._limit:,} steps")

    def weigh(self, value: object) -> None:
        """Spend steps in proportion to a value's size, counting a shared part each time."""
        if isinstance(value, int):
            limit_bits(value.bit_length())
        elif isinstance(value, str):
            limit_length(len(value))
            self.spend(len(value) // 8)
        elif value is not None and not isinstance(value, float) and isinstance(value, Collection):
            self.spend(len(value))
            for item in value.items() if isinstance(value, dict) else value:
                self.weigh(item)


class Interpreter:
    def __init__(self, inputs: Values, budget: Budget | None = None) -> None:
        self.inputs = inputs
        self.budget = budget or Budget()
        self._items: dict[str, Any] = {}

    def value(self, node: Node) -> Any:
        self.budget.spend()
        if isinstance(node, Const):
            return node.value
        if isinstance(node, Input):
            if node.name not in self.inputs:
                raise MissingInputError(node.name)
            return self.inputs[node.name]
        if isinstance(node, Item):
            return self._items[node.name]
        return self._operate(node)

    def truth(self, test: Node) -> bool:
        """Like `value`, but `a and b` is false if `b` is false, even when `a` is not given."""
        if not isinstance(test, Op) or test.name not in ("and", "or", "not") or test.variant:
            return bool(self.value(test))
        if test.name == "not":
            return not self.truth(test.args[0])
        decisive = test.name == "or"
        missing = None
        for arg in test.args:
            try:
                if self.truth(arg) is decisive:
                    return decisive
            except MissingInputError as error:
                missing = missing or error
            except GUARD_ERRORS:
                # The missing operand might have kept this one from running.
                if missing is None:
                    raise
        if missing:
            raise missing
        return not decisive

    def decide(self, test: Node) -> bool | None:
        """The truth, or None where the inputs do not give one."""
        try:
            return self.truth(test)
        except NO_VALUE:
            return None

    def _operate(self, node: Op) -> Any:
        if node.variant:
            return self.value(expand(node))
        compute = OPERATIONS[node.name].compute if node.name in OPERATIONS else HELPERS[node.name]
        if compute is None:
            return self._control(node)
        match node:
            case Op("any" | "all", (Op("generate") as comprehension,)):
                return compute(self._elements(comprehension))
        operands = [self.value(arg) for arg in node.args]
        if node.name in _CONSTANT_TIME:
            return compute(*operands)
        for operand in operands:
            self.budget.weigh(operand)
        result = compute(*operands)
        self.budget.weigh(result)
        return result

    def _control(self, node: Op) -> Any:
        if node.name == "if":
            test, then, otherwise = node.args
            return self.value(then if self.truth(test) else otherwise)
        if node.name in ("and", "or"):
            for arg in node.args:
                result = self.value(arg)
                if bool(result) is (node.name == "or"):
                    break
            return result
        elements = list(self._elements(node))
        self.budget.weigh(elements)
        return elements

    def _elements(self, comprehension: Op) -> Iterator[Any]:
        element, target, iterable, condition = comprehension.args
        inner = Interpreter(self.inputs, self.budget)
        inner._items = dict(self._items)
        for item in self.value(iterable):
            inner._assign(target, item)
            if inner.value(condition):
                yield inner.value(element)

    def _assign(self, target: Node, item: Any) -> None:
        self.budget.spend()
        if isinstance(target, Item):
            self._items[target.name] = item
        elif isinstance(target, Op):
            for part, value in zip(target.args, item, strict=True):
                self._assign(part, value)
