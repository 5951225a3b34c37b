"""Arithmetic and text as compiled languages have them, where that differs from Python.

An exported check carries the source of the functions that it uses, so they may need nothing but
`math` and each other.
"""

import math
from typing import Any


def c_divide(left: float, right: float) -> float:
    """C's `/`: -7 / 2 is -3, where Python's // gives -4."""
    if isinstance(left, int) and isinstance(right, int):
        return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    return left / right


def c_remainder(left: int, right: int) -> int:
    """C's `%`: -7 % 2 is -1, where Python's gives 1."""
    return abs(left) % abs(right) * (-1 if left < 0 else 1)


def uint32_t(value: float) -> int:
    return int(value) % 2**32


def uint64_t(value: float) -> int:
    return int(value) % 2**64


def wrap(value: int, bits: int, signed: bool) -> int:
    """What is left of a result in an integer of this many bits."""
    lowest = -(1 << (bits - 1)) if signed else 0
    return (value - lowest) % (1 << bits) + lowest


def to_integer(value: float, bits: int, signed: bool) -> int:
    """A cast: an integer wraps, a fraction stops at the type's limits, and NaN becomes 0."""
    if isinstance(value, int):
        return wrap(value, bits, signed)
    lowest = -(1 << (bits - 1)) if signed else 0
    return 0 if math.isnan(value) else int(max(lowest, min(lowest + (1 << bits) - 1, value)))


def float_divide(left: float, right: float) -> float:
    """Dividing by zero gives an infinity or NaN, where Python raises."""
    if right == 0:
        return left * math.copysign(math.inf, right)
    return left / right


def float_remainder(left: float, right: float) -> float:
    return math.nan if right == 0 or math.isinf(left) else math.fmod(left, right)


def is_power_of_two(value: int) -> bool:
    return value > 0 and not value & (value - 1)


def utf8_length(value: Any) -> int:
    """Go and Rust measure text in bytes, and Go's `len(nil)` is 0."""
    if value is None:
        return 0
    return len(value.encode(errors="replace") if isinstance(value, str) else value)


def utf16_length(value: Any) -> int:
    """Java and JavaScript count an emoji as two characters."""
    if isinstance(value, str):
        return len(value.encode("utf-16-le", "surrogatepass")) // 2
    return len(value)


def byte_at(text: str, position: int) -> int:
    if position < 0:
        raise IndexError("index out of range")
    return text.encode(errors="replace")[position]


def character_at(text: str, position: int) -> str:
    """Java's `charAt`, for which an emoji is two characters."""
    if not 0 <= position < utf16_length(text):
        raise IndexError("index out of range")
    unit = text.encode("utf-16-le", "surrogatepass")[2 * position : 2 * position + 2]
    return unit.decode("utf-16-le", "surrogatepass")


def as_word(value: Any, null: str) -> Any:
    """The other languages print `true`, `false` and their own word for null."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return null if value is None else value


def equals(receiver: Any, other: Any) -> bool:
    """Java's `receiver.equals(other)`."""
    if receiver is None:
        raise AttributeError("equals is called on null")
    return bool(receiver == other)


def equals_ignoring_case(receiver: str, other: str | None) -> bool:
    return receiver.lower() == (other and other.lower())
