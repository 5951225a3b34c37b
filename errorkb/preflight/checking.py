"""Checks one launch against one release, and looks for a corrected command that passes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from errorkb.preflight.commands.launches import Launch
from errorkb.preflight.edits import edited
from errorkb.preflight.model.outcome import FaultKind, WalkInput, WalkOutcome
from errorkb.preflight.model.values import ASSUMED_HARDWARE, ASSUMED_MODEL
from errorkb.preflight.problems import (
    HistoryLookup,
    Problem,
    problems_of,
    unknown_setting,
)
from errorkb.preflight.program import StoredProgram, variable_prefix
from errorkb.preflight.settings import SettingHistory
from errorkb.preflight.stand_ins import stand_ins_for
from errorkb.preflight.walk.walker import walk_from

CONFIG_SUFFIXES = (".yaml", ".yml", ".json")
_MOST_CORRECTIONS = 3


@dataclass(frozen=True, slots=True)
class Attachments:
    """What came with a command."""

    # By the name that the command gives them.
    files: Mapping[str, str] = field(default_factory=dict)
    model_config: Mapping[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class CheckedLaunch:
    problems: list[Problem]
    checked: int
    unchecked: int
    notes: list[str]
    outcome: WalkOutcome


class LaunchChecker:
    def __init__(
        self,
        program: StoredProgram,
        attachments: Attachments,
        history: HistoryLookup = lambda name: SettingHistory(),
    ) -> None:
        self._program = program
        self._attachments = attachments
        self._history = history

    def check(self, launch: Launch) -> CheckedLaunch:
        if not (target := self._program.index.entries.get(launch.entry)):
            # A scan may have run out of time before it, so this is no sure failure.
            text = f"The scan of this release found no `{launch.entry}`, so nothing was checked."
            return CheckedLaunch([Problem(False, (), text)], 0, 0, [], WalkOutcome())
        hardware = stand_ins_for(target).hardware_name
        arguments, unread = self._without_unread_configs(launch.arguments)
        given = WalkInput(
            arguments,
            launch.environment,
            self._attachments.files,
            self._attachments.model_config,
            launch.presets,
            is_partial=bool(unread),
            is_fragment=launch.is_fragment or bool(launch.presets),
        )
        outcome = walk_from(self._program, target, given)
        problems = problems_of(outcome, self._history, hardware)
        if self._may_be_for_another_parser(launch, target, outcome):
            hint = "Another kind of model has other flags; its `config.json` would tell."
            problems = [replace(e, is_error=False, edits=[], hints=[hint]) for e in problems]
        problems += self._unknown_variables(launch, outcome)
        fired = {each.place for each in problems if each.place and each.is_error}
        unjudged = {place for place, sources in outcome.unjudged.items() if sources} - fired
        notes = [
            f"`{each}` was not read, so flags that are not given count as unknown."
            for each in unread
        ]
        checked = len((outcome.judged.keys() | fired) - unjudged)
        return CheckedLaunch(
            problems, checked, len(unjudged), notes + _notes(outcome, hardware), outcome
        )

    def corrected(self, launch: Launch, first: CheckedLaunch) -> Launch | None:
        """The command with each error's first fix, unless errors remain after a few rounds."""
        result = first
        for _ in range(_MOST_CORRECTIONS):
            errors = [each for each in result.problems if each.is_error]
            changes = {each.edits[0].setting: each.edits[0] for each in errors[::-1] if each.edits}
            changed = edited(launch, list(changes.values())[::-1], result.outcome.spellings)
            if changed == launch or not all(each.edits for each in errors):
                return None
            launch, result = changed, self.check(changed)
            if not any(each.is_error for each in result.problems):
                return launch if result.outcome.was_parsed else None
        return None

    def _may_be_for_another_parser(self, launch: Launch, target: str, outcome: WalkOutcome) -> bool:
        return (
            launch.entry in stand_ins_for(target).entries_by_model
            and self._attachments.model_config is None
            and any(each.kind is FaultKind.UNKNOWN_FLAG for each in outcome.faults)
        )

    def _without_unread_configs(self, words: tuple[str, ...]) -> tuple[tuple[str, ...], list[str]]:
        """A program may take more flags from its `--config`, which then hides the whole command."""
        for position, word in enumerate(words[:-1]):
            if word == "--config" and words[position + 1] not in self._attachments.files:
                return words[:position] + words[position + 2 :], [words[position + 1]]
        return words, []

    def _unknown_variables(self, launch: Launch, outcome: WalkOutcome) -> list[Problem]:
        prefix = variable_prefix(launch.entry)
        known = [each for each in self._program.index.variables if each.startswith(prefix)]
        unknown = launch.environment.keys() - {*known, *outcome.variables_read}
        found = [
            unknown_setting(name, known, self._history, is_error=False)
            for name in sorted(unknown)
            if name.startswith(prefix) and known
        ]
        return [replace(each, text=f"{each.text} It has no effect.") for each in found]


def _notes(outcome: WalkOutcome, hardware: str) -> list[str]:
    if not outcome.was_parsed:
        return ["The way that the program reads this command could not be followed."]
    notes = {
        f"It assumes {hardware}.": ASSUMED_HARDWARE in outcome.assumptions,
        "With no `config.json`, it assumes a model that needs no special handling, and skips "
        "the guards on heads, context length and the like.": ASSUMED_MODEL in outcome.assumptions,
        "The start-up is too long to follow to its end.": not outcome.is_complete,
    }
    return [text for text, applies in notes.items() if applies]
