"""What a language's statements do: which of them branch, leave, assert or declare."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeVar

from tree_sitter import Node

from errorkb.scanner.guards.assembly import Turn
from errorkb.scanner.languages.common.conventions import words
from errorkb.scanner.languages.common.expressions import ErrorReport
from errorkb.scanner.languages.common.syntax import Syntax
from errorkb.scanner.languages.common.tree import children, field, kinds, last_name
from errorkb.scanner.languages.guards.nodes import assigned_in, line_of, quoted, text
from errorkb.scanner.site import SiteKind

Asked = TypeVar("Asked", bound=Node | None)
Answer = TypeVar("Answer")

_TESTS = kinds("== != === !== < <= > >= && || instanceof")
# These go on the words of a function's name: "check argument", "throw if", "assert false".
_ASSERTS = re.compile(r"(?:assert|check|ensure|require|verify|invariant|validate)\b|.* unless$")
_REFUSES = re.compile(r"(?:throw|fail|reject|panic|error)\b.* if$|(?:assert|check|is) false$")
_IS_CONDITIONAL = re.compile(r"(?:require|validate)\b|.* (?:if|unless)\b")


@dataclass(frozen=True, slots=True)
class BranchTest:
    """`subject` alone, or compared with each of `others` and true if any comparison is."""

    subject: Node
    # An operator, or the name of a test that the language's translator knows: "matches".
    comparison: str = ""
    others: tuple[Node, ...] = ()
    is_negated: bool = False


class SwitchArm(NamedTuple):
    node: Node
    # None for `default`.
    test: BranchTest | None
    falls_through: bool = False
    # Whether a value could pass this arm's test and a later arm's too.
    may_overlap: bool = False


class FailureTest(NamedTuple):
    """A test that only asks whether a call failed, such as Go's `err != nil`."""

    # "os.Open(path) fails"
    clause: str
    # The test's value when the call has failed.
    fails_if: bool


@dataclass(frozen=True, slots=True)
class Declaration:
    name: str
    type_name: str
    # The byte after it.
    end: int
    # What the name can be replaced with, so long as it is not assigned again.
    value: Node | None = None
    # The expression that gives it its value, perhaps among others: `n, err := parse(text)`.
    source: Node | None = None
    is_parameter: bool = False


class Invocation(NamedTuple):
    # As written, "Math.min", and its last part, "min".
    callee: str
    name: str
    receiver: Node | None
    arguments: list[Node]


def _remembered(
    method: Callable[["GuardDialect", Asked], Answer],
) -> Callable[["GuardDialect", Asked], Answer]:
    """Every site of a function asks about the same statements, so the answers are kept.

    `functools.cache` would keep the file's tree alive, and a scan's workers rarely collect cycles.
    """

    def remembering(dialect: "GuardDialect", node: Asked) -> Answer:
        key = (method.__name__, node)
        if key not in dialect.answers:
            dialect.answers[key] = method(dialect, node)
        answer: Answer = dialect.answers[key]
        return answer

    return remembering


class GuardDialect:
    """One for each file, since it remembers what it has read of that file."""

    # The language as a stored check names it.
    language: ClassVar[str]
    switches: ClassVar[frozenset[str]] = kinds("switch_statement")
    jumps: ClassVar[frozenset[str]] = kinds(
        "return_statement break_statement continue_statement goto_statement"
    )
    # How a `switch` compares its subject with a label.
    equality: ClassVar[str] = "=="
    # Calls that end the program or always raise.
    never_returning: ClassVar[re.Pattern[str]]
    # See `assigned_in`.
    borrow: ClassVar[bytes] = b""
    # Methods that use their arguments only after their receiver has failed, and how it did.
    fallbacks: ClassVar[dict[str, str]] = {}

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.answers: dict[tuple[str, Node | None], Any] = {}

    @_remembered
    def statements(self, block: Node) -> list[Node]:
        return children(block)

    @_remembered
    def assigned(self, statement: Node) -> frozenset[str]:
        declared = (each.name for each in self.declarations(statement))
        return assigned_in(statement.text or b"", self.borrow).union(declared)

    @_remembered
    def declarations(self, statement: Node) -> list[Declaration]:
        return list(self.declared_by(statement))

    @_remembered
    def members(self, container: Node) -> dict[str, Declaration]:
        """What a file, a class or a function declares, by name."""
        return {each.name: each for each in self.declared_in(container)}

    @_remembered
    def arms_of(self, switch: Node) -> list[SwitchArm]:
        return self.arms(switch)

    @_remembered
    def assertion_in(self, node: Node) -> BranchTest | None:
        return self.asserted(node)

    def declared_by(self, statement: Node) -> Iterator[Declaration]:
        """The locals that a statement declares, or that a loop or handler gives its body."""
        raise NotImplementedError

    def declared_in(self, container: Node) -> Iterator[Declaration]:
        """Parameters, fields and constants. Of these, only a constant has a `value`."""
        raise NotImplementedError

    def is_public(self, function: Node) -> bool:
        """Whether code outside the library can call the function."""
        return False

    @_remembered
    def invocation(self, node: Node | None) -> Invocation | None:
        if node is None or node.type not in self.syntax.calls:
            return None
        receiver, target = self.syntax.callee(node)
        callee = text(target)
        if receiver and target and receiver.start_byte < target.start_byte:
            callee = f"{text(receiver)}.{callee}"
        return Invocation(callee, last_name(callee), receiver, self.syntax.arguments(node))

    def bare(self, statement: Node) -> Node:
        """A statement's own expression, or the body of an `else`."""
        while statement.type in ("expression_statement", "else_clause") and children(statement):
            statement = children(statement)[0]
        return statement

    def condition(self, statement: Node) -> BranchTest | None:
        return BranchTest(test) if (test := field(statement, "condition")) else None

    @_remembered
    def exit_of(self, statement: Node | None) -> Turn | None:
        """How a statement leaves its block, if it always does."""
        if statement is None:
            return None
        node = self.bare(statement)
        if node.type in self.syntax.blocks or node.type in self.syntax.cases:
            return self.exit_of(next(reversed(self.statements(node)), None))
        if node.type in self.jumps:
            return Turn.NOT_RAISED if self.returns_error(node) else Turn.NOT_RETURNED
        if node.type in self.syntax.ifs:
            exits = {self.exit_of(field(node, arm)) for arm in ("consequence", "alternative")}
            return None if None in exits else Turn.NOT_RETURNED if len(exits) > 1 else exits.pop()
        return Turn.NOT_RAISED if node.type in self.syntax.throws or self._aborts(node) else None

    def _aborts(self, node: Node) -> bool:
        call, asserted = self.invocation(node), self.assertion_in(node)
        if asserted:
            return asserted == BranchTest(asserted.subject) and text(asserted.subject) == "false"
        return bool(call and self.never_returning.fullmatch(call.callee))

    def returns_error(self, jump: Node) -> bool:
        return False

    def ends_in_error(self, body: Node | None) -> bool:
        return self.exit_of(body) is Turn.NOT_RAISED

    def asserted(self, node: Node) -> BranchTest | None:
        """What must hold for the program to get past an assertion. Here it is known by name."""
        call = self.invocation(node)
        if not (call and call.arguments and _is_test(call.arguments[0])):
            return None
        name = words(call.name)
        if _REFUSES.match(name):
            return BranchTest(call.arguments[0], is_negated=True)
        is_plain = _ASSERTS.match(name) and not {"not", "null", "if"} & set(name.split())
        return BranchTest(call.arguments[0]) if is_plain else None

    def site_assertion(self, report: ErrorReport) -> BranchTest | None:
        return self.asserted(report.node)

    def hides_condition(self, report: ErrorReport) -> bool:
        """Whether the site is a call that decides for itself whether to report anything."""
        call = self.invocation(report.node)
        return report.kind is SiteKind.ASSERT or bool(
            call and _IS_CONDITIONAL.match(words(call.name))
        )

    def arms(self, switch: Node) -> list[SwitchArm]:
        """As in C: labels, and an arm that does not leave runs on into the next."""
        subject = field(switch, "condition", "value")
        return [
            SwitchArm(
                arm,
                BranchTest(subject, self.equality, labels) if subject and labels else None,
                self.falls_through(arm),
            )
            for arm in children(field(switch, "body"))
            if arm.type in self.syntax.cases
            for labels in [self.labels(arm)]
        ]

    def labels(self, arm: Node) -> tuple[Node, ...]:
        return (label,) if (label := field(arm, "value")) else ()

    def falls_through(self, arm: Node) -> bool:
        return self.exit_of(arm) is None

    def failure_test(self, test: BranchTest, run: Sequence[Node]) -> FailureTest | None:
        """`run` holds the statements that have run before the test."""
        return None

    def failed_receiver(self, node: Node) -> str:
        """What has failed if the arguments of `a.ok_or(b)` or `a.orElseThrow(b)` are used."""
        call = self.invocation(node) if self.fallbacks else None
        if call and call.receiver and call.name in self.fallbacks:
            return f"{quoted(call.receiver)} {self.fallbacks[call.name]}"
        return ""

    def caught_by(self, attempt: Node, handler: Node) -> str:
        """What has failed when a `catch` clause runs."""
        statements = children(field(attempt, "body"))
        tried = f"the try block at line {line_of(attempt)}"
        if len(statements) == 1 and not field(attempt, "resources"):
            tried = quoted(call) if (call := self._only_call(statements[0])) else tried
        return f"{tried} throws {self.caught_classes(handler)}".rstrip()

    def caught_classes(self, handler: Node) -> str:
        return ""

    def _only_call(self, node: Node) -> Node | None:
        """The call in `f(x);`, `y = f(x);` or `return f(x);`."""
        while node.type not in self.syntax.calls | self.syntax.constructions:
            if field(node, "body", "consequence", "operator") and "assign" not in node.type:
                return None
            if not (inner := children(node)):
                return None
            node = inner[-1]
        return node


def _is_test(node: Node) -> bool:
    operator = field(node, "operator")
    return bool(operator and operator.type in _TESTS) or (node.text or b"").startswith(b"!")
