"""Shows every difference between two texts, white space included, at any length."""

import re
from collections.abc import Iterator

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from rapidfuzz.distance import Indel

# A line's indentation, a word with one space before it, or any other white space.
_PIECE = re.compile(r"^[ \t]+| ?\S+|\s", re.MULTILINE)


def marked_changes(before: str, after: str) -> SafeString:
    """The later text, with what left it and what joined it marked."""
    lines = (text.splitlines(keepends=True) for text in (before, after))
    marked = [
        html
        for old, new in _stretches(*lines)
        for pair in ([(old, new)] if old == new else _stretches(*map(_PIECE.findall, (old, new))))
        for html in _marked(*pair)
    ]
    return mark_safe("".join(marked))


def _stretches(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs of texts that are in turn the same and different."""
    gone = come = ""
    for change in Indel.opcodes(old, new):
        left = "".join(old[change.src_start : change.src_end])
        if change.tag == "equal":
            yield from ((gone, come), (left, left))
            gone = come = ""
        else:
            gone, come = gone + left, come + "".join(new[change.dest_start : change.dest_end])
    yield gone, come


def _marked(old: str, new: str) -> Iterator[str]:
    if old == new:
        yield format_html("{}", new)
        return
    for tag, text in (("del", old), ("ins", new)):
        if text:
            # A line break alone would leave nothing to colour.
            yield format_html(
                "<{0}>{1}</{0}>", tag, text.replace("\n", "↵\n" if text.isspace() else "\n")
            )
