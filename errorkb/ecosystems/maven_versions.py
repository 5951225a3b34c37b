"""The order of Maven's versions, which may be any mix of numbers and words."""

import re
from typing import Any

# In order, with their other spellings. A letter counts only before a number, as in 1.0-M2.
_PRERELEASES = ("alpha a", "beta b", "milestone m", "rc cr", "snapshot")
_RELEASE_WORDS = ("final", "ga", "release")
# What may follow a version's numbers, lowest first: 1-rc < 1 < 1-sp < 1-jre < 1.1
_PRERELEASE, _END, _SERVICE_PACK, _WORD, _NUMBER = range(5)
_ZERO = (_NUMBER, 0, "")
# `rc` and `1` in 2.0-rc1
_TOKEN = re.compile(r"(?P<number>[0-9]{1,18})|(?P<word>[a-z]+)(?=(?P<digit>[0-9])?)")


def maven_key(version: str) -> tuple[Any, ...]:
    """Empty, and so lowest, for text that does not start with a number."""
    if not re.match("[0-9]", version):
        return ()
    items: list[tuple[int, int, str]] = []
    for item in (*filter(None, map(_item, _TOKEN.finditer(version.lower()))), (_END, 0, "")):
        # 1.0.0-rc is the same as 1-rc.
        while item[0] != _NUMBER and items[1:] and items[-1] == _ZERO:
            items.pop()
        items.append(item)
    return tuple(items)


def is_stable(version: str) -> bool:
    key = maven_key(version)
    return bool(key) and all(kind != _PRERELEASE for kind, _, _ in key)


def _item(token: re.Match[str]) -> tuple[int, int, str] | None:
    if token["number"]:
        return _NUMBER, int(token["number"]), ""
    word = token["word"]
    for rank, spellings in enumerate(_PRERELEASES):
        if word in spellings.split() and (len(word) > 1 or token["digit"]):
            return _PRERELEASE, rank, ""
    if word in _RELEASE_WORDS:
        return None
    return _SERVICE_PACK if word == "sp" else _WORD, 0, word
