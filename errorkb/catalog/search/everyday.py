"""How people ask: the synonyms and the most-met messages of fixtures/search.yaml."""

from collections.abc import Iterator
from functools import cache

import yaml
from django.conf import settings

from errorkb.catalog.db.words import words_of

Words = tuple[str, ...]


def other_ways_to_say(words: Words) -> Iterator[Words]:
    """The words with one synonym put in, starting with the longest phrase that has any."""
    spans = [(a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1)]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        for synonym in _synonyms().get(words[start:end], ()):
            yield (*words[:start], *synonym, *words[end:])


def is_synonym(word: str) -> bool:
    return any(word in phrase for phrase in _synonyms())


def how_often_met(message: str) -> float:
    """1 for the first message in the list, down to 0.8 for the last, and 0 for any other."""
    pieces = _fixture()["most_met"]
    places = (place for place, piece in enumerate(pieces) if piece in message)
    return next((1 - 0.2 * place / len(pieces) for place in places), 0)


@cache
def _synonyms() -> dict[Words, list[Words]]:
    found: dict[Words, list[Words]] = {}
    for group in _fixture()["synonyms"]:
        phrases = [tuple(words_of(phrase)) for phrase in group]
        for phrase in phrases:
            found.setdefault(phrase, []).extend(other for other in phrases if other != phrase)
    return found


@cache
def _fixture() -> dict[str, list[str]]:
    return dict(yaml.safe_load((settings.ERRORKB_FIXTURES / "search.yaml").read_bytes()))
