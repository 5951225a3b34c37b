"""A check: the conditions that lead to a message, and what is known of their inputs."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from errorkb.checks.evaluate.interpreter import NO_VALUE, Interpreter
from errorkb.checks.expression.infix import SPELLINGS
from errorkb.checks.expression.tree import (
    Const,
    Input,
    Node,
    Op,
    Scalar,
    input_names,
    joined,
    op,
    rewrite,
)
from errorkb.checks.expression.variants import JS
from errorkb.patterns import Hole, Template

# The input of a setting's `rules`.
SETTING_VALUE = Input("value")
_UNUSABLE_SPEC = re.compile(r"[{}]|\d{4}")
_CONVERSIONS: dict[str, Callable[[object], str]] = {"r": repr, "s": str, "a": ascii}
# Conversions that other languages add: Rust's `{:?}`, `%c` of a number, and Go's `%T`.
DEBUG, CHARACTER, TYPE_NAME = "?", "c", "T"


class ConditionRole(StrEnum):
    # The innermost test: the check's core.
    GUARD = "guard"
    # A branch around the site, or an earlier return not taken.
    BRANCH = "branch"
    # An earlier error that was not raised. Making this false only raises that error instead.
    EARLIER = "earlier"


class InputKind(StrEnum):
    """An input's type."""

    INT = "int"
    # An integer that is never negative.
    SIZE = "size"
    FLOAT = "float"
    NUMBER = "number"
    BOOL = "bool"
    STR = "str"
    # One character.
    CHAR = "char"
    LIST = "list"
    TUPLE = "tuple"
    SET = "set"
    DICT = "dict"
    ANY = "any"


NUMERIC = frozenset({InputKind.INT, InputKind.SIZE, InputKind.FLOAT, InputKind.NUMBER})
COLLECTIONS = frozenset({InputKind.LIST, InputKind.TUPLE, InputKind.SET, InputKind.DICT})
_PRINTED_ALIKE = frozenset({InputKind.INT, InputKind.SIZE, InputKind.CHAR})


class Channel(StrEnum):
    """How a user sets a value."""

    REQUEST = "request"
    PARAMETER = "parameter"
    SETTING = "setting"
    ENVIRONMENT = "environment"


@dataclass(frozen=True, slots=True)
class Setting:
    """What an input was traced to."""

    channel: Channel
    name: str
    # The class or function that takes it.
    owner: str = ""
    flag: str = ""
    # The flag whose JSON value holds it, where it has none of its own.
    within: str = ""
    doc: str = ""
    default: Scalar = None
    choices: tuple[Scalar, ...] = ()
    # Tests over SETTING_VALUE that are true of values refused elsewhere.
    rules: tuple[Node, ...] = ()
    # Whether other guards compare it with values that we do not have.
    checked_elsewhere: bool = False

    @property
    def needs_restart(self) -> bool:
        return self.channel in (Channel.SETTING, Channel.ENVIRONMENT)


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    # As declared in the source. `input_types` infers the rest from their use.
    kind: InputKind | None = None
    nullable: bool = False
    # It stands for code that we cannot evaluate.
    opaque: bool = False
    setting: Setting | None = None
    # JavaScript takes any value, so there the type only guides the examples.
    is_dynamic: bool = False


@dataclass(frozen=True, slots=True)
class Condition:
    role: ConditionRole
    test: Node


@dataclass(frozen=True, slots=True)
class Policy:
    """Written advice's corrections to the inputs, by an input's or a hole's name."""

    renames: Mapping[str, str] = field(default_factory=dict)
    forbidden: frozenset[str] | tuple[str, ...] = ()


NO_POLICY = Policy()


@dataclass(frozen=True)
class Check:
    language: str
    # In the order in which the program meets them.
    conditions: tuple[Condition, ...]
    template: Template
    # One for each of the template's holes.
    holes: tuple[Node, ...]
    # Only the inputs that have a declared type or setting, or are opaque.
    declared: Mapping[str, Variable] = field(default_factory=dict)
    # The parameters of the site's function that the guard reads.
    arguments: tuple[str, ...] = ()

    def tests(self, *roles: ConditionRole) -> list[Node]:
        return [condition.test for condition in self.conditions if condition.role in roles]

    @cached_property
    def guard(self) -> Node:
        return joined("and", self.tests(ConditionRole.GUARD))

    @cached_property
    def guard_inputs(self) -> list[str]:
        return input_names(self.guard)

    @cached_property
    def names(self) -> list[str]:
        """Every input: the guard's, then the message's, then those of the path."""
        return input_names(
            self.guard, *self.holes, *self.tests(ConditionRole.BRANCH, ConditionRole.EARLIER)
        )

    @property
    def partial(self) -> bool:
        return any(self.variable(name).opaque for name in self.guard_inputs)

    def variable(self, name: str) -> Variable:
        return self.declared.get(name) or Variable(name)

    def rewritten(self, replacement: Callable[[Node], Node | None]) -> "Check":
        return replace(
            self,
            conditions=tuple(
                Condition(each.role, rewrite(each.test, replacement)) for each in self.conditions
            ),
            holes=tuple(rewrite(hole, replacement) for hole in self.holes),
        )

    def message(self, interpreter: Interpreter) -> str:
        """A hole whose inputs are not given keeps its name in braces."""
        pairs = zip(self.template.holes, self.holes, strict=True)
        return self.template.render([self.fill(*pair, interpreter) for pair in pairs])

    def printed(self, hole: Hole, node: Node) -> Node:
        """A hole's value as the check's language prints it: `true` and `null`, not Python's."""
        is_plain = isinstance(node, Input) and self.variable(node.name).kind in _PRINTED_ALIKE
        if self.language not in SPELLINGS or hole.spec or is_plain:
            return node
        if self.language == "javascript":
            return Op("str", (node,), JS)
        return op("as_word", node, Const(SPELLINGS[self.language].null))

    def fill(self, hole: Hole, node: Node, interpreter: Interpreter) -> str:
        try:
            value = interpreter.value(self.printed(hole, node))
            interpreter.budget.weigh(value)
            if hole.conversion in _CONVERSIONS:
                value = _CONVERSIONS[hole.conversion](value)
            return format(value, usable_spec(hole))
        except NO_VALUE:
            return f"{{{hole.name}}}"


def usable_spec(hole: Hole) -> str:
    """The format spec, unless it is computed or would pad to thousands of characters."""
    return "" if _UNUSABLE_SPEC.search(hole.spec) else hole.spec
