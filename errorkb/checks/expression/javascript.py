"""JavaScript's conversions, truth and comparisons, on plain data.

JSON has no `undefined` and no functions, so the texts "undefined" and "[Function]" stand for
them, as they do in a log. An exported check carries the source of the functions that it uses, so
they may need nothing but `math`, `re` and each other.
"""

import math
import re
from typing import Any

from errorkb.checks.expression.machine import utf16_length, wrap


def js_type(value: Any) -> str:
    if isinstance(value, str):
        return {"undefined": "undefined", "[Function]": "function"}.get(value, "string")
    if isinstance(value, bool):
        return "boolean"
    return "number" if isinstance(value, int | float) else "object"


def js_is_nullish(value: Any) -> bool:
    return value is None or value == "undefined"


def js_default(value: Any, otherwise: Any) -> Any:
    """The `??` operator."""
    return otherwise if js_is_nullish(value) else value


def js_truth(value: Any) -> bool:
    """Unlike in Python, an empty list is true and NaN is false."""
    if isinstance(value, int | float):
        return value != 0 and not math.isnan(value)
    return not js_is_nullish(value) and value != ""


def js_or(*values: Any) -> Any:
    return next(filter(js_truth, values), values[-1])


def js_text(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, float):
        return repr(js_result(value)).replace("inf", "Infinity").replace("nan", "NaN")
    if isinstance(value, list | tuple):
        return ",".join("" if js_is_nullish(item) else js_text(item) for item in value)
    return "[object Object]" if isinstance(value, dict) else str(value)


def js_number(value: Any) -> float:
    if value is None or isinstance(value, int | float):
        return float(value or 0)
    text = js_text(value).strip()
    if re.fullmatch(r"0x[\da-f]+|0o[0-7]+|0b[01]+", text, re.I | re.A):  # 0x1F
        return float(int(text, 0))
    # -1.5e3, Infinity
    is_decimal = re.fullmatch(r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?|Infinity)", text)
    return float(text or 0) if is_decimal or not text else math.nan


def js_result(number: float) -> float:
    """A whole number is kept as an integer, which prints without ".0"."""
    return int(number) if number.is_integer() and abs(number) < 1e21 else number


def js_to_number(value: Any) -> float:
    return js_result(js_number(value))


def js_parse_int(value: Any) -> float:
    digits = re.match(r"\s*([-+]?\d+)", js_text(value), re.A)  # "12px" is 12
    return js_result(float(digits[1])) if digits else math.nan


def js_int32(value: Any) -> int:
    number = js_number(value)
    return wrap(int(number), 32, True) if math.isfinite(number) else 0


def js_acts_as_text(value: Any) -> bool:
    """Whether `+` and `<` take the value as text, as they do a list, an object or a function."""
    return not (js_is_nullish(value) or isinstance(value, int | float))


def js_add(left: Any, right: Any) -> Any:
    if js_acts_as_text(left) or js_acts_as_text(right):
        return js_text(left) + js_text(right)
    return js_result(js_number(left) + js_number(right))


def js_order(left: Any, right: Any) -> float:
    """Below, at or above 0 as `left` is to `right`, or NaN if they have no order."""
    if js_acts_as_text(left) and js_acts_as_text(right):
        left, right = js_text(left), js_text(right)
    else:
        left, right = js_number(left), js_number(right)
    return 0 if left == right else -1 if left < right else 1 if left > right else math.nan


def js_same(left: Any, right: Any) -> bool:
    """The `===` operator. Two lists or objects that were written apart are never the same."""
    is_object = isinstance(left, list | tuple | dict) or js_type(left) == "function"
    return js_type(left) == js_type(right) and left == right and not is_object


def js_alike(left: Any, right: Any) -> bool:
    """The `==` operator."""
    if js_is_nullish(left) or js_is_nullish(right):
        return js_is_nullish(left) and js_is_nullish(right)
    return js_same(left, right) if js_type(left) == js_type(right) else js_order(left, right) == 0


def js_includes(item: Any, collection: Any) -> bool:
    if js_type(collection) == "string":
        return js_text(item) in collection
    if not isinstance(collection, list | tuple):
        raise TypeError("includes is not a function")
    return any(js_same(item, each) for each in collection)


def js_length(value: Any) -> Any:
    if js_is_nullish(value):
        raise TypeError(f"Cannot read properties of {js_text(value)} (reading 'length')")
    if js_type(value) == "function":
        return 0
    return utf16_length(value) if isinstance(value, str | list | tuple) else "undefined"


def js_string(value: Any) -> str:
    """The receiver of a method that only strings have."""
    if js_type(value) != "string":
        raise TypeError(f"{js_text(value)} is not a string")
    return str(value)


def js_is_finite(value: Any) -> bool:
    return js_type(value) == "number" and math.isfinite(value)


def js_is_integer(value: Any) -> bool:
    return js_is_finite(value) and value == int(value)


def js_is_array(value: Any) -> bool:
    return isinstance(value, list | tuple)


def js_floor(value: Any) -> float:
    number = js_number(value)
    return math.floor(number) if math.isfinite(number) else number


def js_max(*values: Any) -> float:
    numbers = [js_number(value) for value in values]
    return math.nan if any(map(math.isnan, numbers)) else js_result(max(numbers))


def js_min(*values: Any) -> float:
    return -js_max(*(-js_number(value) for value in values))
