"""Reads the times that logs print as seconds since 1970, and writes them back.

Many logs leave out the year, or the whole date. Their times are placed in 1972, which has a
29 February, or on the first day of 1970. So the number itself says what is known.
"""

import re
from datetime import UTC, date, datetime
from enum import IntEnum
from functools import lru_cache

DAY = 86_400
_LONGEST_TIME = 64
_UNKNOWN_YEAR = 1972
_FIRST_DAY = date(1970, 1, 1).toordinal()
_FIRST_REAL_YEAR = 1973
_FIRST_REAL_TIME = (date(_FIRST_REAL_YEAR, 1, 1).toordinal() - _FIRST_DAY) * DAY
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# `09:41:50.123 PM +02:00`
_CLOCK = re.compile(
    r"(?<!\d)(\d\d?):(\d\d):(\d\d)(?:[.,:]\d++)?(?: ([AP])M)?(?: ?([+-]\d\d):?(\d\d))?"
)
# `260108 094150`
_PACKED = re.compile(r"(\d{6}) (\d\d)(\d\d)(\d\d)")
# `1767865310.123`, or the same in milliseconds or nanoseconds
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}){0,3}(?:\.\d++)?")
_NUMBER_OR_MONTH = re.compile(rf"\d++|{'|'.join(_MONTHS)}")


class Precision(IntEnum):
    """Only times of one precision can be compared."""

    TIME_OF_DAY = 0
    NO_YEAR = 1
    FULL = 2


def precision_of(seconds: int) -> Precision:
    if seconds >= _FIRST_REAL_TIME:
        return Precision.FULL
    return Precision.NO_YEAR if seconds > 2 * DAY else Precision.TIME_OF_DAY


def read_time(text: str) -> int | None:
    return _seconds(text) if len(text) <= _LONGEST_TIME else None


@lru_cache(8192)
def _seconds(text: str) -> int | None:
    if clock := _CLOCK.search(text):
        hour, minute, second, half, zone_hours, zone_minutes = clock.groups()
        hours = int(hour) % 12 + 12 * (half == "P") if half else int(hour)
        day = _day(text[: clock.start()])
        seconds = day * DAY + hours * 3600 + int(minute) * 60 + int(second)
        if zone_hours and day:
            seconds -= int(zone_hours) * 3600 + int(zone_hours[0] + zone_minutes) * 60
        return seconds
    if packed := _PACKED.fullmatch(text):
        return _day(packed[1]) * DAY + int(packed[2]) * 3600 + int(packed[3]) * 60 + int(packed[4])
    return int(epoch[1]) if (epoch := _EPOCH.fullmatch(text)) else None


def written(seconds: int) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    forms = ("%H:%M:%S", "%m-%d %H:%M:%S", "%Y-%m-%d %H:%M:%S")
    return moment.strftime(forms[precision_of(seconds)])


@lru_cache(1024)
def _day(text: str) -> int:
    """Days since 1970, or 0 if the text is no date."""
    try:
        year, month, day = _year_month_day(_NUMBER_OR_MONTH.findall(text))
        return max(0, date(year, month, day).toordinal() - _FIRST_DAY) if year < 9000 else 0
    except (ValueError, OverflowError):
        return 0


def _year_month_day(parts: list[str]) -> tuple[int, int, int]:
    if named := [part for part in parts if part in _MONTHS]:
        # `Jan 8`, `Jan 8 2026`, `08/Jan/2026`
        day, year, *_ = [*(int(part) for part in parts if part.isdigit()), _UNKNOWN_YEAR]
        return year, _MONTHS.index(named[0]) + 1, day
    if len(parts) == 1:
        # `108`, `0108`, `260108`, `20260108`
        parts = list(filter(None, (parts[0][:-4], parts[0][-4:-2], parts[0][-2:])))
    if len(parts) == 2:
        return _UNKNOWN_YEAR, int(parts[0]), int(parts[1])
    first, second, third = map(int, parts)
    if third > 31:
        # `01/08/2026` is taken as American, unless its first number can be no month.
        return (third, second, first) if first > 12 else (third, first, second)
    return first + 2000 * (first < 100), second, third
