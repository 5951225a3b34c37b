"""Folding drops case, quotes and white space, which wrapping, escaping and Markdown all change."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

IGNORED = " \t\n\r\"'`\\*"
_KEPT = re.compile(f"[^{re.escape(IGNORED)}]+")
_IGNORED_BYTES = IGNORED.encode()
_TYPOGRAPHIC = re.compile("[\u2018\u2019\u201c\u201d\u00a0]")
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())


def fold(text: str) -> str:
    if not text.isascii():
        text = _TYPOGRAPHIC.sub("", text)
    return text.encode().translate(None, _IGNORED_BYTES).lower().decode()


def letters_of(text: str) -> bytes:
    return text.encode().translate(None, _PUNCTUATION)


def count_letters(text: str) -> int:
    """Counts letters and digits. They are counted in bytes, since CJK words have few letters."""
    return len(letters_of(text))


class Folded:
    """A folded text, which can translate its offsets back to those of the original."""

    def __init__(self, original: str) -> None:
        self._original = original
        self.text = fold(original)

    def original(self, offset: int) -> int:
        starts, folded_starts = self._runs
        run = bisect_right(folded_starts, offset, hi=len(starts)) - 1
        return starts[run] + offset - folded_starts[run] if starts else 0

    @cached_property
    def _runs(self) -> tuple[list[int], list[int]]:
        spans = [run.span() for run in _KEPT.finditer(self._original)]
        sizes = accumulate((end - start for start, end in spans), initial=0)
        return [start for start, _ in spans], list(sizes)
