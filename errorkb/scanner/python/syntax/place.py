"""A statement together with what surrounds it."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from errorkb.scanner.python.resolve.modules import SourceModule

Function = ast.FunctionDef | ast.AsyncFunctionDef

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Module)
_TRY = ("body", "handlers", "orelse", "finalbody")
# The fields in which each kind of compound statement keeps other statements.
BLOCKS: dict[type, tuple[str, ...]] = {
    **dict.fromkeys((*SCOPES, ast.With, ast.AsyncWith), ("body",)),
    **dict.fromkeys((ast.ExceptHandler, ast.match_case), ("body",)),
    **dict.fromkeys((ast.If, ast.For, ast.AsyncFor, ast.While), ("body", "orelse")),
    ast.Try: _TRY,
    ast.TryStar: _TRY,
    ast.Match: ("cases",),
}


@dataclass(slots=True, eq=False)
class Statement:
    """`node` is `block[index]`. The module itself has no parent and no scope."""

    node: Any
    module: "SourceModule"
    parent: "Statement | None" = None
    # The nearest function, class or module around the statement.
    scope: "Statement | None" = None
    block: Sequence[Any] = ()
    index: int = 0

    def child(self, block: Sequence[Any], index: int) -> "Statement":
        scope = self if isinstance(self.node, SCOPES) else self.scope
        return Statement(block[index], self.module, self, scope, block, index)

    def statements(self, *, nested: bool = False) -> Iterator["Statement"]:
        """Everything inside, in order; inside inner functions and classes only if `nested`."""
        pending = [self]
        while pending:
            place = pending.pop()
            if place is not self:
                yield place
            node = place.node
            if (fields := BLOCKS.get(type(node))) is None:
                continue
            is_scope = isinstance(node, SCOPES)
            if is_scope and not nested and place is not self:
                continue
            scope = place if is_scope else place.scope
            for field in reversed(fields):
                block = getattr(node, field)
                for index in range(len(block) - 1, -1, -1):
                    pending.append(Statement(block[index], self.module, place, scope, block, index))

    def outwards(self) -> Iterator["Statement"]:
        place: Statement | None = self
        while place:
            yield place
            place = place.parent

    def enclosing(self, kind: Any) -> "Statement | None":
        scope = self.scope
        while scope and not isinstance(scope.node, kind):
            scope = scope.scope
        return scope

    @property
    def owner(self) -> "Statement | None":
        """The class whose body holds this statement directly."""
        return self.scope if self.scope and isinstance(self.scope.node, ast.ClassDef) else None


class PlacedValue(NamedTuple):
    """An expression, and the statement that gives its names their meaning."""

    node: ast.expr
    place: Statement

    def at(self, node: ast.expr) -> "PlacedValue":
        return PlacedValue(node, self.place)


# What a name stands for: a value, a function or class, an import's dotted path, or None if unknown.
Meaning = PlacedValue | Statement | str | None
