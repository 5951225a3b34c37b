"""The types that a translator tracks, and the constants of each."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from errorkb.checks.expression import tree
from errorkb.checks.expression.tree import Const, Input, Op
from errorkb.checks.expression.variants import FLOAT, INTEGERS
from errorkb.checks.model import InputKind, Variable
from errorkb.scanner.languages.common.strings import unescape
from errorkb.text import storable

# A value's type is one of these, FLOAT, a key of INTEGERS, or "" where the file does not say.
BOOL, CHAR, STR = "bool", "char", "str"
# A whole number that takes the type of whatever it meets, as in Go and Rust.
LITERAL = "literal"
# Known to be none of the above.
OBJECT = "object"

KINDS = {BOOL: InputKind.BOOL, CHAR: InputKind.CHAR, STR: InputKind.STR, FLOAT: InputKind.FLOAT}
KINDS |= {
    name: InputKind.INT if signed else InputKind.SIZE for name, (_, signed) in INTEGERS.items()
}
KINDS[LITERAL] = InputKind.NUMBER


class Typed(NamedTuple):
    node: tree.Node
    type: str = ""


def text_constant(content: str, type_name: str = STR, *, is_raw: bool = False) -> Typed | None:
    """None for text that a database could not store, or that has bytes or colour codes in it."""
    value = content if is_raw else unescape(content)
    if type_name == CHAR and len(value) == 1:
        return (
            Typed(Const(value), CHAR) if value.isprintable() else Typed(Const(ord(value)), LITERAL)
        )
    is_usable = storable(value) == value and not re.search(r"\\(?:x|u001|033)", content)
    return Typed(Const(value), STR) if is_usable and type_name == STR else None


def number_constant(digits: str, whole_type: str) -> Typed | None:
    """`digits` has no suffix: "1_000", "0x1F", "017", "1.5e3"."""
    digits = digits.replace("_", "").lower()
    if len(digits) > 70:
        return None
    try:
        if re.fullmatch(r"\d+|0[xob][\da-f]+", digits):
            return Typed(Const(int(digits, 8 if re.fullmatch(r"0\d+", digits) else 0)), whole_type)
        return Typed(Const(float(digits)), FLOAT)
    except ValueError:
        return None


def always_fits(value: Typed, target: str, variables: Mapping[str, Variable]) -> bool:
    """Whether a cast to an integer type can never change the value."""
    bits, signed = INTEGERS[target]
    if isinstance(value.node, Const) and isinstance(value.node.value, int):
        return -(signed << bits - 1) <= value.node.value < 1 << bits - signed
    if value.type not in INTEGERS:
        return value.type == LITERAL
    own_bits, own_signed = INTEGERS[value.type]
    is_size = isinstance(value.node, Op) and value.node.name == "len"
    if isinstance(value.node, Input) and own_signed:
        is_size = variables[value.node.name].kind is InputKind.SIZE
    if is_size:
        return bits >= 64 or own_bits - own_signed <= bits - signed
    return own_signed <= signed and own_bits - own_signed <= bits - signed
