"""Decides whether one message is another, reworded."""

from rapidfuzz import fuzz

# Likeness is a percentage of shared characters.
ALIKE = 85
# A message that gains or loses a sentence still holds the other, if that is not too short to tell.
_LONG_ENOUGH = 40
_CONTAINED = 95


def likeness(first: str, second: str) -> float:
    """From 0 to 100. Two texts of `ALIKE` or more are taken for one message."""
    ratio = fuzz.ratio(first, second)
    if ratio >= ALIKE or min(len(first), len(second)) < _LONG_ENOUGH:
        return ratio
    return ALIKE if fuzz.partial_ratio(first, second, score_cutoff=_CONTAINED) else ratio
