"""What names and attributes stand for, across scopes, classes and the package's modules."""

import ast
from collections.abc import Iterable, Iterator

from errorkb.checks.expression.python_syntax import dotted
from errorkb.scanner.python.reports import names
from errorkb.scanner.python.resolve.modules import PackageModules, SourceModule
from errorkb.scanner.python.syntax.place import Function, Meaning, PlacedValue, Statement
from errorkb.scanner.python.syntax.spelling import last_name

_INSTANCE = ("self", "cls", "self.__class__")
# Re-exports and aliases can run in circles.
_MAX_HOPS = 8
_MAX_ANCESTORS = 24
_MAX_STAR_IMPORTS = 40


class Lookup:
    def __init__(self, package: PackageModules) -> None:
        self._package = package
        self._ancestry: dict[ast.AST, list[Statement]] = {}

    def meanings(self, term: PlacedValue, hops: int = _MAX_HOPS) -> list[Meaning]:
        """Everything that a name or attribute may be here. Never empty."""
        found: list[Meaning] = []
        if isinstance(term.node, ast.Name):
            found = self._name(term.node.id, term.place)
        elif isinstance(term.node, ast.Attribute) and hops:
            found = self._attribute(term.node, term.place, hops - 1)
        return found or [None]

    def origin(self, term: PlacedValue, hops: int = _MAX_HOPS) -> Meaning:
        """Follows aliases to what a name really is. If that is unknown, gives the name itself."""
        for left in reversed(range(hops)):
            if not isinstance(term.node, ast.Name | ast.Attribute):
                break
            meaning = self.meanings(term, left)[0]
            if not isinstance(meaning, PlacedValue):
                return meaning or term
            term = meaning
        return term

    def function(self, term: PlacedValue) -> Statement | None:
        origin = self.origin(term)
        return (
            origin if isinstance(origin, Statement) and isinstance(origin.node, Function) else None
        )

    def class_of(self, term: PlacedValue) -> Statement | None:
        origin = self.origin(term)
        return (
            origin if isinstance(origin, Statement) and type(origin.node) is ast.ClassDef else None
        )

    def value(self, term: PlacedValue) -> PlacedValue:
        """The one expression that a name holds, or else the name."""
        for _ in range(_MAX_HOPS):
            meanings = self.meanings(term)
            if len(meanings) != 1 or not isinstance(meanings[0], PlacedValue):
                break
            term = meanings[0]
        return term

    def tables(self, term: PlacedValue) -> list[PlacedValue]:
        """The dictionaries that a table is made of. Classes add theirs to those of their bases."""
        owner = term.place.enclosing(ast.ClassDef)
        if owner and isinstance(term.node, ast.Attribute) and dotted(term.node.value) in _INSTANCE:
            name = term.node.attr
            merged = (*self.members(owner, name), *self.members(owner, f"default_{name}"))
            if tables := [each for each in merged if isinstance(each, PlacedValue)]:
                return tables
        return [self.value(term)]

    def ancestry(self, owner: Statement) -> list[Statement]:
        """A class and those of its bases that the package defines, nearest first."""
        if owner.node not in self._ancestry:
            line = self._ancestry[owner.node] = [owner]
            for base in owner.node.bases:
                plain = base.value if isinstance(base, ast.Subscript) else base
                if parent := self.class_of(PlacedValue(plain, owner)):
                    line += [each for each in self.ancestry(parent) if each not in line]
            del line[_MAX_ANCESTORS:]
        return self._ancestry[owner.node]

    def members(self, owner: Statement, name: str, *, skip: int = 0) -> Iterator[Meaning]:
        """A class's attribute, then those that it overrides."""
        for ancestor in self.ancestry(owner)[skip:]:
            yield from ancestor.module.flow(ancestor).at_end(name)[0][:1]

    def attributes(self, owner: Statement, wanted: Iterable[str]) -> Iterator[ast.expr]:
        """The values of the wanted class attributes, where the class has them."""
        for name in wanted:
            if isinstance(member := next(self.members(owner, name), None), PlacedValue):
                yield member.node

    def method(self, owner: Statement, name: str) -> Statement | None:
        member = next(self.members(owner, name), None)
        return (
            member if isinstance(member, Statement) and isinstance(member.node, Function) else None
        )

    def is_exception(self, owner: Statement) -> bool:
        return any(
            names.is_exception(name)
            for ancestor in self.ancestry(owner)
            for name in (ancestor.node.name, *map(last_name, ancestor.node.bases))
        )

    def _name(self, name: str, place: Statement) -> list[Meaning]:
        found, is_open = _local(name, place)
        if is_open:
            module = place.module
            found += [None] if name in module.variables else self._global(name, module)
        return [each for meaning in found for each in self._followed(meaning, place.module)]

    def _global(self, name: str, module: SourceModule) -> list[Meaning]:
        if found := module.lookup(name):
            return found
        seen: set[str] = set()
        pending = [(path, module) for path in module.starred]
        while pending and len(seen) < _MAX_STAR_IMPORTS:
            path, importer = pending.pop()
            if path not in seen and (source := self._package.module(path, importer)):
                seen.add(path)
                if source.lookup(name):
                    return [f"{path}.{name}"]
                pending += [(further, source) for further in source.starred]
        return []

    def _followed(
        self, meaning: Meaning, importer: SourceModule, hops: int = _MAX_HOPS
    ) -> list[Meaning]:
        """An import's dotted path, replaced by its definition if the package has that."""
        if not isinstance(meaning, str) or not hops:
            return [meaning]
        path, _, name = meaning.rpartition(".")
        module = self._package.module(path, importer)
        if module is None or not (found := self._global(name, module)):
            return [meaning]
        if name in module.variables:
            return [None]
        if found == [meaning]:
            return found
        return [each for one in found for each in self._followed(one, module, hops - 1)]

    def _attribute(self, node: ast.Attribute, place: Statement, hops: int) -> list[Meaning]:
        owner = place.enclosing(ast.ClassDef)
        if owner and dotted(node.value) in _INSTANCE:
            return self._own_attribute(node.attr, place, owner)
        if owner and isinstance(node.value, ast.Call) and dotted(node.value.func) == "super":
            return [next(self.members(owner, node.attr, skip=1), None)]
        holder = self.origin(PlacedValue(node.value, place), hops)
        if isinstance(holder, str):
            return self._followed(f"{holder}.{node.attr}", place.module)
        if isinstance(holder, Statement) and isinstance(holder.node, ast.ClassDef):
            return [next(self.members(holder, node.attr), None)]
        return []

    def _own_attribute(self, name: str, place: Statement, owner: Statement) -> list[Meaning]:
        assert place.scope
        found, is_open = place.module.flow(place.scope).before(f"self.{name}", place)
        if not is_open:
            return found
        if member := next(self.members(owner, name), None):
            return [*found, member] if name.isupper() else [*found, member, None]
        start = self.method(owner, "__init__")
        if start and start.node is not place.scope.node:
            found += start.module.flow(start).at_end(f"self.{name}")[0]
        # A subclass or another method may have set it since.
        return [*found, None]


def _local(name: str, place: Statement) -> tuple[list[Meaning], bool]:
    """A name's values in the scopes around a place, and whether it may be a global instead."""
    innermost = place.scope
    while scope := place.scope:
        is_function = isinstance(scope.node, Function)
        # A method sees neither its class's names nor the order of the module's statements.
        if is_function or scope is innermost:
            flow = place.module.flow(scope)
            found, is_open = flow.before(name, place)
            if is_function and is_open and name in parameters(scope.node):
                return [*found, None], False
            if found or (is_function and flow.binds(name)):
                return found, False
        place = scope
    return [], True


def parameters(function: Function) -> list[str]:
    arguments = function.args
    listed = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
    return [each.arg for each in (*listed, arguments.vararg, arguments.kwarg) if each]
