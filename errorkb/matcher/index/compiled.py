"""The compiled index, read in place: nothing is decoded until a log points at it."""

import io
import mmap
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

import hyperscan

from errorkb.matcher.index.builder import write_sections
from errorkb.matcher.index.container import Buffer, IndexFileError, Sections, Table, hashed
from errorkb.matcher.index.entry import Entry
from errorkb.matcher.index.entry_codec import decode_entry
from errorkb.matcher.index.literal_scanner import LiteralScanner

# A pair that keys more wordings than this brings none of them nearer.
_MOST_TELLING = 100


class Index:
    """Entries are grouped by wording, and wordings are numbered."""

    def __init__(self, data: Buffer) -> None:
        self._data = data
        self._sections = Sections(data)
        self._tables: dict[str, Table] = {}

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            with Path(path).open("rb") as file:
                return cls(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        except (OSError, ValueError) as error:
            raise IndexFileError(f"cannot open the index {path}: {error}") from error

    @classmethod
    def build(cls, entries: Iterable[Entry]) -> Self:
        file = io.BytesIO()
        write_sections(entries, file)
        return cls(file.getvalue())

    @property
    def is_cut_short(self) -> bool:
        """Reading past the end of a mapped file that has since shrunk would kill the process."""
        return isinstance(self._data, mmap.mmap) and self._data.size() < len(self._data)

    def __len__(self) -> int:
        return len(self._sections.read("entries offsets")) // 8 - 1

    def __contains__(self, record_id: str) -> bool:
        return any(entry.id == record_id for entry in self.named(f"id {record_id}"))

    def hits(self, data: bytes) -> list[tuple[int, int]]:
        """The end offset and number of every anchor in `data`."""
        return self._scanner.hits(data) if self._scanner else []

    def anchored(self, anchor: int) -> list[int]:
        return self._table("anchors").get(anchor)

    @cached_property
    def unanchored(self) -> list[int]:
        """Free-form patterns with no literal to look for."""
        return list(self._sections.read("unanchored").cast("Q"))

    def sharing(self, pairs: Iterable[int]) -> tuple[list[int], Counter[int]]:
        """Wordings that have no keys but these pairs; and for all, how rare the shared ones are."""
        shared: Counter[int] = Counter()
        rarity: Counter[int] = Counter()
        for numbers in filter(None, map(self._table("pairs").get, pairs)):
            shared.update(numbers)
            if len(numbers) <= _MOST_TELLING:
                rarity.update(
                    dict.fromkeys(numbers, 1 + (_MOST_TELLING // len(numbers)).bit_length())
                )
        totals = self._pair_counts
        return [number for number, count in shared.most_common() if count >= totals[number]], rarity

    def wordless(self, error_class: str) -> list[int]:
        return self._table("classes").get(hashed(error_class))

    def outline(self, wording: int) -> str:
        return self._sections.item("wordings", wording).decode()

    def members(self, wording: int) -> list[Entry]:
        return self._entries(self._table("members").get(wording))

    def named(self, name: str) -> list[Entry]:
        return self._entries(self._table("names").get(hashed(name)))

    def _entries(self, numbers: list[int]) -> list[Entry]:
        return [decode_entry(self._sections.item("entries", number)) for number in numbers]

    def _table(self, name: str) -> Table:
        if name not in self._tables:
            self._tables[name] = Table(self._sections.read(name))
        return self._tables[name]

    @cached_property
    def _pair_counts(self) -> memoryview:
        return self._sections.read("pair counts")

    @cached_property
    def _scanner(self) -> LiteralScanner | None:
        stored = self._sections.read("database")
        try:
            if stored:
                return LiteralScanner(hyperscan.loadb(bytes(stored), hyperscan.HS_MODE_BLOCK))
        except hyperscan.error as error:
            raise IndexFileError(f"the index was built for another machine: {error}") from error
        return None
