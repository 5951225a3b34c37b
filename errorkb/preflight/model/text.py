"""Values as the walked program would print them."""

import re

from errorkb.preflight.model.objects import ClassValue, EnumMember, External, Thrown
from errorkb.preflight.model.values import (
    ABSENT,
    MOST_ITEMS,
    DictValue,
    NotPlainError,
    Unknown,
    Unwrapper,
    Value,
    bare,
    plain_or,
    sources_of,
    traced,
)

GAP = "…"
# One field of a printf-style or a brace-style format: "%5.2f", "%(name)s", "{}", "{size:>4}".
_PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?([-#0 +]*\d{0,3}(?:\.\d{1,3})?[a-zA-Z%])")
_BRACE_FIELD = re.compile(r"\{\{|\}\}|\{([^{}!:]*)(?:!(\w))?(?::([^{}]*))?\}")
# A width that would fill the memory: "{:999999999}".
_HUGE_WIDTH = re.compile(r"\d{4}")


def formatted(value: Value, conversion: str = "", spec: str = "") -> Value:
    inner = bare(value)
    if isinstance(inner, Thrown):
        return inner.message
    if isinstance(inner, Unknown):
        return Unknown(inner.sources, text=inner.text or GAP)
    if isinstance(inner, EnumMember | ClassValue | External):
        # How these print depends on the class and on Python's version.
        name = inner.attributes["name"] if isinstance(inner, EnumMember) else inner.name
        return Unknown(sources_of(value), text=name)
    unwrapper = Unwrapper()
    try:
        data = unwrapper.plain(value)
        shown = repr(data) if conversion == "r" else data
        text = format(shown, "" if _HUGE_WIDTH.search(spec) else spec)
    except (NotPlainError, TypeError, ValueError):
        return Unknown(unwrapper.sources, text=GAP)
    return traced(text, unwrapper.sources)


def concatenated(parts: list[Value]) -> Value:
    text = "".join(map(text_of, parts))
    if len(text) > MOST_ITEMS:
        return Unknown(sources_of(*parts))
    if all(type(bare(each)) is str for each in parts):
        return traced(text, sources_of(*parts))
    return Unknown(sources_of(*parts), text=text)


def text_of(value: Value) -> str:
    """As much of the value's text as is known."""
    if type(inner := bare(value)) is str:
        return inner
    shown = bare(formatted(value))
    return shown if type(shown) is str else getattr(shown, "text", "") or GAP


def percent_formatted(template: Value, argument: Value) -> Value:
    inner = bare(argument)
    values = iter(inner if type(inner) is tuple else (argument,))
    text, parts, end = text_of(template), [], 0
    for match in _PERCENT_FIELD.finditer(text):
        parts.append(text[end : match.start()])
        end = match.end()
        if match[2] == "%":
            parts.append("%")
        elif match[1]:
            named = inner if type(inner) is DictValue else {}
            parts.append(_percent_field(match[2], named.get(match[1], Unknown())))
        else:
            parts.append(_percent_field(match[2], next(values, Unknown())))
    return _like(template, concatenated([*parts, text[end:]]))


def _percent_field(spec: str, value: Value) -> Value:
    if spec in ("s", "r"):
        return formatted(value, spec)
    try:
        return traced(f"%{spec}" % (plain_or(value, ABSENT),), sources_of(value))
    except (TypeError, ValueError, OverflowError):
        return Unknown(sources_of(value))


def brace_formatted(template: Value, args: tuple[Value, ...], named: dict[str, Value]) -> Value:
    fields = {str(position): each for position, each in enumerate(args)} | named
    values = iter(args)
    text, parts, end = text_of(template), [], 0
    for match in _BRACE_FIELD.finditer(text):
        parts.append(text[end : match.start()])
        end = match.end()
        if match[1] is None:
            parts.append(match[0][0])
        else:
            value = fields.get(match[1], Unknown()) if match[1] else next(values, Unknown())
            parts.append(formatted(value, match[2] or "", match[3] or ""))
    return _like(template, concatenated([*parts, text[end:]]))


def _like(template: Value, result: Value) -> Value:
    if type(template) is Unknown:
        return Unknown(sources_of(template, result), text=text_of(result))
    return traced(result, sources_of(template))
