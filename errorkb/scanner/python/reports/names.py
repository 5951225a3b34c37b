"""What an identifier says about the text that it holds or receives."""

import re
from enum import IntEnum
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_EXCEPTION = re.compile(r"_*(?=[A-Z])\w*(?:Error|Exception|Warning|Exit|Failure)(?:Group|Base)?")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WARNING = word_set("warn warning warnings deprecate deprecated deprecation deprecations")
RAISING = word_set("raise throw die panic fatal unimplemented")
ASSERTING = word_set("assert check expect require ensure verify validate")
FAILURE = RAISING | word_set(
    "error errors err errs errmsg errormsg errstr exc exception exceptions fail failed failure "
    "failures abort reject rejection invalid unsupported forbidden denied unauthorized violation "
    "violations problem problems issues incompatible mismatch mismatches"
)
_MESSAGE = word_set("msg msgs message messages reason reasons detail explanation why")
# A name with one of these words holds help or a search pattern, and never a message.
_ASIDE = word_set(
    "help doc docs docstring description desc hint hints usage epilog example examples prompt "
    "pattern patterns regex re match marker markers sql query label title name comment "
    "documentation skip skips xfail"
)


class Signal(IntEnum):
    """How much a text's surroundings suggest that it is an error's message."""

    NEVER = 0
    # The surroundings suggest nothing, so the text itself must read as an error.
    NONE = 1
    MESSAGE = 2
    ERROR = 3


@lru_cache(8192)
def words(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _WORD.findall(name))


@lru_cache(8192)
def signal(name: str) -> Signal:
    found = words(name)
    if found & _ASIDE and not found & _MESSAGE:
        return Signal.NEVER
    if found & FAILURE or found & WARNING:
        return Signal.ERROR
    return Signal.MESSAGE if found & _MESSAGE else Signal.NONE


@lru_cache(8192)
def holds_message(name: str) -> bool:
    return signal(name) >= Signal.MESSAGE


@lru_cache(8192)
def reports(name: str) -> bool:
    """True for a function whose name is reason enough to look at a call without text."""
    return signal(name) is Signal.ERROR or name in ("critical", "crit", "exit", "log")


def is_exception(name: str) -> bool:
    return _EXCEPTION.fullmatch(name) is not None


def is_class(name: str) -> bool:
    return name.lstrip("_")[:1].isupper() and not name.isupper()
