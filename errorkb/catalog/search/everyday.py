"""How people ask: the synonyms, projects' names and most-met messages of fixtures/search.yaml."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import yaml
from django.conf import settings

from errorkb.catalog.db.words import words_of
from errorkb.catalog.models import Project

Words = tuple[str, ...]


def other_ways_to_say(words: Words) -> Iterator[Words]:
    """The words with one synonym put in, starting with the longest phrase that has any."""
    spans = [(a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1)]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        for synonym in _synonyms().get(words[start:end], ()):
            yield (*words[:start], *synonym, *words[end:])


@lru_cache(maxsize=1)
def projects_by_name(generation: object) -> dict[str, frozenset[int]]:
    """The ids of the projects that a word of a query may name. `generation` only keys the cache."""
    ids: dict[str, set[int]] = {}
    for key, repo in Project.objects.visible().values_list("pk", "repo"):
        ids.setdefault(repo.partition("/")[2].lower(), set()).add(key)
    meant = {name: [name] for name in ids} | _fixture()["project_names"]
    return {
        words[0]: frozenset(key for project in projects for key in ids.get(project, ()))
        for name, projects in meant.items()
        if len(words := words_of(name)) == 1
    }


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
def _fixture() -> dict[str, Any]:
    return dict(yaml.safe_load((settings.ERRORKB_FIXTURES / "search.yaml").read_bytes()))
