"""The constants and types that a file's names stand for."""

import ast
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from errorkb.checks.expression.python_syntax import Translator, dotted
from errorkb.checks.expression.tree import Const, Input, Node, Op, Scalar, input_names
from errorkb.checks.model import InputKind

_KINDS = {
    **{
        kind.value: kind for kind in (InputKind.INT, InputKind.FLOAT, InputKind.BOOL, InputKind.STR)
    },
    **dict.fromkeys(("list", "List", "Sequence"), InputKind.LIST),
    **dict.fromkeys(("tuple", "Tuple", "Size"), InputKind.TUPLE),
    **dict.fromkeys(("set", "Set", "frozenset"), InputKind.SET),
    **dict.fromkeys(("dict", "Dict", "Mapping"), InputKind.DICT),
}
_WRAPPERS = frozenset({"Annotated", "A", "SkipValidation", "Final", "InitVar"})
_MOST_HOPS = 4


class Type(NamedTuple):
    kind: InputKind | None = None
    nullable: bool = False
    # Every allowed value, where the type is only Literals.
    choices: tuple[Scalar, ...] = ()
    classes: tuple[str, ...] = ()


_UNTYPED = Type()
_NONE = Type(nullable=True)


class ModuleNames:
    def __init__(
        self, module: ast.Module, path: str, constant: Callable[[str], ast.expr | None]
    ) -> None:
        self.module = module
        self.path = path
        self._constant = constant
        self._values: dict[tuple[str, bool], Node | None] = {}
        self._types: dict[str | ast.expr, Type] = {}

    @cached_property
    def classes(self) -> dict[str, ast.ClassDef]:
        return {each.name: each for each in self.module.body if isinstance(each, ast.ClassDef)}

    @cached_property
    def _assigned(self) -> set[str]:
        statements = (
            each for each in self.module.body if isinstance(each, ast.Assign | ast.AnnAssign)
        )
        return {
            target.id
            for each in statements
            for target in (each.targets if isinstance(each, ast.Assign) else [each.target])
            if isinstance(target, ast.Name)
        }

    def value(self, name: str, keys_suffice: bool = False) -> Node | None:
        """Lower-case names, switches and empty tables are no constants: programs change them."""
        key = (name, keys_suffice)
        if key not in self._values:
            self._values[key] = None
            parts = name.split(".")
            is_constant = parts[-1].isupper() or "upported" in parts[-1]
            if is_constant and "envs" not in parts and (node := self._constant(name)):
                self._values[key] = self._evaluable(node, parts[0] in self._assigned, keys_suffice)
        return self._values[key]

    def _evaluable(self, node: ast.expr, is_ours: bool, keys_suffice: bool) -> Node | None:
        translator = _ConstantTranslator(self if is_ours else None)
        tree = translator.members(node) if keys_suffice else translator.comparand(node)
        return None if input_names(tree) or is_placeholder(tree) else tree

    def type_of(self, annotation: ast.expr | None) -> Type:
        if annotation is None:
            return _UNTYPED
        key = dotted(annotation) or annotation
        if key not in self._types:
            self._types[key] = self._type_of(annotation)
        return self._types[key]

    def _type_of(self, annotation: ast.expr) -> Type:
        members = list(self._members(annotation, 0))
        stated = [each for each in members if each != _NONE]
        kinds = {each.kind for each in stated}
        kind = InputKind.NUMBER if kinds == {InputKind.INT, InputKind.FLOAT} else None
        is_closed = all(each.choices for each in stated)
        return Type(
            kinds.pop() if len(kinds) == 1 else kind,
            len(stated) < len(members),
            tuple(choice for each in stated for choice in each.choices) if is_closed else (),
            tuple(name for each in stated for name in each.classes),
        )

    def _members(self, node: ast.expr, hops: int) -> Iterator[Type]:
        match node:
            case ast.Constant(None):
                yield _NONE
            case ast.Constant(str(name)):
                yield Type(classes=(name.partition(" ")[0].rpartition(".")[2],))
            case ast.BinOp(left, ast.BitOr(), right):
                yield from (*self._members(left, hops), *self._members(right, hops))
            case ast.Subscript(generic, inner):
                arguments = inner.elts if isinstance(inner, ast.Tuple) else [inner]
                yield from self._generic(
                    (dotted(generic) or "").rpartition(".")[2], arguments, hops
                )
            case _:
                yield from self._named(dotted(node) or "", hops)

    def _generic(self, name: str, arguments: list[ast.expr], hops: int) -> Iterator[Type]:
        if name in ("Optional", "Union") or name in _WRAPPERS:
            for each in arguments[:1] if name in _WRAPPERS else arguments:
                yield from self._members(each, hops)
            yield from [_NONE] * (name == "Optional")
        elif name == "Literal":
            yield from map(_literal_type, arguments)
        else:
            yield Type(_KINDS.get(name))

    def _named(self, name: str, hops: int) -> Iterator[Type]:
        last = name.rpartition(".")[2]
        alias = None if last in _KINDS or hops > _MOST_HOPS or not name else self._constant(name)
        if isinstance(alias, ast.Subscript | ast.BinOp):
            yield from self._members(alias, hops + 1)
        else:
            yield Type(_KINDS[last]) if last in _KINDS else Type(classes=(last,))


def _literal_type(node: ast.expr) -> Type:
    value = literal(node)
    if value is None:
        return Type(nullable=isinstance(node, ast.Constant))
    return Type(_KINDS[type(value).__name__], choices=(value,))


def literal(node: ast.expr | None) -> Scalar:
    """A short text or an ordinary number, and otherwise None."""
    match node:
        case ast.Constant(str(text)) if len(text) <= 200 and text.isprintable():
            return text
        case ast.Constant(int(number) | float(number)) if abs(number) < 1e15:
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))) if number < 1e15:
            return -number
    return None


def is_placeholder(tree: Node) -> bool:
    """None, a switch or an empty collection: a first value that other code replaces or fills."""
    if isinstance(tree, Const):
        return isinstance(tree.value, bool | None)
    return isinstance(tree, Op) and not tree.args


class _ConstantTranslator(Translator):
    """Names in another file's constant are in that file's scope, so they are not followed."""

    def __init__(self, names: ModuleNames | None) -> None:
        super().__init__()
        self._names = names

    def name(self, node: ast.expr, text: str) -> Node:
        return (self._names and self._names.value(text)) or Input(text)

    def unknown(self, node: ast.expr) -> Input:
        return Input("")
