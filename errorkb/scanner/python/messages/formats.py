"""Fills `%` and `str.format` strings with values that are known only by name."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from string import Formatter

from errorkb.patterns import UNKNOWN, Hole, Template
from errorkb.scanner.python.messages.variants import Variants, joined, one

_PERCENT = re.compile(
    r"%(?:\((?P<key>[^()]*+)\))?(?P<flags>[-+#0]*+)(?P<width>\*|\d*+)"
    r"(?P<precision>\.(?:\*|\d*+))?[hlL]?(?P<type>[diouxXeEfFgGcrsa%])"
)
_USUAL_PERCENT = re.compile(r"%(?:\(\w++\))?(?:[srdi]|\.\d++[fg])")
_USUAL_BRACE = re.compile(r"\{\w*+[}!:.\[]")
_FIELD = re.compile(r"([^.\[]*)(.*)", re.DOTALL)
_WORD_INDEX = re.compile(r"\[(?!\d+\])([^\]]*)\]")


@dataclass(frozen=True, slots=True)
class FormatField:
    """A place for an argument. `key` is None for the next positional one."""

    key: str | int | None
    # What follows the key in "{0.shape[1]}".
    access: str = ""
    conversion: str = ""
    spec: str = ""
    # The arguments that "%*.*f" takes before its value.
    skips: int = 0


def percent_fields(text: str) -> Iterator[str | FormatField]:
    position = 0
    for found in _PERCENT.finditer(text):
        yield text[position : found.start()]
        yield "%" if found["type"] == "%" else _percent_field(found)
        position = found.end()
    yield text[position:]


def _percent_field(found: re.Match[str]) -> FormatField:
    kind, flags, width = found["type"], found["flags"], found["width"]
    conversion = kind if kind in "ra" else ""
    if stars := found[0].count("*"):
        return FormatField(found["key"], conversion=conversion, skips=stars)
    is_text = kind in "sra"
    align = "<" if width and "-" in flags else ">" if width and is_text else ""
    size = align + flags.replace("-", "") + width + (found["precision"] or "")
    spec = size if is_text else size + ("d" if kind in "iu" else kind)
    return FormatField(found["key"], conversion=conversion, spec=spec)


def brace_fields(text: str) -> list[str | FormatField]:
    try:
        parsed = list(Formatter().parse(text))
    except ValueError:
        return [text]
    pieces: list[str | FormatField] = []
    for literal, name, spec, conversion in parsed:
        pieces.append(literal)
        if name is not None:
            pieces.append(_brace_field(name, spec or "", conversion or ""))
    return pieces


def _brace_field(name: str, spec: str, conversion: str) -> FormatField:
    _, key, access, *_ = _FIELD.split(name, maxsplit=1)
    return FormatField(
        int(key) if key.isdecimal() else key or None,
        _WORD_INDEX.sub(r"['\1']", access),
        "" if conversion == "s" else conversion,
        "" if "{" in spec else spec,
    )


Parser = Callable[[str], Iterable[str | FormatField]]


def filled(
    template: Template, parse: Parser, argument: Callable[[FormatField], Variants]
) -> Variants:
    """The format string with each field filled by `argument`. Bare fields are numbered first."""
    pieces: list[Variants] = []
    position = 0
    for part in template.parts:
        for piece in parse(part) if isinstance(part, str) else [part]:
            if not isinstance(piece, FormatField):
                pieces.append(one(piece))
            elif piece.key is None:
                pieces.append(argument(replace(piece, key=position + piece.skips)))
                position += piece.skips + 1
            else:
                pieces.append(argument(piece))
    return joined(pieces)


def unknown_argument(field: FormatField) -> Variants:
    name = field.key + field.access if isinstance(field.key, str) else UNKNOWN
    return one(Hole(name, field.conversion, field.spec))


def has_percent_fields(template: Template) -> bool:
    """False for "50% of" and "%Y-%m-%d", which nobody fills with values."""
    text = "".join(template.literals)
    return "%" in text and "%" not in _PERCENT.sub("", text) and bool(_USUAL_PERCENT.search(text))


def with_open_percent_fields(template: Template) -> Template:
    is_open = has_percent_fields(template)
    return filled(template, percent_fields, unknown_argument)[0] if is_open else template


def with_open_fields(template: Template) -> Template:
    """A stored format string, with a hole for each field that some later code will fill."""
    if has_percent_fields(template):
        return with_open_percent_fields(template)
    if any(_USUAL_BRACE.search(literal) for literal in template.literals):
        return filled(template, _plain_brace_fields, unknown_argument)[0]
    return template


def _plain_brace_fields(text: str) -> list[str | FormatField]:
    pieces = brace_fields(text)
    keys = [piece.key for piece in pieces if isinstance(piece, FormatField)]
    return pieces if all(not isinstance(key, str) or key.isidentifier() for key in keys) else [text]
