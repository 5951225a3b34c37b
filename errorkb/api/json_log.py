"""Reads `{"log": "…"}` of any size in bounded memory, by moving the log's text to a file.

`json.loads` needs five times the size of a log, and thirty times that of `[{},{},…]`.
"""

import re
from collections.abc import Iterator
from json.decoder import scanstring  # type: ignore[attr-defined]
from typing import IO

# The key `"log": "`, any other string, or a bracket
_TOKEN = re.compile(r'(?P<log>"log"(?=\s*+:\s*+"))|"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)
# `\u00e9`
_LONGEST_ESCAPE = 6


def log_start(head: str) -> int | None:
    """Where the text of the outermost object's `log` begins, just after its opening quote."""
    depth = 0
    for token in _TOKEN.finditer(head):
        if token["log"] and depth == 1:
            return head.index('"', token.end()) + 1
        depth += (token[0] in "[{") - (token[0] in "]}")
    return None


def copy_string(pieces: Iterator[str], target: IO[bytes]) -> str:
    """Writes a JSON string's value as UTF-8. Returns the rest of the piece in which it ends."""
    pending = ""
    for piece in pieces:
        pending += piece
        cut = _before_last_escape(pending)
        value, end = scanstring(pending[:cut] + '"', 0, False)
        if end <= cut:
            target.write(value.encode(errors="replace"))
            return pending[end:]
        if "\ud800" <= value[-1:] <= "\udbff":
            # The first half of an emoji waits for its second.
            value, cut = value[:-1], cut - _LONGEST_ESCAPE
        target.write(value.encode(errors="replace"))
        pending = pending[cut:]
    value, end = scanstring(pending, 0, False)
    target.write(value.encode(errors="replace"))
    return pending[end:]


def _before_last_escape(text: str) -> int:
    """The start of an escape that the next piece may complete, or else the text's end."""
    last = text.rfind("\\", max(0, len(text) - _LONGEST_ESCAPE))
    if last < 0:
        return len(text)
    is_escaped = (last - len(text[:last].rstrip("\\"))) % 2
    return last - is_escaped
