"""Decides whether one message is another, reworded."""

import re

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

# Likeness is a percentage of shared characters.
ALIKE = 85
# A message that gains or loses a sentence still holds the other, if that is not too short to tell.
_LONG_ENOUGH = 40
_MOSTLY_KEPT = 0.9
# Two spellings of one name: `max_len` and `max_length`.
_SAME_NAME = 75
_WORD = re.compile(r"\w+")
# Code, as against prose: "max_len", "FlashInfer", "FP8", "128".
_NAME = re.compile(r"\w*(?:[_\d]|\w[A-Z])\w*")


def likeness(first: str, second: str) -> float:
    """From 0 to 100. Two texts of `ALIKE` or more are taken for one message."""
    ratio = fuzz.ratio(first, second)
    if ratio < ALIKE and _holds(*sorted((first, second), key=len)):
        ratio = ALIKE
    return 0 if _differ_in_subject(first, second) else ratio


def _holds(shorter: str, longer: str) -> bool:
    if len(shorter) < _LONG_ENOUGH:
        return False
    words, others = (_WORD.findall(each.lower()) for each in (shorter, longer))
    kept = (len(words) + len(others) - Indel.distance(words, others)) / 2
    return kept >= _MOSTLY_KEPT * len(words)


def _differ_in_subject(first: str, second: str) -> bool:
    """`n must be at least 1` is not `stream_interval must be at least 1`, however alike."""
    words, others = _WORD.findall(first), _WORD.findall(second)
    lost = [each for each in words if each.lower() not in map(str.lower, others)]
    gained = [each for each in others if each.lower() not in map(str.lower, words)]
    if not lost or not gained:
        return False
    # In a long message, one changed name is a detail.
    if len(words) - len(lost) >= 12:
        return False
    names = [(e, gained) for e in lost if _NAME.fullmatch(e)]
    names += [(e, lost) for e in gained if _NAME.fullmatch(e)]
    has_lost_a_name = any(_NAME.fullmatch(each) for each in lost) or words[0] in lost
    return has_lost_a_name and not all(_is_respelt(name, rivals) for name, rivals in names)


def _is_respelt(name: str, rivals: list[str]) -> bool:
    return any(fuzz.ratio(name.lower(), each.lower()) >= _SAME_NAME for each in rivals)
