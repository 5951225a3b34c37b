"""How well a candidate answers a query, from 0 to 1. The same on both databases."""

import math
import re

from errorkb.catalog.db.words import words_of
from errorkb.catalog.search.candidates import Candidate
from errorkb.catalog.search.query import Query

# Each way of matching has a band, and small preferences order the records within it.
PHRASE = 0.70
_WORDS = 0.50
_BAND = 0.20
# A word found only in the advice counts for this much of one in the message.
_IN_ADVICE = 0.75
# How much of the score for words comes from their standing together as they were typed.
_TOGETHER = 0.3

_HOLE = re.compile(r"\{[^{}]*\}")


def score(query: Query, candidate: Candidate) -> float:
    """A phrase counts as one only in the text that a log would show, not in a hole's name."""
    phrase = " ".join(query.words)
    shown = f" {phrase}" in f" {candidate.words}" and f" {phrase}" in _literal_words(candidate)
    base = PHRASE if shown and len(query.words) > 1 else _WORDS * _coverage(query, candidate)
    return (base + _BAND * _preference(query, candidate, shown)) * (0.95 if query.corrected else 1)


def _literal_words(candidate: Candidate) -> str:
    return " " + " ".join(words_of(_HOLE.sub(" ", candidate.message)))


def _coverage(query: Query, candidate: Candidate) -> float:
    in_record, in_advice = f" {candidate.words} ", f" {candidate.advice_words or ''} "

    def share(sought: tuple[str, ...]) -> float:
        ends = ("" if query.unfinished and s.endswith(query.words[-1]) else " " for s in sought)
        spaced = [f" {words}{end}" for words, end in zip(sought, ends, strict=True)]
        found = sum(1 if s in in_record else _IN_ADVICE * (s in in_advice) for s in spaced)
        return found / max(len(sought), 1)

    words = share(query.keywords)
    return words * (1 - _TOGETHER) + _TOGETHER * (share(query.pairs) if query.pairs else words)


def _preference(query: Query, candidate: Candidate, shown: bool) -> float:
    verbatim = " ".join(query.text.lower().split()) in " ".join(candidate.message.lower().split())
    brevity = min(1.0, len(query.words) / max(candidate.words.count(" ") - 3, 1))
    popularity = min(1.0, math.log10(candidate.hits + 1) / 3)
    return (
        0.45 * (candidate.advice_words is not None)
        + 0.20 * (shown and verbatim)
        + 0.15 * brevity
        + 0.10 * (candidate.age == 0)
        + 0.10 * popularity
    )
