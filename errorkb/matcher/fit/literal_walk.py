"""Verify a template against text by walking its literals, in linear time."""

import re
from collections.abc import Sequence

Span = tuple[int, int]

# How many later occurrences of a literal are tried for a better end to the value before it.
_POSITIONS_TRIED = 8
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"))
# The dot in `6.5` or `os.path`
INNER_DOT = re.compile(r"(?<=\w)\.[a-z\d_]")
# A short value, and then a sentence that a later release has added: `8. Use`
_SENTENCE_END = re.compile(r"(?:[^\s]++ )?[^\s]+\. [A-Z]")


def walk(literals: Sequence[str], text: str, start: int = 0) -> list[Span] | None:
    """Where each literal stands, in order. A hole lies between each two; outer ones may be empty.

    Taking each literal's first occurrence would read "got 6.5." as 6, and "(1, 2), 3" as "(1".
    """
    latest = _latest_starts(literals, text, start)
    if latest is None:
        return None
    position = text.find(literals[0], start)
    spans = [(position, position + len(literals[0]))]
    for literal, limit in zip(literals[1:], latest[1:], strict=True):
        is_last = len(spans) == len(literals) - 1
        position = _best_position(literal, text, spans[-1][1], limit, is_last)
        spans.append((position, position + len(literal)))
    return spans


def _latest_starts(literals: Sequence[str], text: str, start: int) -> list[int] | None:
    latest = []
    end = len(text)
    for literal in reversed(literals):
        end = text.rfind(literal, start, end)
        if end < 0:
            return None
        latest.append(end)
    return latest[::-1]


def _best_position(literal: str, text: str, start: int, latest: int, is_last: bool) -> int:
    first = position = text.find(literal, start)
    if first == latest:
        return first
    line_end = text.find("\n", start)
    line_end = len(text) if line_end < 0 else line_end
    closing = line_end - len(literal)
    reaches_end = is_last and closing >= first and text.startswith(literal, closing)
    if (
        reaches_end
        and _is_whole_value(text, start, closing)
        and not _SENTENCE_END.match(text, start)
    ):
        return closing
    for _ in range(_POSITIONS_TRIED):
        if _is_whole_value(text, start, position):
            return position
        position = text.find(literal, position + 1, min(latest, line_end) + len(literal))
        if position < 0:
            break
    return closing if reaches_end else first


def _is_whole_value(text: str, start: int, end: int) -> bool:
    """Not empty, not half of a decimal or dotted name, and with its brackets closed."""
    if end == start or INNER_DOT.match(text, end):
        return False
    return all(text.count(a, start, end) == text.count(b, start, end) for a, b in _BRACKETS)
