"""Counts over many records, kept until the catalog changes."""

import hashlib
from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import cache

from errorkb.catalog.models import CatalogState

T = TypeVar("T")


class Memo:
    """Make one for each request: it reads the catalog's version once, for all its look-ups."""

    def __init__(self) -> None:
        state = CatalogState.current()
        self._version = (state.generation, state.edits)

    def get(self, key: object, compute: Callable[[], T]) -> T:
        """The cache key is made from `repr(key)`, so that must be unique."""
        digest = hashlib.sha256(ascii((self._version, key)).encode()).hexdigest()
        return cast(T, cache.get_or_set(f"web:{digest}", compute, timeout=None))
