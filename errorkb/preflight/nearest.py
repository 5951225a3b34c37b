"""The values and names nearest to one that is refused."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

_MOST_TRIES = 60
_MOST_SHOWN = 3


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def candidates(value: Any, operands: Sequence[Any], choices: Iterable[Any] | None) -> list[Any]:
    """Values worth trying in place of `value`, given what a guard compares it with."""
    if isinstance(value, bool):
        return [not value]
    if choices:
        return [each for each in choices if each != "None"]
    flat = [
        item
        for each in operands
        for item in (each if isinstance(each, list | tuple | set | dict) else [each])
    ]
    if is_number(value):
        return _numbers(value, [each for each in flat if is_number(each) and abs(each) < 2**53])
    return [each for each in flat if isinstance(each, str)] if isinstance(value, str) else []


def _numbers(value: float, bounds: Sequence[float]) -> list[Any]:
    if isinstance(value, float):
        return [round(each + step, 6) for each in bounds for step in (0.0, -0.05, 0.05)]
    found = {value + step for step in range(-4, 5)}
    for bound in map(int, bounds):
        found |= {bound - 1, bound, bound + 1}
        if bound > 1:
            found |= {value // bound * bound, value // bound * bound + bound}
            found |= {each for each in range(1, min(bound, 256)) if bound % each == 0}
    # Zero and negative numbers often switch a check off, which is no fix.
    return [each for each in found if each > 0 or (each == 0 and value < 0)]


def nearest_passing(
    value: Any, tried: Iterable[Any], passes: Callable[[Any], bool] = lambda _: True
) -> list[Any]:
    """For a number, the nearest below and above it. For anything else, the few most alike."""
    others = [each for each in dict.fromkeys(tried) if each != value]
    if is_number(value) and all(map(is_number, others)):
        below = sorted((each for each in others if each < value), reverse=True)
        above = sorted(each for each in others if each > value)
        sides = [next(filter(passes, side[:_MOST_TRIES]), None) for side in (below, above)]
        return sorted((each for each in sides if each is not None), key=lambda e: abs(e - value))
    others.sort(key=lambda each: -closeness_of(str(value), str(each)))
    return list(filter(passes, others[:_MOST_TRIES]))[:_MOST_SHOWN]


def closeness_of(first: str, second: str) -> float:
    """From 0 to 1."""
    from rapidfuzz import fuzz

    return fuzz.ratio(first[:600].lower(), second[:600].lower()) / 100
