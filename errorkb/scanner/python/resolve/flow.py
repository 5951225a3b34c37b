"""Which assignments can have given a name its value at a statement, within one scope."""

import ast
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from errorkb.checks.expression.python_syntax import dotted
from errorkb.scanner.python.syntax.place import BLOCKS, SCOPES, Meaning, PlacedValue, Statement

_Position = tuple[int, int]
# The values found, latest first, and whether a still earlier value may also apply.
Reach = tuple[list[Meaning], bool]

_LEAVES = (ast.Raise, ast.Return, ast.Continue, ast.Break)
_BIND_NOTHING = frozenset({*_LEAVES, ast.If, ast.Assert})
_MAX_VALUES = 32
_END: _Position = (1 << 60, 0)


class Extension(ast.BinOp):
    """`name += more`, or `name.append(more)`, as an expression."""


class ScopeBindings:
    """The bindings of one function, class or module."""

    def __init__(self, scope: Statement) -> None:
        self._scope = scope
        self._positions: dict[str, list[_Position]] = defaultdict(list)
        self._values: dict[tuple[str, _Position], Meaning] = {}
        for place in scope.statements():
            if type(place.node) in _BIND_NOTHING:
                continue
            for name, meaning in _bindings(place):
                position = _start(place.node)
                self._positions[name].append(position)
                self._values[name, position] = meaning

    def binds(self, name: str) -> bool:
        return name in self._positions

    def at_end(self, name: str) -> Reach:
        body = self._scope.node.body
        return self._through(name, body, _END) if self.binds(name) else ([], True)

    def before(self, name: str, place: Statement) -> Reach:
        found: list[Meaning] = []
        while self.binds(name) and place.parent and place.node is not self._scope.node:
            if isinstance(place.node, ast.stmt):
                values, is_open = self._through(name, place.block, _start(place.node))
                found += values
                if not is_open:
                    return found, False
            outer = place.parent.node
            if outer is not self._scope.node and (name, _start(outer)) in self._values:
                return [*found, None], False
            if isinstance(outer, ast.Try | ast.TryStar) and place.block is not outer.body:
                found += self._through(name, outer.body, _END)[0]
            place = place.parent
        return found, True

    def _through(self, name: str, block: Sequence[ast.stmt], end: _Position) -> Reach:
        """Walks a block backwards from `end`, visiting only the statements that bind the name."""
        found: list[Meaning] = []
        if not block:
            return found, True
        positions = self._positions[name]
        end = min(end, (block[-1].end_lineno or 0, block[-1].end_col_offset or 0))
        while (count := bisect_left(positions, end)) and positions[count - 1] >= _start(block[0]):
            statement = block[bisect_right(block, positions[count - 1], key=_start) - 1]
            values, is_open = self._after(name, statement)
            found += values
            if not is_open:
                return found, False
            if len(found) > _MAX_VALUES:
                return [*found, None], False
            end = _start(statement)
        return found, True

    def _after(self, name: str, statement: ast.stmt) -> Reach:
        if (key := (name, _start(statement))) in self._values:
            return [self._values[key]], False
        if type(statement) not in BLOCKS:
            return [], True
        reaches = [self._through(name, arm, _END) for arm in _arms(statement)]
        found = [value for values, _ in reversed(reaches) for value in values]
        return found, any(is_open for _, is_open in reaches)


def _start(node: Any) -> _Position:
    located = node.pattern if type(node) is ast.match_case else node
    return located.lineno, located.col_offset


def _arms(statement: Any) -> list[Sequence[ast.stmt]]:
    """The ways through a compound statement that carry on after it. An empty arm does nothing."""
    arms: list[Sequence[ast.stmt]]
    match statement:
        case ast.If(_, body, otherwise):
            arms = [body, otherwise]
        case ast.Try() | ast.TryStar():
            handlers = (handler.body for handler in statement.handlers)
            arms = [statement.body + statement.orelse, *handlers]
        case ast.Match(_, cases):
            arms = [(), *(case.body for case in cases)]
        case ast.With() | ast.AsyncWith():
            arms = [statement.body]
        case _:
            return [(), statement.body]
    return [arm for arm in arms if not (arm and isinstance(arm[-1], _LEAVES))]


def _bindings(place: Statement) -> Iterator[tuple[str, Meaning]]:
    node = place.node
    if type(node) is ast.Assign:
        for target in node.targets:
            yield from _assigned(target, PlacedValue(node.value, place))
    elif type(node) in BLOCKS:
        yield from _header_bindings(place)
    else:
        yield from _other_bindings(place)


def _other_bindings(place: Statement) -> Iterator[tuple[str, Meaning]]:
    match node := place.node:
        case ast.Expr(ast.Call(ast.Attribute(target, "append" | "extend" as method), [value])):
            more = ast.List([value]) if method == "append" else value
            yield from _assigned(target, PlacedValue(Extension(target, ast.Add(), more), place))
        case ast.AnnAssign(target, _, ast.expr() as value):
            yield from _assigned(target, PlacedValue(value, place))
        case ast.AugAssign(target, operator, value):
            yield from _assigned(target, PlacedValue(Extension(target, operator, value), place))
        case ast.Import() | ast.ImportFrom():
            yield from place.module.imported(node)


def _header_bindings(place: Statement) -> Iterator[tuple[str, Meaning]]:
    match node := place.node:
        case _ if isinstance(node, SCOPES):
            yield place.node.name, place
        case ast.For(target) | ast.AsyncFor(target):
            yield from _assigned(target, None)
        case ast.With(items) | ast.AsyncWith(items):
            for item in items:
                if item.optional_vars:
                    yield from _assigned(item.optional_vars, None)
        case ast.ExceptHandler(_, str(name)):
            yield name, None


def _assigned(target: ast.expr, value: PlacedValue | None) -> Iterator[tuple[str, Meaning]]:
    if name := dotted(target):
        yield name, value
    elif isinstance(target, ast.Tuple | ast.List):
        given = value.node.elts if value and isinstance(value.node, ast.Tuple | ast.List) else []
        for index, element in enumerate(target.elts):
            paired = value.at(given[index]) if value and len(given) == len(target.elts) else None
            yield from _assigned(element, paired)
