"""A flag, config field or environment variable, as one release declares it."""

import operator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

BOUNDS = {
    "ge": (operator.ge, "at least"),
    "gt": (operator.gt, "greater than"),
    "le": (operator.le, "at most"),
    "lt": (operator.lt, "less than"),
}


class SettingKind(StrEnum):
    FLAG = "flag"
    FIELD = "field"
    VARIABLE = "variable"


@dataclass(frozen=True, slots=True, kw_only=True)
class DeclaredSetting:
    kind: SettingKind
    # "--max-num-seqs", "SchedulerConfig.max_num_seqs" or "APP_TIMEOUT".
    name: str
    path: str
    line: int
    # For a flag: the commands that take it, such as "app serve", and its other spellings.
    commands: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    # For a flag: the name under which the program keeps its value.
    dest: str = ""
    type: str = ""
    # As Python would print it; empty where there is none, or it is not known.
    default: str = ""
    choices: list[Any] = field(default_factory=list)
    # By "ge", "gt", "le" and "lt".
    bounds: dict[str, float] = field(default_factory=dict)
    help: str = ""
    is_required: bool = False
    is_deprecated: bool = False
    # The setting to use instead, where the source names one.
    successor: str = ""
    # The path and line of each guard that tests it.
    guards: list[tuple[str, int]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class LaunchFacts:
    """What a scan keeps of a release for preflight."""

    settings: tuple[DeclaredSetting, ...] = ()
    # The names of the entry points that read a command, and the program as `pack` writes it.
    entries: tuple[str, ...] = ()
    program: bytes = b""


@dataclass(frozen=True, slots=True)
class SettingHistory:
    """What other releases know of a flag or variable that this one lacks."""

    last_release: str = ""
    next_release: str = ""
    successor: str = ""


def is_within(number: float, bounds: dict[str, float]) -> bool:
    return all(BOUNDS[name][0](number, each) for name, each in bounds.items())


def bounds_in_words(bounds: dict[str, float]) -> str:
    return " and ".join(f"{BOUNDS[name][1]} {each}" for name, each in bounds.items())
