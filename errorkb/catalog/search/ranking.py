"""How well a candidate answers a query, from 0 to 0.9. The same on both databases.

A short query fits many messages, so how likely each is to be met counts for much. A long one is
usually a piece of one message, and holding it word for word counts for more.
"""

import math
import re
from functools import cached_property

from errorkb.catalog.db.words import words_of
from errorkb.catalog.search.candidates import Candidate
from errorkb.catalog.search.everyday import how_often_met
from errorkb.catalog.search.query import Query
from errorkb.vocabulary import Severity

# For holding every keyword, with a share of it for their standing together as typed.
_ALL_WORDS = 0.45
_TOGETHER = 0.08
# What a word is worth where it is found, beside one in the message's fixed text or class.
_IN_MEANING = 0.85
_ELSEWHERE = 0.55
# For holding the query as a phrase, by its number of words; and for its very spelling.
_PHRASE = (0, 0, 0.02, 0.04, 0.15, 0.2)
_VERBATIM = 0.02
# Advice is written for the errors that people meet, and some of those are met far more.
_ADVICE = 0.09
_OFTEN_MET = 0.09
# This site's own counts can outweigh that guess. They count in full from a hundred matches.
_MATCHED_HERE = 0.1
_MANY_MATCHES = 100
# People search for what stopped them, in a current release, and name much of a short message.
_NOT_A_WARNING = 0.04
_NEWEST = 0.015
_BREVITY = 0.02
# The query names the record's library.
_NAMED_LIBRARY = 0.04
_IF_SYNONYM = 0.97
_IF_CORRECTED = 0.95
_HIGHEST = 0.9

_HOLE = re.compile(r"\{[^{}]*\}")


class Rating:
    """One candidate, to be scored against a query and its synonyms."""

    def __init__(self, candidate: Candidate) -> None:
        self._candidate = candidate

    def score(self, query: Query) -> float:
        best = self._best_of(query)
        if query.within_library and self._candidate.project_id in query.projects:
            best = max(best, self._best_of(query.within_library)) + _NAMED_LIBRARY
        return min(best, _HIGHEST) * (_IF_CORRECTED if query.corrected else 1)

    def has_phrase(self, query: Query) -> bool:
        """Only the text that a log would show counts, and not the names of its holes."""
        return f" {' '.join(query.words)}" in self._shown

    def _best_of(self, query: Query) -> float:
        others = (self._score(other) * _IF_SYNONYM for other in query.alternatives)
        return max([self._score(query), *others])

    def _score(self, query: Query) -> float:
        candidate, coverage = self._candidate, self._coverage(query)
        brevity = min(1.0, len(query.words) / max(candidate.words.count(" ") - 3, 1))
        # Being well known must not lift a record that lacks some of the words.
        score = coverage * _ALL_WORDS + coverage**2 * self._likelihood + _BREVITY * brevity
        if self.has_phrase(query):
            is_verbatim = _squeezed(query.text) in _squeezed(candidate.message)
            score += _PHRASE[min(len(query.words), len(_PHRASE) - 1)] + _VERBATIM * is_verbatim
        return score

    def _coverage(self, query: Query) -> float:
        def share(sought: tuple[str, ...]) -> float:
            is_open = [query.unfinished and each.endswith(query.words[-1]) for each in sought]
            spaced = (f" {s}" if o else f" {s} " for s, o in zip(sought, is_open, strict=True))
            return sum(map(self._worth, spaced)) / max(len(sought), 1)

        words = share(query.keywords)
        return words * (1 - _TOGETHER) + _TOGETHER * (share(query.pairs) if query.pairs else words)

    def _worth(self, words: str) -> float:
        if words not in self._everything:
            return 0
        if words in self._shown:
            return 1
        return _IN_MEANING if words in self._meaning else _ELSEWHERE

    @cached_property
    def _likelihood(self) -> float:
        candidate = self._candidate
        has_advice = candidate.advice_words is not None
        return (
            _ADVICE * has_advice
            + _OFTEN_MET * (how_often_met(candidate.message) if has_advice else 0)
            + _MATCHED_HERE * min(1.0, math.log(candidate.hits + 1, _MANY_MATCHES))
            + _NOT_A_WARNING * (candidate.severity not in (Severity.WARNING, Severity.INFO))
            + _NEWEST * (candidate.age == 0 or has_advice)
        )

    @cached_property
    def _shown(self) -> str:
        return _spaced(f"{self._candidate.error_class} {_HOLE.sub(' ', self._candidate.message)}")

    @cached_property
    def _meaning(self) -> str:
        return _spaced(f"{self._candidate.meaning or ''} {self._candidate.tags or ''}")

    @cached_property
    def _everything(self) -> str:
        return f" {self._candidate.words} {self._candidate.advice_words or ''} "


def _spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "


def _squeezed(text: str) -> str:
    return " ".join(text.lower().split())
