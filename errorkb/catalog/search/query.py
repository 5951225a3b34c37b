"""What was typed, as words that the catalog holds."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from errorkb.catalog.db.fulltext import SearchTerm, matching_sql
from errorkb.catalog.db.words import words_of
from errorkb.catalog.models import ErrorRecord, SearchWord
from errorkb.catalog.search.everyday import is_synonym, other_ways_to_say, projects_by_name

_MOST_WORDS = 24
_SHORTEST_PREFIX = 3
_SHORTEST_CORRECTED = 4
_FILLER = frozenset(
    words_of(
        "a an the is are was were be been to of in on at for with and or it its this that my i "
        "me we how why what when do does did get getting got have has from by as so too fix"
    )
)

# A longer query is likely to be a piece of a message, and not in everyday words.
_LONGEST_EVERYDAY = 6
_MOST_ALTERNATIVES = 10


@dataclass(frozen=True)
class Query:
    text: str
    # In order, with typos corrected.
    words: tuple[str, ...]
    # The last word is only the beginning of one, as it is while someone types.
    unfinished: bool
    # Words that nothing holds, even corrected: usually a log's values.
    unknown: frozenset[str]
    corrected: bool
    # Where a word names a library, as in "vllm engine died": that word, and its projects' ids.
    library: str = ""
    projects: frozenset[int] = frozenset()

    @cached_property
    def keywords(self) -> tuple[str, ...]:
        known = [word for word in dict.fromkeys(self.words) if word not in self.unknown]
        return tuple(word for word in known if word not in _FILLER) or tuple(known)

    @cached_property
    def pairs(self) -> tuple[str, ...]:
        """Keywords that were typed side by side."""
        return tuple(
            " ".join(pair) for pair in pairwise(self.words) if set(pair) <= {*self.keywords}
        )

    @cached_property
    def alternatives(self) -> "list[Query]":
        """The same question with a synonym in place of some of its words."""
        others = other_ways_to_say(self.words) if len(self.words) <= _LONGEST_EVERYDAY else ()
        return [replace(self, words=words) for words in islice(others, _MOST_ALTERNATIVES)]

    @cached_property
    def within_library(self) -> "Query | None":
        """The other words, since a library's messages seldom hold its name."""
        rest = tuple(word for word in self.words if word != self.library)
        is_everyday = self.projects and 0 < len(rest) < _LONGEST_EVERYDAY
        return replace(self, words=rest) if is_everyday else None

    def phrase(self) -> SearchTerm:
        return SearchTerm(self.words, prefix=self._may_continue(self.words[-1]))

    def term(self, word: str) -> SearchTerm:
        return SearchTerm((word,), prefix=self.unfinished and word == self.words[-1])

    def _may_continue(self, word: str) -> bool:
        return self.unfinished or (len(self.words) > 1 and len(word) >= _SHORTEST_PREFIX)


def read_query(text: str, generation: object) -> Query:
    typed = words_of(text)[:_MOST_WORDS]
    known = set(SearchWord.objects.filter(word__in=typed).values_list("word", flat=True))
    projects = projects_by_name(generation)
    library = next((word for word in typed if projects.get(word)), "")
    known.update(word for word in typed if word == library or is_synonym(word))
    unfinished = bool(typed) and typed[-1] not in known and _begins_a_word(typed[-1], generation)
    if unfinished:
        known.add(typed[-1])
    fixes = {word: _correction(word, generation) for word in set(typed) - known}
    return Query(
        text=text,
        words=tuple(fixes.get(word) or word for word in typed),
        unfinished=unfinished,
        unknown=frozenset(word for word, fix in fixes.items() if not fix),
        corrected=any(fixes.values()),
        library=library,
        projects=projects.get(library, frozenset()),
    )


def _begins_a_word(start: str, generation: object) -> bool:
    if len(start) < _SHORTEST_PREFIX:
        return False
    words = _dictionary(generation)
    position = bisect_left(words, start)
    return position < len(words) and words[position].startswith(start)


def _correction(word: str, generation: object) -> str:
    if len(word) < _SHORTEST_CORRECTED or not word.isalpha():
        return ""
    slips = 1 if len(word) < 8 else 2
    near = process.extract(
        word, _dictionary(generation), scorer=OSA.distance, score_cutoff=slips, limit=6
    )
    nearest = [candidate for candidate, distance, _ in near if distance == near[0][1]]
    return max(nearest, key=_frequency) if len(nearest) > 1 else "".join(nearest)


def _frequency(word: str) -> int:
    sql, parameters = matching_sql(ErrorRecord, [[SearchTerm((word,))]])
    return len(list(ErrorRecord.objects.raw(f"{sql} LIMIT 200", parameters)))


@lru_cache(maxsize=1)
def _dictionary(generation: object) -> list[str]:
    """`generation` only keys the cache."""
    return sorted(filter(str.isalpha, SearchWord.objects.values_list("word", flat=True)))
