"""Inputs from JSON and text, and values back to both."""

import ast
import json
import math
import re
from collections.abc import Collection, Mapping
from typing import Any

from errorkb.checks.errors import BudgetError, UnusableInputError
from errorkb.checks.evaluate.interpreter import Budget
from errorkb.checks.expression.infix import SPELLINGS
from errorkb.checks.expression.notation import show
from errorkb.checks.expression.operations import MAX_LENGTH
from errorkb.checks.expression.tree import A_FUNCTION, UNDEFINED, Const, Scalar, Symbol
from errorkb.checks.model import COLLECTIONS, NUMERIC, InputKind, Variable
from errorkb.text import shorten, storable

_MAX_NESTING = 20
_WORDS = {"none": None, "null": None, "nullptr": None, "true": True, "false": False}
_NUMBER = re.compile(r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|inf|nan)", re.I | re.A)
_WRAPPED = re.compile(r"(torch\.Size|o?dict_keys|frozenset|set)\((.*)\)", re.DOTALL)
# How a list of dtypes prints: [torch.float16, torch.bfloat16].
_NAMED_ITEMS = re.compile(r"[\[({]((?:[A-Za-z_]\w*+(?:\.\w++)++,? ?)++)[\])}]")
_WANTED = {
    InputKind.INT: "a whole number",
    InputKind.SIZE: "a whole number, 0 or more",
    InputKind.FLOAT: "a number",
    InputKind.NUMBER: "a number",
    InputKind.BOOL: "true or false",
    InputKind.STR: "text",
    InputKind.CHAR: "one character",
    InputKind.DICT: 'an object such as {"key": 1}',
    InputKind.ANY: "plain data",
}


def read_literal(text: str) -> Any:
    """The value that Python or JSON would print so. Any other text is itself."""
    word = text.strip()
    if word.lower() in _WORDS:
        return _WORDS[word.lower()]
    if len(word) > MAX_LENGTH:
        return text
    try:
        if _NUMBER.fullmatch(word):
            return int(word) if word.lstrip("+-").isdigit() else float(word)
        if wrapped := _WRAPPED.fullmatch(word):
            items = _parse(wrapped[2] or "[]")
            return {"torch.Size": tuple, "frozenset": set, "set": set}.get(wrapped[1], list)(items)
        if names := _NAMED_ITEMS.fullmatch(word):
            return [Symbol(each.strip()) for each in names[1].split(",") if each.strip()]
        return _parse(word) if word.startswith(("[", "(", "{", '"', "'", "0x")) else text
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, OverflowError):
        return text


def _parse(text: str) -> Any:
    try:
        value = json.loads(text)
    except ValueError:
        value = ast.literal_eval(text)
    if not _is_plain(value):
        raise ValueError(text)
    return value


def _is_plain(value: object, nesting: int = 0) -> bool:
    if isinstance(value, list | tuple | set | dict):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        return nesting < _MAX_NESTING and all(_is_plain(item, nesting + 1) for item in items)
    return value is None or isinstance(value, int | float | str)


def from_text(variable: Variable, text: str) -> Any:
    value = read_literal(text)
    if variable.kind in (InputKind.STR, InputKind.CHAR) and not isinstance(value, str):
        return None if value is None and variable.nullable else text
    if variable.kind in COLLECTIONS and value is text:
        raise _unusable(variable, text)
    return value


def as_text(value: object) -> str:
    """What to type for a value: `from_text` reads it back."""
    is_bare = isinstance(value, str) and value.isprintable() and value == value.strip()
    if isinstance(value, str) and is_bare and value and read_literal(value) is value:
        return str(value)
    return repr(str(value) if isinstance(value, str) else value)


def conform(variable: Variable, value: Any) -> Any:
    """The value as the input's type needs it. JSON has no tuples, sets, NaN or huge integers."""
    kind = variable.kind
    if isinstance(value, str) and (kind in NUMERIC or kind is InputKind.BOOL):
        value = read_literal(value)
    if value is None and variable.nullable:
        return None
    if variable.is_dynamic and _is_plain(value) and not _fits(kind, value):
        kind = InputKind.ANY
    if not _is_plain(value) or not _fits(kind, value):
        raise _unusable(variable, value)
    try:
        Budget().weigh(value)
        if kind in (InputKind.INT, InputKind.SIZE) and isinstance(value, float):
            return int(value)
        if isinstance(value, list) and kind in (InputKind.TUPLE, InputKind.SET):
            return tuple(value) if kind is InputKind.TUPLE else set(value)
    except BudgetError as error:
        raise UnusableInputError(f"{variable.name} is too large: {error}", variable.name) from None
    except TypeError:
        raise _unusable(variable, value) from None
    return value


def _fits(kind: InputKind | None, value: Any) -> bool:
    if kind in (InputKind.INT, InputKind.SIZE):
        is_whole = isinstance(value, int) or (isinstance(value, float) and value.is_integer())
        return is_whole and (kind is InputKind.INT or value >= 0)
    if kind in NUMERIC:
        return isinstance(value, int | float)
    if kind in (InputKind.STR, InputKind.DICT):
        return isinstance(value, str if kind is InputKind.STR else dict)
    if kind is InputKind.CHAR:
        return isinstance(value, str) and len(value) == 1
    if kind is InputKind.BOOL:
        return not isinstance(value, str)
    return kind not in COLLECTIONS or isinstance(value, Collection)


def _unusable(variable: Variable, value: object) -> UnusableInputError:
    wanted = _WANTED.get(variable.kind or InputKind.ANY, "a list such as [1, 2]")
    found = brief(value) if _is_plain(value) else "something else"
    return UnusableInputError(f"{variable.name} must be {wanted}, not {found}", variable.name)


def brief(value: object, language: str = "python") -> str:
    """A value for a sentence, shortened, and spelt as the language would."""
    try:
        if language in SPELLINGS and isinstance(value, Scalar):
            is_word = language == "javascript" and value in (UNDEFINED, A_FUNCTION)
            constant = Const(Symbol(value) if is_word else value)
            return storable(shorten(show(constant, language), 120))
        return storable(shorten(repr(value), 120))
    except ValueError:
        return "a number too long to print"


def json_safe(value: object) -> Any:
    if isinstance(value, str):
        return storable(str(value))
    if isinstance(value, float):
        return value if math.isfinite(value) else repr(value)
    if isinstance(value, int):
        # JavaScript would round a larger one.
        return value if abs(value) <= 2**53 else str(value)
    if isinstance(value, Mapping):
        return {storable(str(key)): json_safe(item) for key, item in value.items()}
    if isinstance(value, Collection):
        return [*map(json_safe, sorted(value, key=repr) if isinstance(value, set) else value)]
    return None if value is None else str(value)
