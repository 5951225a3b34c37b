"""The `typing` module, since parsers are often built from a class's annotations."""

import ast

from errorkb.preflight.library.registry import constant, stands_for
from errorkb.preflight.model.logic import BUILTIN_TYPES
from errorkb.preflight.model.objects import ClassValue, External, RecordField, TypeHint, Variables
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import ABSENT, UNKNOWN, DictValue, Unknown, Value, bare
from errorkb.preflight.program import parsed

UNION = External("typing.Union")
LITERAL = External("typing.Literal")
ANNOTATED = External("typing.Annotated")
NONE_TYPE = External("NoneType")
INIT_VAR = External("dataclasses.InitVar")

constant("typing.TYPE_CHECKING", lambda walk: False)
constant("types.NoneType", lambda walk: NONE_TYPE)
# `X | Y` and `Union[X, Y]` are one thing here, as they are from Python 3.14.
constant("types.UnionType", lambda walk: UNION)


def union_of(members: list[Value]) -> Value:
    found: list[Value] = []
    for member in members:
        parts = member.args if is_hint(member, UNION) else [NONE_TYPE if member is None else member]
        found += [
            each for each in parts if not any(each is old or _same(each, old) for old in found)
        ]
    return found[0] if len(found) == 1 else TypeHint(UNION, tuple(found[:64]))


def _same(first: Value, second: Value) -> bool:
    return type(first) is External and type(second) is External and first == second


def is_hint(value: Value, origin: External) -> bool:
    return isinstance(value, TypeHint) and _same(value.origin, origin)


def subscripted(owner: Value, key: Value) -> Value:
    args = tuple(map(bare, key)) if type(key) is tuple else (key,)
    if not isinstance(owner, External):
        return TypeHint(owner, args) if isinstance(owner, ClassValue) else owner
    module, _, name = owner.name.rpartition(".")
    if owner.name in ("typing.Union", "typing.Optional"):
        return union_of([*args, *[None] * (name == "Optional")])
    if owner == LITERAL:
        args = tuple(
            each for arg in args for each in (arg.args if is_hint(arg, LITERAL) else [arg])
        )
    if module == "typing" and name.lower() in BUILTIN_TYPES:
        return TypeHint(External(name.lower()), args)
    if owner.name == "pydantic.SkipValidation":
        return TypeHint(ANNOTATED, (*args, owner))
    is_generic = module in ("", "typing", "dataclasses", "collections", "collections.abc")
    return TypeHint(owner, args) if is_generic else UNKNOWN


def hint_of(walk: Walk, field: RecordField) -> Value:
    if field.hint is ABSENT:
        field.hint = annotation_value(walk, field.node.annotation, field.variables)
    return field.hint


def annotation_value(walk: Walk, node: ast.expr, variables: Variables) -> Value:
    match node:
        case ast.Constant(str(text)):
            match parsed(text.strip()):
                case ast.Module([ast.Expr(inner)]):
                    return bare(walk.evaluate(inner, variables))
    return bare(walk.evaluate(node, variables))


def without_extras(hint: Value) -> tuple[Value, tuple[Value, ...]]:
    """A hint, and what `Annotated` adds to it."""
    return (hint.args[0], hint.args[1:]) if is_hint(hint, ANNOTATED) else (hint, ())


def members_of(hint: Value) -> tuple[Value, ...]:
    return tuple(hint.args) if is_hint(hint, UNION) else (hint,)


@stands_for("typing.get_origin")
def _get_origin(walk: Walk, hint: Value) -> Value:
    hint = bare(hint)
    return hint.origin if isinstance(hint, TypeHint) else UNKNOWN if type(hint) is Unknown else None


@stands_for("typing.get_args")
def _get_args(walk: Walk, hint: Value) -> Value:
    hint = bare(hint)
    is_hidden = type(hint) is Unknown or (type(hint) is External and "." in hint.name)
    return hint.args if isinstance(hint, TypeHint) else UNKNOWN if is_hidden else ()


@stands_for("typing.get_type_hints")
def _get_type_hints(walk: Walk, cls: Value, include_extras: Value = False) -> Value:
    hints = {name: hint_of(walk, each) for name, each in bare(cls).all_fields().items()}
    if not include_extras:
        hints = {name: without_extras(each)[0] for name, each in hints.items()}
    return DictValue(hints.items(), walk.region)


@stands_for("typing.cast")
def _cast(walk: Walk, hint: Value, value: Value) -> Value:
    return value


@stands_for("typing.TypeVar")
def _type_variable(walk: Walk, *args: Value, **keywords: Value) -> Value:
    return External("typing.Any")
