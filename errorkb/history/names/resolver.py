"""Answers "does this release have that name?", following imports, stubs and base classes."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from errorkb.history.names.lazy import lazy_names, module_hooks
from errorkb.history.names.outline import (
    FUNCTIONS,
    Binding,
    Imported,
    Outline,
    dotted_name,
    outline_of,
    string_in,
)
from errorkb.history.releases.files import ReleaseFiles
from errorkb.history.traces.python_version import PythonVersion

_MAX_HOPS = 12
# A package with more `import *` lines than this has one for each model or service.
_MAX_STARS = 24
_MAX_BINARY_BYTES = 3 << 20


@dataclass(frozen=True, slots=True)
class ResolvedName:
    """Something that a name stands for. With no `binding`, only its existence is known."""

    dotted: str
    outline: Outline | None = None
    binding: Binding | None = None


class NameResolver:
    def __init__(
        self, files: ReleaseFiles, python: PythonVersion | None, *, reads_stubs: bool = False
    ) -> None:
        self.files, self._python = files, python
        self._suffix = "i" if reads_stubs else ""
        # Set once a name was not found in a place that may make it at run time.
        self.is_unsure = False

    def outline(self, module: str) -> Outline | None:
        """From the module's source, or from its stub if it is compiled."""
        path = self.files.modules.get(module, "")
        return self.parsed(path) if path.endswith(".py") else self._stub(module)

    def parsed(self, path: str) -> Outline | None:
        text = self.files.text(path)
        return None if text is None else outline_of(path + self._suffix, text, self._python)

    def name_in(self, module: str, name: str, hops: int = 0) -> ResolvedName | None:
        """What `from module import name` would give, without following a re-export."""
        dotted, outline = f"{module}.{name}", self.outline(module)
        if outline and outline.offers(name):
            return _symbol(dotted, outline, outline.names[name])
        if dotted in self.files.modules:
            return ResolvedName(dotted, binding=Imported(dotted))
        if not outline:
            return self._in_binary(module, name)
        return self._made_indirectly(outline, name, hops) if hops < _MAX_HOPS else None

    def definition(self, symbol: ResolvedName | None, hops: int = 0) -> ResolvedName | None:
        """Follows re-exports and aliases. What another package defines stays an import."""
        if not symbol or hops > _MAX_HOPS:
            return None
        match symbol.binding:
            case Imported(module, name) if name and module in self.files.modules:
                found = self.name_in(module, name, hops + 1)
                if found and found.binding == symbol.binding:
                    return ResolvedName(found.dotted, binding=Imported(found.dotted))
                return self.definition(found, hops + 1)
            case ast.Name() | ast.Attribute() if symbol.outline:
                return self.evaluate(symbol.binding, symbol.outline, hops + 1) or symbol
            case ast.Call(func=function) if symbol.outline:
                factory = self.evaluate(function, symbol.outline, hops + 1)
                if factory and (made := _class_made_by(factory.binding)):
                    return ResolvedName(symbol.dotted, factory.outline, made)
        return symbol

    def evaluate(self, expression: ast.AST, outline: Outline, hops: int = 0) -> ResolvedName | None:
        """The definition of a dotted name that is used in a module."""
        if isinstance(expression, ast.Subscript):
            expression = expression.value
        first, *rest = dotted_name(expression).split(".")
        bindings = [b for b in outline.names.get(first, ()) if b is not expression]
        # In `class Client(Client)`, the base is the earlier binding.
        line = getattr(expression, "lineno", 0)
        bindings = [b for b in bindings if getattr(b, "lineno", -1) != line]
        if bindings:
            symbol: ResolvedName | None = _symbol(f"{outline.module}.{first}", outline, bindings)
        else:
            symbol = self._starred(outline.stars, first, hops) if first else None
        symbol = self.definition(symbol, hops)
        for name in rest:
            symbol = self.definition(self.attribute(symbol, name), hops) if symbol else None
        return symbol

    def attribute(self, owner: ResolvedName, name: str) -> ResolvedName | None:
        if isinstance(owner.binding, ast.ClassDef):
            return self.member(owner, name)
        if not isinstance(owner.binding, Imported):
            return None
        module = owner.binding.dotted
        if module in self.files.modules:
            return self.name_in(module, name)
        return ResolvedName(f"{module}.{name}", binding=Imported(module, name))

    def lineage(self, owner: ResolvedName, hops: int = 0) -> Iterator[ResolvedName]:
        """A class, then its bases and metaclass. One from another package ends its branch."""
        yield owner
        if isinstance(owner.binding, ast.ClassDef) and owner.outline and hops < _MAX_HOPS:
            for base in [*owner.binding.bases, *(word.value for word in owner.binding.keywords)]:
                # with_metaclass(Meta, Base)
                for part in base.args if isinstance(base, ast.Call) else [base]:
                    if symbol := self.evaluate(part, owner.outline):
                        yield from self.lineage(symbol, hops + 1)

    def member(
        self, owner: ResolvedName, name: str, *, on_class: bool = False
    ) -> ResolvedName | None:
        for each in self.lineage(owner):
            if isinstance(each.binding, ast.ClassDef) and each.outline:
                if found := self._own_member(each.binding, each.outline, name, on_class):
                    return found
            else:
                self.is_unsure = True
        return None

    def _own_member(
        self, node: ast.ClassDef, outline: Outline, name: str, on_class: bool
    ) -> ResolvedName | None:
        if name not in outline.text:
            return None
        dotted = f"{outline.module}.{node.name}.{name}"
        bound = [
            pair for each, _ in outline.flattened(node.body) for pair in outline.bound_by(each)
        ]
        if bindings := [binding for key, binding in bound if key == name]:
            return _symbol(dotted, outline, bindings)
        slots = [part for key, value in bound if key == "__slots__" for part in _parts(value)]
        if name in map(string_in, slots):
            return ResolvedName(dotted, outline)
        if hooks := [b for key, b in bound if key == "__getattr__" and isinstance(b, ast.AST)]:
            self.is_unsure = True
            if lazy_names(hooks, outline, self.outline).serves(node.name, name):
                return ResolvedName(dotted, outline)
        return (
            ResolvedName(dotted, outline) if _is_assigned(node, outline, name, on_class) else None
        )

    def _made_indirectly(self, outline: Outline, name: str, hops: int) -> ResolvedName | None:
        """A name that comes from `import *` or from `__getattr__`."""
        module, hooks = outline.module, module_hooks(outline)
        lazy = lazy_names(hooks, outline, self.outline)
        if lazy.refuses(module, name):
            return None
        if hooks and name in outline.for_typing:
            return _symbol(f"{module}.{name}", outline, outline.for_typing[name])
        is_dynamic = bool(hooks) or outline.is_open
        stub = self._stub(module) if is_dynamic or outline.stars else None
        if stub and stub.offers(name):
            return _symbol(f"{module}.{name}", stub, stub.names[name])
        stars = outline.stars + (outline.typing_stars if hooks else [])
        if found := self._starred(stars, name, hops):
            return found
        if lazy.serves(module, name) or (is_dynamic and name in outline.exported[0]):
            return ResolvedName(f"{module}.{name}", outline)
        self.is_unsure |= outline.is_open and not stub
        return None

    def _starred(self, modules: list[str], name: str, hops: int) -> ResolvedName | None:
        if len(modules) > _MAX_STARS:
            self.is_unsure = True
            modules = [module for module in modules if _is_named_after(name, module)]
        self.files.prefetch(self.files.modules.get(module, "") for module in modules)
        for module in modules:
            if module not in self.files.modules:
                self.is_unsure = True
                continue
            outline = self.outline(module)
            listed, is_complete = outline.exported if outline else (set(), False)
            if name in listed:
                return ResolvedName(f"{module}.{name}", outline, Imported(module, name))
            is_hidden = is_complete or name.startswith("_")
            if not is_hidden and (found := self.name_in(module, name, hops + 2)):
                return found
        return None

    def _stub(self, module: str) -> Outline | None:
        stem = module.replace(".", "/")
        return self.parsed(f"{stem}.pyi") or self.parsed(f"{stem}/__init__.pyi")

    def _in_binary(self, module: str, name: str) -> ResolvedName | None:
        """A compiled module with no stub still holds each of its names as a C string."""
        self.is_unsure = True
        path = self.files.modules.get(module)
        if not path or self.files.cost([path]) > _MAX_BINARY_BYTES:
            return None
        ending = b"" if path.endswith(".pyx") else b"\0"
        return (
            ResolvedName(f"{module}.{name}")
            if name.encode() + ending in self.files.read(path)
            else None
        )


def _symbol(dotted: str, outline: Outline, bindings: list[Binding]) -> ResolvedName:
    """The last definition, as earlier ones are overloads; else the first import or value."""
    defined = [b for b in bindings if isinstance(b, (*FUNCTIONS, ast.ClassDef))]
    return ResolvedName(dotted, outline, defined[-1] if defined else bindings[0])


def _class_made_by(function: Binding | None) -> ast.ClassDef | None:
    """The class that a factory defines and returns, as in `Draft7Validator = create(…)`."""
    body = function.body if isinstance(function, FUNCTIONS) else []
    returned = [dotted_name(s.value) for s in body if isinstance(s, ast.Return) and s.value]
    return next((s for s in body if isinstance(s, ast.ClassDef) and s.name in returned), None)


def _parts(binding: Binding) -> Iterable[ast.AST]:
    return ast.walk(binding) if isinstance(binding, ast.AST) else ()


def _is_assigned(node: ast.ClassDef, outline: Outline, name: str, on_class: bool) -> bool:
    """Whether the class's methods, or its module, set the attribute."""
    # Walking a large class is slow, and needless unless the text could assign the name.
    if not re.search(rf"""\.{name}\b *[:=,]|["']{name}["'],""", outline.text):
        return False
    owners = ("cls",) if on_class else ("cls", "self", "obj")
    outside = [each for each in outline.statements if isinstance(each, ast.Assign | ast.Expr)]
    return any(_sets(each, name, owners) for each in ast.walk(node)) or any(
        _sets(part, name, (node.name,)) for each in outside for part in ast.walk(each)
    )


def _sets(node: ast.AST, name: str, owners: tuple[str, ...]) -> bool:
    """Whether the node is `self.name = …` or `setattr(self, "name", …)`."""
    match node:
        case ast.Attribute(value=ast.Name(id=owner), attr=attribute, ctx=ast.Store()):
            return attribute == name and owner in owners
        case ast.Call(func=function, args=[ast.Name(id=owner), key, _]):
            return "setattr" in dotted_name(function) and string_in(key) == name and owner in owners
    return False


def _is_named_after(name: str, module: str) -> bool:
    """`Qwen2Model` is named after `models.qwen2`."""
    return module.rpartition(".")[2].replace("_", "") in name.replace("_", "").lower()
