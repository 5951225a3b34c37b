"""Text as search sees it. Both databases index these words, so they find the same records."""

import re
from functools import lru_cache
from itertools import chain

LONGEST_WORD = 40

_RUN = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|ers?|es|e|(?<![su])s)\Z")


def words_of(text: str) -> list[str]:
    """`--max-model-len`, `max_model_len` and `maxModelLen` all give the same three words."""
    return list(chain.from_iterable(map(_split, text.split())))


def joined_words_of(text: str) -> list[str]:
    """Mixed-case names left whole, for people who type `valueerror`."""
    mixed = (run for run in _RUN.findall(text) if not run.islower())
    return [_stem(run) for run in mixed if _HUMP.search(run)]


@lru_cache(maxsize=10_000)
def tag_word(tag: str) -> str:
    """A tag as one word that no message holds, so that the full-text index can filter by it."""
    return ("tag0" + "".join(_RUN.findall(tag.lower())))[:LONGEST_WORD]


@lru_cache(maxsize=100_000)
def _split(token: str) -> tuple[str, ...]:
    return tuple(_stem(word) for run in _RUN.findall(token) for word in _HUMP.split(run))


def _stem(word: str) -> str:
    return _ENDING.sub("", word.lower()[:LONGEST_WORD])
