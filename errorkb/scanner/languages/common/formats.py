"""Format strings, split into text and the slots that arguments fill."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

from errorkb.checks.model import CHARACTER, DEBUG, TYPE_NAME

# No space flag: "50% of" is far more common than "% d".
_PRINTF = re.compile(
    r"%(?:(?P<position>\d{1,3})\$|\[(?P<index>\d{1,3})\]|<(?P<name>\w{1,60})>)?"
    r"(?P<size>[-+#0,']{0,4}(?:\d{1,4}|\*)?(?:\.(?:\d{1,4}|\*))?)"
    r"(?:(?:hh|ll|[hlLzjt])(?=[diuoxXfeg]))?(?P<verb>[A-Za-z%])|%\{(?P<key>\w{1,60})\}"
)
_BRACES = re.compile(
    r"(?P<escaped>\{\{|\}\})|\{[@$]?(?P<key>[\w.]{0,60})(?:,-?\d{1,3})?"
    r"(?::(?! )(?P<spec>[^{}\n]{0,30}))?\}"
)
_PLACEHOLDER = re.compile(r"\{\{ ?([A-Za-z_][\w.]{0,60}) ?\}\}|(?<!\$)\{([A-Z][A-Z_]{1,60})\}")
_NUMERIC_SPEC = re.compile(r"\d*(\.\d+)?[efgxX]")
_CONVERSIONS = {"R": "r", "c": CHARACTER, "T": TYPE_NAME}
_LITERAL_VERBS = {"%": "%", "n": "\n"}


@dataclass(frozen=True, slots=True)
class Slot:
    """Filled by the argument called `name` if there is one, and else by that at `position`."""

    position: int | None = None
    name: str = ""
    conversion: str = ""
    spec: str = ""


Splitter = Callable[[str], list[str | Slot]]


def printf(text: str) -> list[str | Slot]:
    """C's directives, with the additions of Go, Java, Ruby, PHP and Python's C API."""
    positions = count()

    def read(match: re.Match[str]) -> list[str | Slot]:
        verb, size = match["verb"], match["size"]
        if name := match["name"] or match["key"]:
            return [Slot(name=name)]
        if verb in _LITERAL_VERBS:
            return [_LITERAL_VERBS[verb]]
        for _ in range(size.count("*")):
            next(positions)
        chosen = match["position"] or match["index"]
        slot = Slot(
            position=int(chosen) - 1 if chosen else next(positions),
            conversion=_CONVERSIONS.get(verb, ""),
            spec=_spec(size + verb),
        )
        return ['"', slot, '"'] if verb == "q" else [slot]

    return _split(text, _PRINTF, read)


def braces(text: str) -> list[str | Slot]:
    """`{}`, `{0}` and `{name:spec}`, as in Rust, C#, {fmt} and SLF4J."""
    positions = count()

    def read(match: re.Match[str]) -> list[str | Slot]:
        if match["escaped"]:
            return [match["escaped"][0]]
        key, spec = match["key"], _spec(match["spec"] or "")
        slot = Slot(conversion=DEBUG if match["spec"] == "?" else "", spec=spec)
        if key and not key.isdecimal():
            return [replace(slot, name=key)]
        return [replace(slot, position=int(key) if key else next(positions))]

    return _split(text, _BRACES, read)


def fields(text: str) -> list[str | Slot]:
    """Braces that name the fields of `self`, numbered ones included."""
    return [
        replace(piece, position=None, name=f"self.{piece.position}")
        if isinstance(piece, Slot) and piece.position is not None and "{}" not in text
        else piece
        for piece in braces(text)
    ]


def placeholders(text: str) -> list[str | Slot]:
    """`{PATH}` and `{{path}}`, which a library fills in by replacement."""
    return _split(text, _PLACEHOLDER, lambda match: [Slot(name=match[1] or match[2])])


def either(text: str) -> list[str | Slot]:
    """For a function whose style is not known: whichever finds slots."""
    for split in (printf, braces):
        if has_slots(pieces := split(text)):
            return pieces
    return [text]


def unfilled(text: str) -> list[str | Slot]:
    """For a constant, which may be formatted in any style where it is used."""
    return pieces if has_slots(pieces := placeholders(text)) else either(text)


def has_slots(pieces: list[str | Slot]) -> bool:
    return any(isinstance(piece, Slot) for piece in pieces)


def _spec(written: str) -> str:
    return written if _NUMERIC_SPEC.fullmatch(written) else ""


def _split(
    text: str, pattern: re.Pattern[str], read: Callable[[re.Match[str]], list[str | Slot]]
) -> list[str | Slot]:
    pieces: list[str | Slot] = []
    position = 0
    for match in pattern.finditer(text):
        pieces += [text[position : match.start()], *read(match)]
        position = match.end()
    return [*pieces, text[position:]]
