"""A check as JSON. The format is released: add to it, and change nothing.

"length"             an input            ["text", "auto"]            a string
4, 1.5, true, null   themselves          ["symbol", "Mode.FAST"]     a named value
["<", "n", 4]        an operation        ["item", "rate"]            a comprehension's variable
["+:i32", "n", 4]    an operation's variant, here on 32-bit integers
"""

import math
from collections.abc import Iterable
from typing import Any, TypeVar

from errorkb.checks.errors import MalformedCheckError
from errorkb.checks.expression.operations import MAX_BITS, OPERATIONS, PLAIN_TYPES
from errorkb.checks.expression.tree import (
    COMPREHENSIONS,
    MAX_DEPTH,
    MAX_NODES,
    Const,
    Input,
    Item,
    Node,
    Op,
    Scalar,
    Symbol,
)
from errorkb.checks.expression.variants import VARIANTS
from errorkb.checks.model import (
    Channel,
    Check,
    Condition,
    ConditionRole,
    InputKind,
    Setting,
    Variable,
)
from errorkb.patterns import Hole, Template
from errorkb.text import shorten, storable

VERSION = 1
_SETTING_TEXTS = ("owner", "flag", "within", "doc")
T = TypeVar("T")


def dump(check: Check) -> dict[str, Any]:
    told = {name: each for name, each in check.declared.items() if each != Variable(name)}
    used = set(check.names) if told else ()
    return {
        "version": VERSION,
        "language": check.language,
        "conditions": [[each.role.value, dump_node(each.test)] for each in check.conditions],
        "message": [
            storable(part) if isinstance(part, str) else {k: storable(v) for k, v in part.items()}
            for part in check.template.to_json()
        ],
        "holes": [dump_node(hole) for hole in check.holes],
        "inputs": [_dump_variable(each) for name, each in told.items() if name in used],
        **({"arguments": list(check.arguments)} if check.arguments else {}),
    }


def dump_node(node: Node) -> Any:
    if isinstance(node, Op):
        return [f"{node.name}:{node.variant}".removesuffix(":"), *map(dump_node, node.args)]
    if isinstance(node, Input):
        return storable(node.name)
    if isinstance(node, Item):
        return ["item", node.name]
    if isinstance(node.value, str):
        return ["symbol" if isinstance(node.value, Symbol) else "text", storable(node.value)]
    # JSON has no infinity, and PostgreSQL would hand 1e20 back as an integer.
    if isinstance(node.value, float) and not abs(node.value) < 1e15:
        return ["float", ["text", repr(node.value)]]
    return node.value


def dump_setting(setting: Setting) -> dict[str, Any]:
    fields = {
        "channel": setting.channel.value,
        "name": storable(setting.name),
        **{key: storable(getattr(setting, key)) for key in _SETTING_TEXTS},
        "choices": list(setting.choices),
        "rules": [dump_node(rule) for rule in setting.rules],
        "checkedElsewhere": setting.checked_elsewhere,
    }
    default = {} if setting.default is None else {"default": setting.default}
    return {key: value for key, value in fields.items() if value} | default


def _dump_variable(variable: Variable) -> dict[str, Any]:
    fields = {
        "name": storable(variable.name),
        "type": variable.kind and variable.kind.value,
        "nullable": variable.nullable,
        "opaque": variable.opaque,
        "setting": variable.setting and dump_setting(variable.setting),
    }
    return {key: value for key, value in fields.items() if value}


def load(stored: object) -> Check:
    """Read a check that may have come from anywhere."""
    try:
        return _CheckLoader().check(_typed(stored, dict, "a check"))
    except ValueError as error:
        raise MalformedCheckError(f"malformed check: {shorten(str(error), 200)}") from None


def _typed(value: object, expected: type[T], what: str) -> T:
    if not isinstance(value, expected):
        raise ValueError(f"{what} must be a {expected.__name__}, not {type(value).__name__}")
    if isinstance(value, str) and storable(value) != value:
        raise ValueError(f"{what} holds a NUL or half a surrogate pair")
    return value


def _field(fields: dict[str, Any], key: str, expected: type[T]) -> T:
    return _typed(fields.get(key, expected()), expected, f'"{key}"')


def _scalar(value: object) -> Scalar:
    if isinstance(value, str):
        return _typed(value, str, "a constant")
    if value is None or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, int) and value.bit_length() <= MAX_BITS:
        return value
    raise ValueError("a constant must be text, null, true, false or a number of ordinary size")


def _template(parts: Iterable[object]) -> Template:
    def hole(fields: dict[str, Any]) -> Hole:
        return Hole(*(_field(fields, key, str) for key in ("name", "conversion", "spec")))

    return Template.of(
        hole(part) if isinstance(part, dict) else _typed(part, str, "a part of the message")
        for part in parts
    )


class _CheckLoader:
    def __init__(self) -> None:
        self._nodes = 0

    def check(self, fields: dict[str, Any]) -> Check:
        if (version := _field(fields, "version", int)) != VERSION:
            raise ValueError(f"its version is {version}, and this errorkb reads {VERSION}")
        conditions = tuple(map(self._condition, _field(fields, "conditions", list)))
        if not any(condition.role is ConditionRole.GUARD for condition in conditions):
            raise ValueError("no condition is a guard")
        template = _template(_field(fields, "message", list))
        holes = tuple(map(self._node, _field(fields, "holes", list)))
        if len(holes) != len(template.holes):
            raise ValueError(f"{len(template.holes)} holes but {len(holes)} expressions for them")
        declared = {each.name: each for each in map(self._variable, _field(fields, "inputs", list))}
        arguments = tuple(
            _typed(each, str, "an argument") for each in _field(fields, "arguments", list)
        )
        return Check(
            _field(fields, "language", str), conditions, template, holes, declared, arguments
        )

    def _condition(self, pair: object) -> Condition:
        if not isinstance(pair, list) or len(pair) != 2:
            raise ValueError("a condition must be a role and a test")
        return Condition(ConditionRole(_typed(pair[0], str, "a role")), self._node(pair[1]))

    def _variable(self, entry: object) -> Variable:
        fields = _typed(entry, dict, "an input")
        kind, setting = _field(fields, "type", str), _field(fields, "setting", dict)
        return Variable(
            _field(fields, "name", str),
            InputKind(kind) if kind else None,
            _field(fields, "nullable", bool),
            _field(fields, "opaque", bool),
            self._setting(setting) if setting else None,
        )

    def _setting(self, fields: dict[str, Any]) -> Setting:
        owner, flag, within, doc = (_field(fields, key, str) for key in _SETTING_TEXTS)
        return Setting(
            Channel(_field(fields, "channel", str)),
            _field(fields, "name", str),
            owner,
            flag,
            within,
            doc,
            _scalar(fields.get("default")),
            tuple(map(_scalar, _field(fields, "choices", list))),
            tuple(map(_CheckLoader()._node, _field(fields, "rules", list))),
            _field(fields, "checkedElsewhere", bool),
        )

    def _node(self, stored: object, depth: int = 1) -> Node:
        self._nodes += 1
        if depth > MAX_DEPTH or self._nodes > MAX_NODES:
            raise ValueError(f"it is deeper than {MAX_DEPTH} or larger than {MAX_NODES:,} nodes")
        match stored:
            case str():
                return Input(_typed(stored, str, "an input's name"))
            case ["text" | "symbol" | "item" as tag, text]:
                text = _typed(text, str, f'"{tag}"')
                return (
                    Item(text) if tag == "item" else Const(text if tag == "text" else Symbol(text))
                )
            case [str(name), *args]:
                return _operation(name, tuple(self._node(arg, depth + 1) for arg in args))
        return Const(_scalar(stored))


def _operation(written: str, args: tuple[Node, ...]) -> Op:
    name, _, variant = written.partition(":")
    if name not in OPERATIONS or (variant and (name, variant) not in VARIANTS):
        raise ValueError(f"unknown operation {written!r}")
    if not OPERATIONS[name].fewest <= len(args) <= OPERATIONS[name].most:
        raise ValueError(f"{name!r} cannot take {len(args)} operands")
    if name == "isinstance" and not all(
        isinstance(arg, Const) and arg.value in PLAIN_TYPES for arg in args[1:]
    ):
        raise ValueError("'isinstance' takes the names of plain types")
    if name in COMPREHENSIONS and not _is_target(args[1]):
        raise ValueError(f"the target of {name!r} must be an item or a tuple of them")
    return Op(name, args, variant)


def _is_target(node: Node) -> bool:
    if isinstance(node, Op):
        return node.name == "()" and all(map(_is_target, node.args))
    return isinstance(node, Item)
