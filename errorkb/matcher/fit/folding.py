"""Text without what wrapping, quoting, escaping and Markdown add to it or take from it."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

IGNORED = " \t\n\r\"'`\\*"
_KEPT = re.compile(f"[^{re.escape(IGNORED)}]+")
_IGNORED_BYTES = (IGNORED).encode()
_TYPOGRAPHIC = re.compile("[\u2018\u2019\u201c\u201d\u00a0]")
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())


def fold(text: str) -> str:
    if not text.isascii():
        text = _TYPOGRAPHIC.sub("", text)
    return text.encode().translate(None, _IGNORED_BYTES).lower().decode()


def letters(text: str) -> bytes:
    return text.encode().translate(None, _PUNCTUATION)


def weigh(text: str) -> int:
    """How much a text says: its letters and digits, in bytes so that a CJK word counts as one."""
    return len(letters(text))


class Folded:
    """A cleaned text's fold, and the way back to its offsets."""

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
