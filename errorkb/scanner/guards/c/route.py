"""The way from the top of a C function to one site: the tests passed and the statements run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from tree_sitter import Node

from errorkb.scanner.guards.assembly import Passage, Turn

_MOST_STATEMENTS = 80
_SCOPES = frozenset({"function_definition", "lambda_expression", "translation_unit"})
_LOOPS = frozenset({"for_statement", "for_range_loop", "while_statement", "do_statement"})
_RETURNS = frozenset(
    {"return_statement", "break_statement", "continue_statement", "goto_statement"}
)
_COMPARING_MACRO = re.compile(r"\w*(?:CHECK|ASSERT|ENFORCE)_(EQ|NE|LT|LE|GT|GE)(?:_\w+)?")
_COMPARISONS = {"EQ": "==", "NE": "!=", "LT": "<", "LE": "<=", "GT": ">", "GE": ">="}
_ASSERTING_MACRO = re.compile(
    r"(?:STD_)?TORCH_(?:CHECK|INTERNAL_ASSERT)|I?CHECK|assert|RuntimeCheck"
)
_NEVER_RETURNS = re.compile(r"(?:std::)?(?:abort|exit|terminate)|AT_ERROR")
_NAME = rb"(?<![\w.>])([A-Za-z_]\w{0,80}+(?:(?:\.|->)\w{1,80}+){0,6})"
_WRITES = re.compile(
    _NAME + rb"(?:\[[^\]]{0,80}\])?\s{0,8}(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)"
    rb"|(?:\+\+|--|[(,]\s{0,40}&)" + _NAME
    + rb"|" + _NAME + rb"\.(?:push_back|emplace_back|pop_back|resize|clear|insert|erase)\("
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Test:
    """`subject` alone, or compared with each of `others` and true if any comparison is."""

    subject: Node
    comparison: str = ""
    others: tuple[Node, ...] = ()


def text(node: Node | None) -> str:
    return " ".join((node.text or b"").decode(errors="replace").split()) if node else ""


def parts(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"] if node else []


def assigned_in(statement: Node) -> frozenset[str]:
    return _assigned(statement.text or b"")


@lru_cache(maxsize=512)
def _assigned(source: bytes) -> frozenset[str]:
    """By pattern, as macros hide much from the grammar. `f(&x)` counts as assigning x."""
    return frozenset(b"".join(found).decode() for found in _WRITES.findall(source))


class CRoute:
    def __init__(self, site: Node, condition: Node | None) -> None:
        self.site = site
        self.passages: list[Passage[Test]] = []
        # Each statement that has run, with the byte at which its assignments took effect.
        self.statements: list[tuple[int, Node]] = []
        ancestors = [site]
        while ancestors[-1].type not in _SCOPES and (parent := ancestors[-1].parent):
            ancestors.append(parent)
        self.scope = ancestors[-1]
        for parent, child in zip(ancestors[::-1], ancestors[-2::-1], strict=False):
            self._descend(parent, child)
        test = _comparing_macro(site) or (condition and Test(condition))
        if test and (test.others or text(test.subject) not in ("false", "0")):
            self.passages.append(Passage(Turn.ASSERTED, test))

    def _descend(self, parent: Node, child: Node) -> None:
        condition = parent.child_by_field_name("condition")
        if parent.type == "if_statement" and condition and child != condition:
            body = parent.child_by_field_name("consequence")
            skipping = Turn.SKIPPED_ERROR if _exit(body) is Turn.NOT_RAISED else Turn.SKIPPED
            self.passages.append(
                Passage(Turn.ENTERED if child == body else skipping, Test(condition))
            )
        elif parent.type in _LOOPS:
            # An earlier turn of the loop may have run any assignment in it.
            self.statements.append((parent.start_byte, parent))
        elif parent.type == "try_statement" and child.type == "catch_clause":
            self.passages.append(Passage(Turn.CAUGHT))
            self.statements += [(each.end_byte, each) for each in parts(parent)[:1]]
        elif parent.type == "labeled_statement":
            self._jump_to(parent)
        elif child.type == "case_statement":
            self._enter_case(parent, child)
        elif parent.type in ("compound_statement", "case_statement"):
            for statement in _preceding(child)[::-1]:
                self.statements.append((statement.end_byte, statement))
                self.passages += _exits(statement)
                if statement.type == "labeled_statement":
                    self._jump_to(statement)

    def _jump_to(self, label: Node) -> None:
        """Any `goto` may lead here, so what came before says nothing."""
        self.passages = [Passage(Turn.NOT_LEFT, line=label.start_point.row + 1)]

    def _enter_case(self, body: Node, case: Node) -> None:
        subject = body.parent and body.parent.child_by_field_name("condition")
        if subject is None:
            return
        cases = [each for each in parts(body) if each.type == "case_statement"]
        reaching = [case]
        for earlier in reversed(cases[: cases.index(case)]):
            if _exit(earlier):
                break
            reaching.append(earlier)
            self.statements.append((earlier.end_byte, earlier))
        is_default = not all(each.child_by_field_name("value") for each in reaching)
        named = [each for each in cases if each not in reaching] if is_default else reaching[::-1]
        labels = tuple(label for each in named if (label := each.child_by_field_name("value")))
        if labels:
            turn = Turn.SKIPPED if is_default else Turn.ENTERED
            self.passages.append(Passage(turn, Test(subject, "==", labels)))


def _preceding(statement: Node) -> list[Node]:
    found: list[Node] = []
    while len(found) < _MOST_STATEMENTS and (previous := statement.prev_named_sibling):
        statement = previous
        found += [statement] if statement.type != "comment" else []
    return found


def _exit(statement: Node | None) -> Turn | None:
    """How a statement that always leaves its block does so."""
    if statement is None:
        return None
    if statement.type in ("compound_statement", "case_statement", "else_clause"):
        inner = parts(statement)
        return _exit(inner[-1]) if inner else None
    if statement.type in _RETURNS:
        return Turn.NOT_RETURNED
    name, arguments = _call(statement)
    always_fails = _ASSERTING_MACRO.fullmatch(name) and arguments and text(arguments[0]) == "false"
    if statement.type == "throw_statement" or always_fails or _NEVER_RETURNS.fullmatch(name):
        return Turn.NOT_RAISED
    return None


def _exits(statement: Node) -> Iterator[Passage[Test]]:
    name, arguments = _call(statement)
    if arguments and _ASSERTING_MACRO.fullmatch(name):
        yield Passage(Turn.NOT_RAISED, Test(arguments[0], "!"))
    rest: Node | None = statement
    while rest and rest.type == "if_statement":
        condition = rest.child_by_field_name("condition")
        turn = _exit(rest.child_by_field_name("consequence"))
        if condition is None or turn is None:
            break
        yield Passage(turn, Test(condition))
        rest = next(iter(parts(rest.child_by_field_name("alternative"))), None)
    if rest and rest.type.endswith(("_statement", "_loop")) and _may_return(rest):
        yield Passage(Turn.NOT_LEFT, line=rest.start_point.row + 1)


def _may_return(statement: Node) -> bool:
    return statement.type != "expression_statement" and b"return" in (statement.text or b"")


def _call(node: Node) -> tuple[str, list[Node]]:
    if node.type == "expression_statement" and (inner := parts(node)):
        node = inner[0]
    if node.type != "call_expression":
        return "", []
    return text(node.child_by_field_name("function")), parts(node.child_by_field_name("arguments"))


def _comparing_macro(site: Node) -> Test | None:
    """CHECK_EQ(a, b) and its like, with or without a message streamed after it."""
    while site.type == "binary_expression" and (left := site.child_by_field_name("left")):
        site = left
    name, arguments = _call(site)
    macro = _COMPARING_MACRO.fullmatch(name)
    if macro and len(arguments) >= 2:
        return Test(arguments[0], _COMPARISONS[macro[1]], (arguments[1],))
    return None
