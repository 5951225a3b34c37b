"""A small document model, which the terminal and Markdown renderers both draw."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

# Control characters, and the Unicode marks that reverse or hide text.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Prose:
    """Backticks mark code."""

    text: str
    # "1." or "-" for an item of a list. An item of an inner list has spaces before it.
    bullet: str = ""


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    # For source: the numbers of its first line and of the one that raises.
    start: int = 0
    marked: int = 0

    def numbered(self) -> Iterator[tuple[str, str]]:
        """Each line with its gutter, such as "> 12 | "."""
        lines = self.text.split("\n")
        width = len(str(self.start + len(lines) - 1))
        for number, line in enumerate(lines, self.start):
            mark = ">" if number == self.marked else " "
            yield (f"{mark} {number:>{width}} | " if self.start else ""), line


@dataclass(frozen=True, slots=True)
class Url:
    url: str


Item = Prose | Code | Url


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    items: Sequence[Item]


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    # A finding's role, which gives the colour.
    tone: str
    details: Sequence[str]
    message: str
    rows: Sequence[Row]


@dataclass(frozen=True, slots=True)
class Document:
    cards: Sequence[Card]
    footnotes: Sequence[str] = ()


def rows(*candidates: tuple[str, Iterable[Item]]) -> list[Row]:
    """A row for each label that has any items."""
    return [Row(label, held) for label, items in candidates if (held := list(items))]


def prose(*texts: str | None) -> list[Item]:
    return [Prose(text) for text in texts if text]


def listed(texts: Iterable[str], *, ordered: bool = False) -> list[Item]:
    unique = list(dict.fromkeys(texts))
    if len(unique) == 1:
        return prose(*unique)
    return [Prose(text, f"{n}." if ordered else "-") for n, text in enumerate(unique, 1)]


def code_block(*texts: str | None) -> list[Item]:
    # Some imported records spell an absent snippet "null".
    snippets = [text.strip("\n") for text in texts if text and text != "null"]
    return [Code("\n\n".join(snippets))] if snippets else []


def quoted(text: object) -> str:
    """As code within prose."""
    return "`" + str(text).replace("`", "'") + "`"


def spans(text: str) -> Iterator[tuple[str, bool]]:
    """Splits prose at its backticks. Each piece comes with whether it is code."""
    pieces = re.split("`([^`]+)`", visible(" ".join(text.split())))
    return ((piece, index % 2 == 1) for index, piece in enumerate(pieces) if piece)


def visible(text: str) -> str:
    """Spells out control characters, so that a log cannot send commands to a terminal."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
