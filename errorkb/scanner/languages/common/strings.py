"""The text of string literals and documentation comments."""

import re
import sys
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import TypeVar

T = TypeVar("T")

_ESCAPE = re.compile(
    r"\\(?:u\{(?P<braced>[0-9a-fA-F]{1,6})\}|u(?P<short>[0-9a-fA-F]{4})|U(?P<long>[0-9a-fA-F]{8})"
    r"|x(?P<byte>[0-9a-fA-F]{2})|(?P<octal>[0-7]{1,3})|(?P<other>.))",
    re.DOTALL,
)
_CONTROLS = dict(zip("abefnrtv\n", [*"\a\b\x1b\f\n\r\t\v", ""], strict=True))
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_COMMENT_MARKS = re.compile(r"^\s*(?:/\*+!?|//+!?|\*+(?!/)|#+)|\*/\s*$|</?summary>|[\\@]brief\b")
_MARGIN = re.compile(r"\n([ \t]*+)(?!\n)")


def unescape(text: str, *, keep_unknown: bool = False) -> str:
    """Read backslash escapes. Colour codes are dropped, as they are from logs."""
    if "\\" not in text:
        return text
    text = _COLOUR.sub("", _ESCAPE.sub(partial(_character, keep_unknown), text))
    # Joins the surrogate pairs of "\ud83d\ude00".
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def unescape_single_quoted(text: str) -> str:
    return re.sub(r"\\([\\'])", r"\1", text)


def _character(keep_unknown: bool, escape: re.Match[str]) -> str:
    if other := escape["other"]:
        return _CONTROLS.get(other, escape[0] if keep_unknown and other.isalpha() else other)
    code = int(escape[escape.lastgroup or 0], 8 if escape["octal"] else 16)
    return chr(code) if code <= sys.maxunicode else "\ufffd"


def dedent(pieces: Sequence[str | T]) -> list[str | T]:
    """A block literal without its margin and outer line ends. It starts with a line end."""
    block = "".join(piece if isinstance(piece, str) else "x" for piece in pieces).rstrip()
    margin = min(map(len, _MARGIN.findall(block)), default=0)
    indent = re.compile(rf"\n[ \t]{{0,{margin}}}")
    result = [indent.sub("\n", piece) if isinstance(piece, str) else piece for piece in pieces]
    if result and isinstance(result[0], str):
        result[0] = result[0].lstrip("\n")
    if result and isinstance(result[-1], str):
        result[-1] = result[-1].rstrip()
    return result


def first_paragraph(comment: str) -> str:
    lines = [_COMMENT_MARKS.sub("", line).strip() for line in comment.splitlines()]
    prose = "\n".join(lines).strip().splitlines()
    return " ".join(takewhile(lambda line: line[:1] not in "@<\\=-", prose))
