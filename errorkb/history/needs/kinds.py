"""The things that code may need of a package: a module, a name, a member, or a call that fits."""

import ast
from abc import ABC, abstractmethod
from dataclasses import dataclass

from errorkb.history.names.deprecations import notice_in_hook, notice_on
from errorkb.history.names.locator import Locator
from errorkb.history.names.outline import FUNCTIONS, Outline, dotted_name, string_in
from errorkb.history.names.resolver import NameResolver, ResolvedName
from errorkb.history.names.signatures import (
    Parameters,
    accepts_keyword,
    callable_in,
    parameters_of,
)

_CONSTRUCTORS = ("", "__init__", "__new__")


class Need(ABC):
    # The word that the failing statement spells.
    word: str
    # What the dependent code does, as in "flask imports it".
    verb = "uses"
    # What the providing package does, as in "werkzeug dropped it".
    has, added, dropped = "has", "added", "dropped"

    @property
    @abstractmethod
    def label(self) -> str:
        """As it is named in a sentence."""

    @abstractmethod
    def is_met(self, resolver: NameResolver) -> bool:
        """Whether a release of the package that should provide it does."""

    @abstractmethod
    def is_used_at(self, node: ast.AST, outline: Outline) -> bool:
        """Whether this node of the dependent code has the need."""

    def could_fail_in(self, resolver: NameResolver) -> bool:
        """False for a release that lacks the module or class too, and so would fail otherwise."""
        return True

    def notice(self, resolver: NameResolver) -> str:
        """The deprecation message of a release that still meets the need."""
        return ""

    def siblings(self, resolver: NameResolver) -> list[str]:
        """The words that would have been valid in its place."""
        return []


@dataclass
class ModuleNeed(Need):
    module: str
    verb = "imports"

    def __post_init__(self) -> None:
        self.word = self.module.rpartition(".")[2]

    @property
    def label(self) -> str:
        return f"`{self.module}`"

    def is_met(self, resolver: NameResolver) -> bool:
        return self.module in resolver.files.modules

    def is_used_at(self, node: ast.AST, outline: Outline) -> bool:
        if isinstance(node, ast.Import):
            imported = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imported = [f"{outline.source(node)}.{alias.name}" for alias in node.names]
        else:
            return False
        return any(f"{name}.".startswith(f"{self.module}.") for name in imported)

    def notice(self, resolver: NameResolver) -> str:
        outline = resolver.outline(self.module)
        return notice_on(outline.tree, self.word) if outline else ""

    def siblings(self, resolver: NameResolver) -> list[str]:
        return _submodules(resolver, self.module.rpartition(".")[0])


@dataclass
class NameNeed(Need):
    module: str
    word: str
    verb: str = "imports"

    @property
    def label(self) -> str:
        return f"`{self.module}.{self.word}`"

    def is_met(self, resolver: NameResolver) -> bool:
        return bool(resolver.name_in(self.module, self.word))

    def could_fail_in(self, resolver: NameResolver) -> bool:
        return self.module in resolver.files.modules

    def is_used_at(self, node: ast.AST, outline: Outline) -> bool:
        if isinstance(node, ast.ImportFrom):
            names = [alias.name for alias in node.names]
            return self.word in names and outline.source(node) == self.module
        is_named = isinstance(node, ast.Attribute) and node.attr == self.word
        return is_named and outline.absolute(node) == f"{self.module}.{self.word}"

    def notice(self, resolver: NameResolver) -> str:
        symbol = resolver.definition(resolver.name_in(self.module, self.word))
        if symbol and isinstance(symbol.binding, ast.stmt):
            return notice_on(symbol.binding, self.word)
        outline = resolver.outline(self.module)
        return notice_in_hook(outline, self.word) if outline else ""

    def siblings(self, resolver: NameResolver) -> list[str]:
        outline = resolver.outline(self.module)
        names = [*outline.names, *outline.for_typing, *outline.exported[0]] if outline else []
        return [*names, *_submodules(resolver, self.module)]


@dataclass
class DefinitionNeed(Need):
    """A need of a class or function that the message names without its module."""

    owner: Locator

    def could_fail_in(self, resolver: NameResolver) -> bool:
        return bool(self.owner.find(resolver))


@dataclass
class MemberNeed(DefinitionNeed):
    word: str
    # Asked of the class itself, which lacks what is only set on its instances.
    is_on_class: bool = False

    @property
    def label(self) -> str:
        return f"`{self.owner.name}.{self.word}`"

    def is_met(self, resolver: NameResolver) -> bool:
        return bool(self._member(resolver))

    def is_used_at(self, node: ast.AST, outline: Outline) -> bool:
        is_named = isinstance(node, ast.Attribute) and node.attr == self.word
        return is_named and isinstance(getattr(node, "ctx", None), ast.Load)

    def notice(self, resolver: NameResolver) -> str:
        member = self._member(resolver)
        if member and isinstance(member.binding, ast.stmt):
            return notice_on(member.binding, self.word)
        return ""

    def siblings(self, resolver: NameResolver) -> list[str]:
        owner = self.owner.find(resolver)
        classes = [each.binding for each in resolver.lineage(owner)] if owner else []
        bodies = [node.body for node in classes if isinstance(node, ast.ClassDef)]
        return [each.name for body in bodies for each in body if isinstance(each, FUNCTIONS)]

    def _member(self, resolver: NameResolver) -> ResolvedName | None:
        owner = self.owner.find(resolver)
        return resolver.member(owner, self.word, on_class=self.is_on_class) if owner else None


@dataclass
class CallNeed(DefinitionNeed):
    # Empty where `owner` is a function, or a class that is called.
    method: str
    verb = "makes"
    has, added, dropped = "accepts", "began to accept", "stopped accepting"

    def __post_init__(self) -> None:
        self.word = self.owner.name if self.method in _CONSTRUCTORS else self.method

    @property
    def callee(self) -> str:
        is_method = self.method not in _CONSTRUCTORS
        return f"`{self.owner.name}.{self.method}()`" if is_method else f"`{self.owner.name}()`"

    def function(self, resolver: NameResolver) -> ResolvedName | None:
        owner = self.owner.find(resolver)
        return callable_in(resolver, owner, self.method) if owner else None

    def parameters(self, resolver: NameResolver) -> Parameters | None:
        function = self.function(resolver)
        return parameters_of(resolver, function) if function else None

    def is_used_at(self, node: ast.AST, outline: Outline) -> bool:
        if not isinstance(node, ast.Call):
            return False
        called = node.func.attr if isinstance(node.func, ast.Attribute) else dotted_name(node.func)
        return called in (self.word, self.method or self.word)


@dataclass
class KeywordNeed(CallNeed):
    keyword: str
    verb = "passes"

    def __post_init__(self) -> None:
        self.word = self.keyword

    @property
    def label(self) -> str:
        return f"the `{self.keyword}` argument of {self.callee}"

    def is_met(self, resolver: NameResolver) -> bool:
        owner, function = self.owner.find(resolver), self.function(resolver)
        return bool(owner and function and accepts_keyword(resolver, function, self.word, owner))

    def is_used_at(self, node: ast.AST, outline: Outline) -> bool:
        given = [each.arg for each in node.keywords] if isinstance(node, ast.Call) else []
        return self.word in (string_in(node), *given)

    def notice(self, resolver: NameResolver) -> str:
        function = self.function(resolver)
        if function and isinstance(function.binding, ast.stmt):
            return notice_on(function.binding, self.word, only_if_named=True)
        return ""

    def siblings(self, resolver: NameResolver) -> list[str]:
        parameters = self.parameters(resolver)
        return list(parameters.keywords) if parameters else []


@dataclass
class FewerArgumentsNeed(CallNeed):
    """The call leaves out arguments that the installed release requires."""

    missing: frozenset[str]
    # How many arguments that release requires, so that a mere renaming does not count.
    required_count: int = 0

    @property
    def label(self) -> str:
        names = " and ".join(f"`{name}`" for name in sorted(self.missing))
        return f"a call of {self.callee} without {names}"

    def is_met(self, resolver: NameResolver) -> bool:
        if not (parameters := self.parameters(resolver)):
            return False
        if parameters.required & self.missing:
            self.required_count = self.required_count or len(parameters.required)
            return False
        return not self.required_count or len(parameters.required) < self.required_count


@dataclass
class MoreArgumentsNeed(CallNeed):
    """The call gives more arguments by position than the installed release takes."""

    given: int

    @property
    def label(self) -> str:
        return f"a call of {self.callee} with {self.given} positional arguments"

    def is_met(self, resolver: NameResolver) -> bool:
        found = self.parameters(resolver)
        return bool(found and (found.takes_any_count or len(found.positional) >= self.given))


@dataclass
class OrderNeed(CallNeed):
    """The call gives by name an argument that one of its positional ones has already filled."""

    keyword: str
    # Where the keyword stands in the installed release.
    position: int | None = None

    @property
    def label(self) -> str:
        return f"a call of {self.callee} that names `{self.keyword}` after other arguments"

    def is_met(self, resolver: NameResolver) -> bool:
        if not (found := self.parameters(resolver)) or self.keyword not in found.keywords:
            return False
        position = [*found.positional, self.keyword].index(self.keyword)
        self.position = position if self.position is None else self.position
        return position > self.position


def _submodules(resolver: NameResolver, package: str) -> list[str]:
    parts = (module.rpartition(".") for module in resolver.files.modules)
    return [name for parent, _, name in parts if parent == package]


def may_be_inherited(need: Need) -> bool:
    """A member with a name of several words is unlikely to match a base class's by chance."""
    return isinstance(need, MemberNeed) and "_" in need.word.strip("_")
