"""Finds the assignments that can reach a variable's use, and the branches that they are in."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from tree_sitter import Node

from errorkb.patterns import Hole
from errorkb.scanner.languages.common.expressions import Assignment, NameUse
from errorkb.scanner.languages.common.syntax import Syntax
from errorkb.scanner.languages.common.tree import children, contains, field, last_name

_MAX_BINDINGS = 32
_MAX_NESTING = 8
_WRITES = ("append", "push_str", "sprintf", "snprintf")
_EXIT = re.compile(r"(?:return|throw|raise|continue)\b")
_DEFAULT_ARM = re.compile(r"(?:default|else|_)\b")
_OWN = re.compile(r"^(?:this\.|\$?this->|self::|static::|self\.)")


@dataclass(frozen=True, slots=True)
class Fork:
    """A branching statement. An arm that leaves the variable alone is empty."""

    arms: Sequence[Sequence["Assignment | Fork"]]


FlowStep = Assignment | Fork
# An assignment, with each branching statement around it and its arm there, outermost first.
_Placed = tuple[Assignment, list[tuple[Node, Node]]]


class ReachingAssignments:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax

    @cached_property
    def bindings(self) -> dict[str, list[Assignment]]:
        """By name, in the order in which they take effect."""
        syntax = self._syntax
        found = [each for node in syntax.nodes(syntax.binding) for each in syntax.bindings(node)]
        calls = filter(None, map(syntax.call, syntax.nodes_with(syntax.calls, _WRITES)))
        found += filter(None, map(syntax.appended, calls))
        named = defaultdict(list)
        for binding in sorted(found, key=_end):
            named[binding.name].append(binding)
        return dict(named)

    def steps(self, use: NameUse) -> Sequence[FlowStep]:
        """What happens to a variable before it is used."""
        for function in self._syntax.enclosing(use.node, self._syntax.functions):
            steps = self._local_steps(use, function)
            if steps or use.name in self._syntax.parameters(function):
                return steps
        if self._syntax.function_of(use.node) is None and (steps := self._local_steps(use, None)):
            return steps
        return self._constant(use)

    def _local_steps(self, use: NameUse, function: Node | None) -> list[FlowStep]:
        bindings = self.bindings.get(use.name, [])
        first = bisect_left(bindings, function.start_byte, key=_end) if function else 0
        last = bisect_right(bindings, use.node.start_byte, key=_end)
        recent = bindings[max(first, last - _MAX_BINDINGS) : last]
        placed = list(filter(None, (self._place(binding, use.node) for binding in recent)))
        return self._nest(placed, 0)

    def _place(self, binding: Assignment, use: Node) -> _Placed | None:
        """None if the binding cannot reach the use."""
        syntax = self._syntax
        if not self._is_visible(binding, use):
            return None
        path: list[tuple[Node, Node]] = []
        for outer, inner in pairwise([*syntax.ancestors(binding.node), binding.node]):
            if contains(inner, use):
                continue
            if inner.type in syntax.loops or inner.type in syntax.functions:
                if not binding.appends and inner.type in syntax.functions:
                    return None
                # It may run any number of times, so its text is not known.
                return replace(binding, value=Hole()), [*path, (outer, inner)]
            if self._is_arm(outer, inner):
                if self._exits(inner) or self._is_in_other_arm(outer, inner, use):
                    return None
                path.append((outer, inner))
        return binding, path

    def _is_visible(self, binding: Assignment, use: Node) -> bool:
        scopes = self._syntax.enclosing(binding.node, self._syntax.blocks | self._syntax.classes)
        return not binding.declares or contains(next(scopes, self._syntax.root), use)

    def _is_arm(self, outer: Node, inner: Node) -> bool:
        if outer.type in self._syntax.ifs:
            return inner in _arms(outer)
        return inner.type in self._syntax.cases or inner.type in self._syntax.handlers

    def _is_in_other_arm(self, outer: Node, arm: Node, use: Node) -> bool:
        return arm.type not in self._syntax.handlers and contains(outer, use)

    def _exits(self, arm: Node) -> bool:
        last = arm
        for _ in range(3):
            if last != arm and last.type not in self._syntax.blocks:
                break
            last = last.named_child(max(last.named_child_count - 1, 0)) or last
        return any(_EXIT.match(self._syntax.brief(node, 12)) for node in (arm, last))

    def _nest(self, placed: Sequence[_Placed], depth: int) -> list[FlowStep]:
        steps: list[FlowStep] = []
        for fork, group in groupby(placed, lambda each: _at(each, depth)[0]):
            if fork is None:
                steps += [binding for binding, _ in group]
                continue
            arms = {
                arm: self._nest(list(inside), depth + 1)
                for arm, inside in groupby(group, lambda each: _at(each, depth)[1])
                if arm
            }
            steps.append(Fork([*([] if self._is_complete(fork, arms) else [[]]), *arms.values()]))
        return steps

    def _is_complete(self, fork: Node, taken: dict[Node, list[FlowStep]]) -> bool:
        """Whether every way through the statement passes one of these arms."""
        if fork.type not in self._syntax.ifs:
            return any(_DEFAULT_ARM.match(self._syntax.brief(arm, 12)) for arm in taken)
        arms = _arms(fork)
        has_else = len(arms) > 1 and arms[-1].type != "else_if_clause"
        return has_else and all(arm in taken or self._exits(arm) for arm in arms)

    def _constant(self, use: NameUse) -> list[Assignment]:
        """The one value of a name that is set outside any function, and never changed."""
        bare = _OWN.sub("", use.name)
        member = last_name(bare)
        for name in (bare, member) if member[:1].isupper() else (bare,):
            bindings = self.bindings.get(name, [])
            if len(bindings) > _MAX_BINDINGS or self._is_changed(name, bindings):
                return []
            shared = [each for each in bindings if not self._syntax.function_of(each.node)]
            if len(shared) > 1:
                shared = [each for each in shared if self._is_visible(each, use.node)]
            if len(shared) == 1:
                return shared
        return []

    def _is_changed(self, name: str, bindings: Sequence[Assignment]) -> bool:
        as_member = any(own + name in self.bindings for own in ("this.", "this->", "$this->"))
        return as_member or any(
            not each.declares and self._syntax.function_of(each.node) for each in bindings
        )

    @cached_property
    def functions(self) -> dict[str, Node]:
        """The file's functions by name, leaving out any name that two of them share."""
        named = defaultdict(list)
        for function in self._syntax.nodes(self._syntax.functions):
            named[last_name(self._syntax.name_of(function))].append(function)
        return {name: found[0] for name, found in named.items() if name and len(found) == 1}

    def results(self, function: Node) -> Iterator[Node]:
        """The expressions that a function may return."""
        yield from self._returned.get(function, ())
        if result := self._syntax.result(function):
            yield result

    @cached_property
    def _returned(self) -> dict[Node | None, list[Node]]:
        returned: dict[Node | None, list[Node]] = defaultdict(list)
        for statement in self._syntax.nodes(self._syntax.returns):
            returned[self._syntax.function_of(statement)] += children(statement)[:1]
        return returned


def _end(binding: Assignment) -> int:
    return binding.node.end_byte


def _arms(statement: Node) -> list[Node]:
    first = field(statement, "consequence", "body")
    return [*([first] if first else []), *statement.children_by_field_name("alternative")]


def _at(placed: _Placed, depth: int) -> tuple[Node, Node] | tuple[None, None]:
    path = placed[1][:_MAX_NESTING]
    return path[depth] if depth < len(path) else (None, None)
