"""Count a line without reading it, when it is like one that has been read.

A large log says the same few things again and again. Two lines are alike if the same anchors
and markers hit them, the same of those anchors' wordings fit them in the same way, and either
they differ only in digits, or one wording explained the first entirely and they differ only
within words.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from string import ascii_letters, digits
from typing import NamedTuple

from errorkb.matcher.identify.occurrence import Occurrence
from errorkb.matcher.index.index_set import IndexSet
from errorkb.matcher.index.wording import Wording
from errorkb.matcher.stream.tally import MAX_VARIANTS, ErrorGroup
from errorkb.matcher.stream.triage import Hit

_DIGITS = digits.encode()
_WITHIN_WORDS = f"{ascii_letters}{digits}_./:-".encode()
_MAX_KEPT = 50_000
_MAX_LINE = 2000


class Likeness(NamedTuple):
    """What a line is looked up by."""

    but_for_words: Hashable
    but_for_digits: Hashable
    fitting: Sequence[Wording]


@dataclass(slots=True)
class Repeat:
    """The errors that a line counts towards, and the lines like it that have been passed over."""

    groups: Sequence[ErrorGroup]
    count: int = 0
    last: tuple[int, bytes] = (0, b"")
    # One line for each way in which they differ in more than digits.
    variants: dict[Hashable, tuple[int, bytes]] = field(default_factory=dict)

    def add(self, number: int, line: bytes, likeness: Likeness) -> None:
        self.count += 1
        self.last = (number, line)
        if len(self.variants) < MAX_VARIANTS:
            self.variants.setdefault(likeness.but_for_digits, self.last)


class Repeats:
    def __init__(self, index_set: IndexSet) -> None:
        self._index_set = index_set
        self._kept: dict[Hashable, Repeat] = {}
        self._candidates = lru_cache(_MAX_KEPT)(self._load_candidates)

    @property
    def is_full(self) -> bool:
        return len(self._kept) >= _MAX_KEPT

    def likeness(self, line: bytes, hits: frozenset[Hit]) -> Likeness | None:
        if len(line) > _MAX_LINE:
            return None
        candidates = self._candidates(hits)
        fits = tuple([_fit(wording, line) for wording in candidates])
        return Likeness(
            (hits, fits, line.translate(None, _WITHIN_WORDS), None),
            (hits, fits, line.translate(None, _DIGITS)),
            [wording for wording, fit in zip(candidates, fits, strict=True) if fit],
        )

    def find(self, likeness: Likeness) -> Repeat | None:
        return self._kept.get(likeness.but_for_words) or self._kept.get(likeness.but_for_digits)

    def keep(
        self, likeness: Likeness, occurrence: Occurrence | None, groups: list[ErrorGroup]
    ) -> None:
        scored = occurrence.scored if occurrence and not occurrence.inner else None
        is_explained = scored and scored.is_whole and scored.fit.wording in likeness.fitting
        key = likeness.but_for_words if is_explained else likeness.but_for_digits
        self._kept.setdefault(key, Repeat(groups))

    def drain(self) -> list[Repeat]:
        """Forget everything, and give what has been counted."""
        kept, self._kept = self._kept, {}
        return [repeat for repeat in kept.values() if repeat.count and repeat.groups]

    def _load_candidates(self, hits: frozenset[Hit]) -> list[Wording]:
        return [w for hit in sorted(hits) if hit[0] >= 0 for w in self._index_set.of_anchor(*hit)]


def _fit(wording: Wording, line: bytes) -> tuple[int, int, bool, bool] | bool:
    """If the literals are there in order: how many words surround them, and whether any is cut."""
    if wording.regex:
        return bool(wording.compiled and wording.compiled.search(line))
    start = end = line.find(wording.encoded[0])
    for literal in wording.encoded:
        if end < 0 or (end := line.find(literal, end)) < 0:
            return False
        end += len(literal)
    is_cut = (
        line[start - 1 : start + 1].isalnum(),
        line[end - 1 : end + 1].isalnum() and end < len(line),
    )
    return line.count(b" ", 0, start), line.count(b" ", end), *is_cut
