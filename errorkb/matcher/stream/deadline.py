"""A limit on the time that this thread's diagnoses may take. There is none unless one is set."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from errorkb.errors import InputError


class AbandonedError(InputError):
    """Nobody is waiting for the answer any more."""


@dataclass(frozen=True, slots=True)
class Deadline:
    seconds: float = math.inf
    ends_at: float = math.inf
    is_abandoned: Callable[[], bool] | None = None

    def has_passed(self) -> bool:
        """Raises AbandonedError once the client has left."""
        if self.is_abandoned and self.is_abandoned():
            raise AbandonedError("the client left before the diagnosis was ready")
        return time.monotonic() >= self.ends_at


_UNLIMITED = Deadline()
_current = ContextVar("deadline", default=_UNLIMITED)
current_deadline = _current.get


@contextmanager
def time_limit(seconds: float, is_abandoned: Callable[[], bool] | None = None) -> Iterator[None]:
    token = _current.set(Deadline(seconds, time.monotonic() + seconds, is_abandoned))
    try:
        yield
    finally:
        _current.reset(token)
