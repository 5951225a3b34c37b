"""What a walk is given, and what it finds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from errorkb.preflight.model.objects import Instance, RecordField, SourceLine
from errorkb.preflight.model.values import NO_SOURCES, SCALARS, Sources

# Stands in a word for a shell variable whose value is not known.
UNRESOLVED = "\ue000"


@dataclass(frozen=True, slots=True)
class WalkInput:
    arguments: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    # The text of the files that the arguments name, by the name given.
    files: Mapping[str, str] = field(default_factory=dict)
    model_config: Mapping[str, Any] | None = None
    # Parsed values by their `dest`, as a log prints them.
    presets: Mapping[str, Any] = field(default_factory=dict)
    # The command has more arguments, such as "$@", so a flag that is not given is not known.
    is_partial: bool = False
    # The command is a config file or a log's values, so a required flag may be given elsewhere.
    is_fragment: bool = False
    # For a scan: no flag is missing, and help texts are worked out.
    is_survey: bool = False
    most_steps: int = 100_000
    # For a scan: a parser that has few other flags than these leads nowhere new.
    known_flags: frozenset[str] = frozenset()


class FaultKind(StrEnum):
    UNKNOWN_FLAG = "unknown flag"
    # A flag or argument that is missing, stray, ambiguous or without its value.
    USAGE = "usage"
    BAD_VALUE = "bad value"
    GUARD = "guard"
    # The program goes on, but says that a setting is deprecated or ignored.
    NOTICE = "notice"


@dataclass(slots=True)
class Fault:
    kind: FaultKind
    message: str
    place: SourceLine | None = None
    # Those of the deciding test, and those of the tests on the way to it.
    sources: Sources = NO_SOURCES
    context: Sources = NO_SOURCES
    error_class: str = ""
    # Values that get past it, by setting, the nearest first.
    passing: dict[str, list[Any]] = field(default_factory=dict)
    # False where the program may not do this after all.
    is_certain: bool = True


@dataclass(slots=True)
class WalkOutcome:
    faults: list[Fault] = field(default_factory=list)
    # The guards on the way, each with the settings that it tests.
    judged: dict[SourceLine, Sources] = field(default_factory=dict)
    unjudged: dict[SourceLine, Sources] = field(default_factory=dict)
    # Each flag and variable that the command sets, with its parsed value.
    given: dict[str, Any] = field(default_factory=dict)
    defaults: dict[str, Any] = field(default_factory=dict)
    # The options of the parsers that read the command, by long spelling.
    options: dict[str, Instance] = field(default_factory=dict)
    # The subcommands that were named, and those that could have followed.
    subcommands: list[str] = field(default_factory=list)
    further_subcommands: list[str] = field(default_factory=list)
    # The fields that each flag's value went into, with what their class declares for them.
    fields: defaultdict[str, list[tuple[RecordField, Any]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    # The long spelling of each flag, by the way that it was written.
    spellings: dict[str, str] = field(default_factory=dict)
    variables_given: set[str] = field(default_factory=set)
    variables_read: set[str] = field(default_factory=set)
    assumptions: set[str] = field(default_factory=set)
    was_parsed: bool = False
    steps: int = 0
    # False if the walk ran out of steps.
    is_complete: bool = True

    def plain_values(self, settings: Iterable[str]) -> dict[str, Any]:
        values = self.defaults | self.given
        return {e: values[e] for e in settings if type(values.get(e, ())) in SCALARS - {bytes}}
