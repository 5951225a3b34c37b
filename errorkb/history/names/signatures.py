"""Which arguments a function or a class's constructor takes."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from errorkb.history.names.outline import FUNCTIONS, Outline, dotted_name, string_in
from errorkb.history.names.resolver import NameResolver, ResolvedName

_MAX_HOPS = 4
# The decorators that write an `__init__` from a class's fields.
_GENERATORS = ("dataclass", "define", "frozen", "mutable", "attrs", "s")


@dataclass
class Parameters:
    # With `self`, as the interpreter counts them.
    positional: list[str] = field(default_factory=list)
    keywords: set[str] = field(default_factory=set)
    required: set[str] = field(default_factory=set)
    takes_any_count: bool = False


def callable_in(resolver: NameResolver, owner: ResolvedName, method: str) -> ResolvedName | None:
    """The function that a call reaches. For generated constructors, the class itself."""
    if not isinstance(owner.binding, ast.ClassDef):
        return owner
    if method not in ("", "__init__", "__new__"):
        return resolver.definition(resolver.member(owner, method))
    for each in resolver.lineage(owner):
        if isinstance(node := each.binding, ast.ClassDef):
            own = {f.name: f for f in node.body if isinstance(f, FUNCTIONS)}
            if found := own.get(method) or own.get("__init__") or own.get("__new__"):
                return ResolvedName(f"{each.dotted}.{found.name}", each.outline, found)
            if _generates_init(node):
                return each
    return None


def parameters_of(resolver: NameResolver, function: ResolvedName) -> Parameters | None:
    if isinstance(function.binding, ast.ClassDef):
        return _fields(resolver, function)
    if not isinstance(function.binding, FUNCTIONS):
        return None
    given = function.binding.args
    positional = [argument.arg for argument in (*given.posonlyargs, *given.args)]
    required = set(positional[: len(positional) - len(given.defaults)])
    required |= {a.arg for a, d in zip(given.kwonlyargs, given.kw_defaults, strict=True) if not d}
    keywords = {argument.arg for argument in (*given.args, *given.kwonlyargs)}
    return Parameters(positional, keywords, required, bool(given.vararg))


def accepts_keyword(
    resolver: NameResolver, function: ResolvedName, keyword: str, owner: ResolvedName, hops: int = 0
) -> bool:
    """Follows `**kwargs` to where they end. `owner` is the class that a method is called on."""
    parameters, node = parameters_of(resolver, function), function.binding
    if parameters and keyword in parameters.keywords:
        return True
    if not isinstance(node, (*FUNCTIONS, ast.ClassDef)) or not function.outline:
        return False
    # @deprecate_kwarg("line_terminator", "lineterminator")
    if any(_spells(part, keyword) for each in node.decorator_list for part in ast.walk(each)):
        return True
    if isinstance(node, ast.ClassDef) or not node.args.kwarg:
        return False
    if any(string_in(part) == keyword for part in ast.walk(node)):
        return not _raises_for(node, keyword)
    onward = list(_calls_passing(node, node.args.kwarg.arg))
    if not onward:
        return not _raises_for(node, node.args.kwarg.arg)
    for call in onward if hops < _MAX_HOPS else ():
        for next_owner, callee in _callees(resolver, call, function, function.outline, owner):
            if accepts_keyword(resolver, callee, keyword, next_owner, hops + 1):
                return True
    return False


def _callees(
    resolver: NameResolver,
    call: ast.Call,
    caller: ResolvedName,
    outline: Outline,
    owner: ResolvedName,
) -> Iterator[tuple[ResolvedName, ResolvedName]]:
    """The functions that a call may reach, each with its class."""
    match call.func:
        case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=method):
            lineage = list(resolver.lineage(owner))
            own = [
                at for at, each in enumerate(lineage) if caller.dotted.startswith(f"{each.dotted}.")
            ]
            targets = [(base, method) for base in lineage[min(own, default=0) + 1 :]]
        case ast.Attribute(value=ast.Name(id="self" | "cls"), attr=method):
            targets = [(owner, method)]
        case _:
            symbol = resolver.evaluate(call.func, outline)
            targets = [(symbol, "")] if symbol else []
    for target, method in targets:
        if callee := callable_in(resolver, target, method):
            yield target, callee


def _calls_passing(function: ast.AST, variable: str) -> Iterator[ast.Call]:
    for node in ast.walk(function):
        if isinstance(node, ast.Call):
            unpacked = [dotted_name(word.value) for word in node.keywords if word.arg is None]
            if variable in unpacked:
                yield node


def _spells(node: ast.AST, word: str) -> bool:
    return string_in(node) == word or (isinstance(node, ast.keyword) and node.arg == word)


def _raises_for(function: ast.AST, word: str) -> bool:
    """Whether the function has `if "word" in kwargs: raise`, or `if kwargs: raise`."""
    for node in ast.walk(function):
        if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Raise):
            test = node.test
            subject = test.left if isinstance(test, ast.Compare) else test
            if word in (string_in(subject), dotted_name(subject)):
                return True
    return False


def _generates_init(node: ast.ClassDef) -> bool:
    decorators = [each.func if isinstance(each, ast.Call) else each for each in node.decorator_list]
    names = [dotted_name(each).rpartition(".")[2] for each in (*decorators, *node.bases)]
    return any(name in (*_GENERATORS, "NamedTuple") for name in names)


def _fields(resolver: NameResolver, owner: ResolvedName) -> Parameters:
    parameters = Parameters(positional=["self"])
    for each in reversed(list(resolver.lineage(owner))):
        for statement in each.binding.body if isinstance(each.binding, ast.ClassDef) else ():
            match statement:
                case ast.AnnAssign(target=ast.Name(id=name), value=value):
                    parameters.required |= set() if value else {name}
                case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call()):
                    pass
                case _:
                    continue
            parameters.positional.append(name)
            parameters.keywords.add(name.lstrip("_"))
    return parameters
