"""Decides whether an error has risen sharply. docs/fleet.md gives the rule in words."""

import math
from collections.abc import Sequence
from itertools import accumulate

from errorkb.matcher.trends.times import DAY

# A rise multiplies the rate by this much,
_FACTOR = 5
# and is too many occurrences to be chance: 0 to 3 is not a rise, though 0 to 30 is.
_LEAST_EXCESS = 20
# A file or worker has a part in the rise with less, since it sees only a share of the errors.
_SOURCE_FACTOR = 3
_LEAST_SOURCE_EXCESS = 5
# A burst within one or two steps is an incident, and not a new rate.
_LEAST_ACTIVE_STEPS = 3
# The usual rate is measured over at least this share of the time.
_LEAST_SHARE_BEFORE = 0.1


def is_sharp(count: int, expected: float) -> bool:
    return count >= _FACTOR * expected and count - expected >= _LEAST_EXCESS


def shares_in_rise(count: int, expected: float) -> bool:
    return count >= _SOURCE_FACTOR * expected and count - expected >= _LEAST_SOURCE_EXCESS


def rise_start(counts: Sequence[int]) -> int | None:
    """The step from which the counts are sharply higher than before it, if there is one."""
    steps, total = len(counts), sum(counts)
    if total < _LEAST_EXCESS or steps <= _LEAST_ACTIVE_STEPS:
        return None
    before = list(accumulate(counts, initial=0))

    def likelihood(start: int) -> float:
        """Of one steady rate up to `start`, and another from there on."""
        parts = ((before[start], start), (total - before[start], steps - start))
        return sum(count * math.log(count / length) for count, length in parts if count)

    start = max(range(1, steps), key=likelihood)
    lasts = sum(map(bool, counts[start:])) >= _LEAST_ACTIVE_STEPS
    is_known = start >= _LEAST_SHARE_BEFORE * steps
    expected = before[start] / start * (steps - start)
    return start if lasts and is_known and is_sharp(total - before[start], expected) else None


def unit_of(duration: float) -> tuple[str, int]:
    """The unit in which rates over this many seconds read best, and its seconds."""
    if duration >= DAY / 2:
        return "day", DAY
    return ("hour", 3600) if duration >= 3600 else ("minute", 60)


def rounded(rate: float) -> float:
    return round(rate) if rate >= 10 else float(f"{rate:.2g}")
