"""Values as JSON, so that a scan can keep what every walk would otherwise work out again."""

import ast
from collections.abc import Callable
from typing import Any

from errorkb.preflight.model.access import settled
from errorkb.preflight.model.objects import (
    ClassValue,
    EnumMember,
    External,
    FunctionValue,
    Instance,
    ModuleValue,
    SourceLine,
    TypeHint,
    Variables,
)
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    NO_SOURCES,
    SCALARS,
    UNKNOWN,
    DictValue,
    ListValue,
    Perhaps,
    SetValue,
    Traced,
    Value,
    held,
    sources_of,
    traced,
)

_DEEPEST = 12
_MOST_NODES = 100_000
_SEQUENCES: dict[str, type] = {"tuple": tuple, "list": ListValue, "set": SetValue, "names": list}
_TAGS = {kind: tag for tag, kind in _SEQUENCES.items()}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


class NotFreezableError(Exception):
    """The value is too large."""


class Freezer:
    """Scalars stand for themselves, and anything else is a list that starts with a tag."""

    def __init__(self) -> None:
        self.sources = NO_SOURCES
        self._room = _MOST_NODES

    def freeze(self, value: Value, depth: int = 0) -> Any:
        self._room -= 1
        kind = type(value)
        self.sources |= sources_of(value)
        if self._room < 0:
            raise NotFreezableError
        if kind in SCALARS and kind is not bytes:
            return value
        if depth > _DEEPEST:
            return ["unknown"]
        return self._tagged(value, lambda each: self.freeze(each, depth + 1))

    def _tagged(self, value: Value, inner: Callable[[Value], Any]) -> list[Any]:
        if type(value) in _TAGS:
            return [_TAGS[type(value)], *map(inner, value)]
        match value:
            case Traced():
                return ["traced", inner(value.value), sorted(value.sources)]
            case Perhaps():
                return ["perhaps", inner(value.value)]
            case DictValue(factory=None):
                return ["dict", value.is_open, [[inner(k), inner(v)] for k, v in value.items()]]
            case External() | SourceLine():
                return [type(value).__name__, *value]
            case TypeHint():
                return ["hint", inner(value.origin), inner(value.args)]
        return _object(value, inner)


def _object(value: Value, inner: Callable[[Value], Any]) -> list[Any]:
    match value:
        case ClassValue():
            return ["class", value.module, value.name]
        case EnumMember():
            return ["member", inner(value.cls), value.attributes["name"]]
        case Instance():
            attributes = {name: inner(each) for name, each in value.attributes.items()}
            return ["instance", inner(value.cls), value.is_open, attributes]
        case FunctionValue(owner=None):
            return _function(value, inner)
    return ["unknown"]


def _function(function: FunctionValue, inner: Callable[[Value], Any]) -> list[Any]:
    """Its place, and the variables of the functions around it that it uses."""
    used = {each.id for each in ast.walk(function.node) if isinstance(each, ast.Name)}
    captured: dict[str, Any] = {}
    scope = function.closure
    while scope.parent:
        names = sorted(used & scope.attributes.keys() - captured.keys())
        captured |= {name: inner(held(settled(scope.attributes, name))) for name in names}
        scope = scope.parent
    place = [function.node.lineno, function.node.col_offset]
    return [
        "function",
        scope.module.name,
        place,
        captured,
        [*map(inner, function.defaults.values())],
    ]


def thaw(walk: Walk, data: Any) -> Value:
    if not isinstance(data, list):
        return data
    tag, *parts = data
    if tag in _SEQUENCES:
        return _SEQUENCES[tag](thaw(walk, each) for each in parts)
    return _THAWERS[tag](walk, *parts) if tag in _THAWERS else UNKNOWN


def _thaw_dict(walk: Walk, is_open: bool, pairs: list[Any]) -> Value:
    table = DictValue((thaw(walk, key), thaw(walk, each)) for key, each in pairs)
    table.is_open = is_open
    return table


def _thaw_class(walk: Walk, module: str, name: str) -> Value:
    found = walk.attribute(walk.module(module), name)
    return found if isinstance(found, ClassValue) else UNKNOWN


def _thaw_instance(
    walk: Walk, frozen_class: Any, is_open: bool, attributes: dict[str, Any]
) -> Value:
    if (cls := thaw(walk, frozen_class)) is UNKNOWN:
        return UNKNOWN
    made = Instance(cls, 0, **{name: thaw(walk, each) for name, each in attributes.items()})
    made.is_open = is_open
    return made


def _thaw_function(
    walk: Walk, name: str, place: list[int], captured: dict[str, Any], defaults: list[Any]
) -> Value:
    module = walk.module(name)
    if not isinstance(module, ModuleValue) or not (node := _function_at(walk, module, place)):
        return UNKNOWN
    closure = Variables(module, module.variables, 0)
    closure.attributes = {name: thaw(walk, each) for name, each in captured.items()}
    function = FunctionValue(node, closure, getattr(node, "name", "<lambda>"))
    nodes = filter(None, [*node.args.defaults, *node.args.kw_defaults])
    function.defaults = dict(zip(nodes, (thaw(walk, each) for each in defaults), strict=False))
    return function


def _function_at(walk: Walk, module: ModuleValue, place: list[int]) -> Any:
    key = module.path, *place
    if key not in walk.singletons:
        tree = walk.source.tree(module.path)
        walk.singletons[key] = _search(walk, module.path, tree.body if tree else [], place)
    return walk.singletons[key]


def _search(walk: Walk, path: str, block: list[ast.stmt], place: list[int]) -> Any:
    # A body that is not parsed yet seems to end early, so go by where statements start.
    for outer in [each for each in block if each.lineno <= place[0]][-1:]:
        if isinstance(outer, ast.ClassDef):
            return _search(walk, path, outer.body, place)
        if isinstance(outer, ast.FunctionDef | ast.AsyncFunctionDef):
            walk.source.body(path, outer)
        functions = (each for each in ast.walk(outer) if isinstance(each, _FUNCTIONS))
        return next((each for each in functions if [each.lineno, each.col_offset] == place), None)
    return None


_THAWERS: dict[str, Callable[..., Value]] = {
    "traced": lambda walk, value, sources: traced(thaw(walk, value), frozenset(sources)),
    "perhaps": lambda walk, value: Perhaps(thaw(walk, value)),
    "dict": _thaw_dict,
    "External": lambda walk, name: External(name),
    "SourceLine": lambda walk, path, line: SourceLine(path, line),
    "hint": lambda walk, origin, args: TypeHint(thaw(walk, origin), thaw(walk, args)),
    "class": _thaw_class,
    "member": lambda walk, cls, name: getattr(thaw(walk, cls), "members", {}).get(name, UNKNOWN),
    "instance": _thaw_instance,
    "function": _thaw_function,
}
