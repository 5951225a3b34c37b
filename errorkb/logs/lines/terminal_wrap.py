"""Rejoin lines that a terminal broke at its right edge."""

import re
from collections.abc import Iterator, Sequence

from errorkb.logs.formats.headers import read_header
from errorkb.logs.lines.prefixes import read_line

_NARROWEST, _WIDEST = 60, 400
# A line that is surely not the rest of another: `File "…"`, `at put (…`, or an indented one
_STARTS_AFRESH = re.compile(r'\s*+(?:$|File "|Traceback \(|at \S+ \(|[│┃╭╰]|[-=_*#~^]{4})|\s\s')
# Rules, boxes and progress bars are drawn to the full width on purpose: `=====`, `[100%]`
_DRAWN = re.compile(r"(?:[-=_*#~─]{3}|_ _|[│┃╮╯]|%\]|/s\]|/it\]|call last\))\s*+$")
_DIGITS = re.compile(r"\d")


def unwrapped(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each whole line, with the position of its first piece.

    A paste was wrapped if several different lines stop at its full width and something runs on.
    """
    pieces = [line.rstrip("\r") for line in lines]
    width = max(map(len, pieces), default=0)
    full = [n for n, piece in enumerate(pieces[:-1]) if len(piece) >= width - 1]
    breaks = {
        n for n in full if _NARROWEST <= width <= _WIDEST and _runs_on(pieces[n], pieces[n + 1])
    }
    if len({_DIGITS.sub("", pieces[n]) for n in breaks if len(pieces[n]) == width}) < 2:
        breaks = set()
    start, text = 0, ""
    for position, piece in enumerate(pieces):
        if position in breaks:
            # A space at the edge is often lost in copying.
            text += piece.ljust(width)
        else:
            yield start, text + piece
            start, text = position + 1, ""


def _runs_on(piece: str, following: str) -> bool:
    if _DRAWN.search(piece, len(piece) - 12):
        return False
    if _STARTS_AFRESH.match(following) or _DIGITS.sub("", piece[:8]) == _DIGITS.sub(
        "", following[:8]
    ):
        return False
    line = read_line(0, following)
    is_stamped = line.opens or line.worker or line.time
    return not (is_stamped or read_header(following, 0, ends_traceback=False))
