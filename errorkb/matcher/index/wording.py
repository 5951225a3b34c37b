"""A wording is a template without its holes' names. All records with that text share it."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import re2

from errorkb.matcher.fit.folding import count_letters, fold
from errorkb.matcher.index import keys
from errorkb.matcher.index.entry import Entry
from errorkb.vocabulary import Origin, Severity

HOLE = "\0"
# So many letters are unlikely to be in a line by chance.
_TELLING = 12
_SEVERITIES = list(Severity)
_WORD = re.compile(r"[^\W_]+")
_DIGIT = re.compile("[0-9]")
_ADJACENT_HOLES = re.compile("\0\0+")


class Wording:
    """Made from the index's outline; its records are decoded only once a text fits it."""

    def __init__(self, outline: str, load_entries: Callable[[], Sequence[Entry]]) -> None:
        self.is_statement = outline.startswith("S")
        self.regex = outline[1:] if outline.startswith("R") else ""
        self.text = outline[1:]
        # One more than there are holes, so the first and last may be empty.
        self.literals = self.text.split(HOLE)
        self._load_entries = load_entries

    @cached_property
    def entries(self) -> Sequence[Entry]:
        return self._load_entries()

    @cached_property
    def encoded(self) -> list[bytes]:
        return [literal.encode() for literal in self.literals if literal]

    @cached_property
    def folded(self) -> list[str]:
        folded = fold(self.text).split(HOLE)
        folded[-1] = folded[-1].rstrip(".!")
        return folded

    @cached_property
    def key(self) -> str:
        """Shared by wordings that no log could tell apart."""
        return self.regex or _ADJACENT_HOLES.sub(HOLE, HOLE.join(self.folded))

    @cached_property
    def letters(self) -> int:
        return count_letters(self.text)

    @cached_property
    def word_sizes(self) -> list[tuple[str, int]]:
        """Each word in lower case, with its letters."""
        return [(word, len(word.encode())) for word in _WORD.findall(self.text.lower())]

    @cached_property
    def depends_on_digits(self) -> bool:
        return bool(self.regex or _DIGIT.search(self.text))

    @cached_property
    def classes(self) -> frozenset[str]:
        places = (place for entry in self.entries for place in entry.places)
        return frozenset(bare_class(place.error_class) for place in places) - {""}

    @cached_property
    def severity(self) -> Severity:
        return gravest(self.entries)

    @cached_property
    def origins(self) -> frozenset[Origin]:
        return frozenset(entry.origin for entry in self.entries)

    @cached_property
    def is_written(self) -> bool:
        """A team wrote or imported the pattern itself, for lines that they expect to see."""
        return any(
            entry.origin in (Origin.TEAM, Origin.IMPORTED) and not entry.places[0].kind
            for entry in self.entries
        )

    @cached_property
    def is_platform(self) -> bool:
        return any(is_platform(entry) for entry in self.entries)

    @cached_property
    def is_fragment(self) -> bool:
        """Whether a person wrote it, and so may have given only part of the real message."""
        is_teams = self.is_written and (self.letters >= _TELLING or Origin.TEAM in self.origins)
        return self.is_platform or is_teams

    @cached_property
    def pairs(self) -> frozenset[str]:
        return frozenset(keys.template_pairs(self.literals))

    @cached_property
    def compiled(self) -> Any:
        """The free-form pattern on RE2, or None if RE2 refuses it."""
        options = re2.Options()
        options.log_errors = False
        try:
            return re2.compile(f"(?m){self.regex}", options)
        except re2.error:
            return None


def gravest(entries: Sequence[Entry]) -> Severity:
    return min((entry.places[0].severity for entry in entries), key=_SEVERITIES.index)


def is_platform(entry: Entry) -> bool:
    return entry.repo.startswith("platform/")


def bare_class(name: str) -> str:
    return name.rpartition(".")[2].rpartition(":")[2].rpartition("\\")[2]
