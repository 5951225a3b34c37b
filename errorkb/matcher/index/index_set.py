"""Asks several indexes as if they were one which wordings a text might have."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache, partial

from errorkb.matcher.index import keys
from errorkb.matcher.index.compiled import Index
from errorkb.matcher.index.container import hashed
from errorkb.matcher.index.entry import Entry
from errorkb.matcher.index.wording import Wording

_CACHED_WORDINGS = 20_000
_PAIRED_CHARACTERS = 2000
_MOST_VOTED = 24
_MOST_NEAR = 8
_MOST_COMPLETE = 40


class IndexSet:
    def __init__(self, indexes: Sequence[Index], hidden: Collection[str], repo: str = "") -> None:
        self.indexes = [index for index in indexes if len(index)]
        self._hidden = frozenset(hidden)
        self._repo = repo.lower()
        self.of_repo = lru_cache(8)(partial(IndexSet, indexes, hidden))
        self._wording = lru_cache(_CACHED_WORDINGS)(self._load_wording)
        self.of_anchor = lru_cache(_CACHED_WORDINGS)(self._load_anchored)
        self.further_lines = lru_cache(_CACHED_WORDINGS)(self._count_further_lines)
        self.named = lru_cache(1000)(self._load_named)

    def anchored(self, text: str) -> list[Wording]:
        """Wordings whose anchor is in the text, and patterns that have none."""
        data = text.encode()
        found: list[Wording] = []
        for position, index in enumerate(self.indexes):
            for anchor in {anchor for _, anchor in index.hits(data)}:
                found += self.of_anchor(position, anchor)
        return [*found, *self.unanchored]

    @cached_property
    def unanchored(self) -> list[Wording]:
        return [
            self._wording(position, number)
            for position, index in enumerate(self.indexes)
            for number in index.unanchored
        ]

    def wordless(self, error_class: str) -> Iterator[Wording]:
        for position, index in enumerate(self.indexes):
            for number in index.wordless(error_class) if error_class else ():
                yield self._wording(position, number)

    def similar(self, text: str) -> tuple[list[Wording], list[Wording]]:
        """Wordings with all their indexed pairs in the text, and those that share the most."""
        pairs = keys.text_pairs(text[:_PAIRED_CHARACTERS])
        hashes = [hashed(pair) for pair in pairs]
        complete: list[Wording] = []
        voted: list[Wording] = []
        for position, index in enumerate(self.indexes):
            numbers, rarity = index.sharing(hashes)
            complete += [self._wording(position, n) for n in numbers[:_MOST_COMPLETE]]
            voted += [self._wording(position, n) for n, _ in rarity.most_common(_MOST_VOTED)]
        shares = {wording: len(wording.pairs & pairs) for wording in voted}
        near = [wording for wording, share in shares.items() if share > 1]
        near.sort(key=lambda wording: len(wording.pairs) / 100 - shares[wording])
        return complete, near[:_MOST_NEAR]

    def _load_wording(self, position: int, number: int) -> Wording:
        return Wording(
            self.indexes[position].outline(number), partial(self._members, position, number)
        )

    def _load_anchored(self, position: int, anchor: int) -> list[Wording]:
        return [self._wording(position, n) for n in self.indexes[position].anchored(anchor)]

    def _count_further_lines(self, position: int, anchor: int) -> int:
        """How many lines after an anchor's may belong to its message."""
        return max(wording.text.count("\n") for wording in self.of_anchor(position, anchor))

    def _members(self, position: int, number: int) -> list[Entry]:
        return self._current(position, self.indexes[position].members(number))

    def _load_named(self, name: str) -> list[Entry]:
        return [
            entry
            for position, index in enumerate(self.indexes)
            for entry in self._current(position, index.named(name))
        ]

    def _current(self, position: int, entries: list[Entry]) -> list[Entry]:
        later = self.indexes[position + 1 :]
        return [
            entry
            for entry in entries
            if entry.id not in self._hidden
            and self._repo in ("", entry.repo.lower())
            and not any(entry.id in index for index in later)
        ]
