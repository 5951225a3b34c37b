"""Changes to a command, in words and applied."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from errorkb.preflight.commands.launches import Launch
from errorkb.preflight.model.outcome import WalkOutcome
from errorkb.preflight.parsers.options import NEGATIONS, ParserOption


@dataclass(frozen=True, slots=True)
class CommandEdit:
    setting: str
    text: str
    # What to write in place of the flag and its values. None keeps the values, under `new_name`.
    words: tuple[str, ...] | None = ()
    new_name: str = ""


def removal(setting: str) -> CommandEdit:
    return CommandEdit(setting, f"Remove `{setting}`.")


def renaming(setting: str, new_name: str) -> CommandEdit:
    return CommandEdit(setting, f"Use `{new_name}` in place of `{setting}`.", None, new_name)


def new_value(setting: str, values: list[Any], outcome: WalkOutcome) -> CommandEdit | None:
    """The first of the values is applied, and the others are named."""
    option = ParserOption(outcome.options[setting])
    if option.arity[1] != 0:
        shown = " or ".join(f"`{each}`" for each in values)
        words = (setting, str(values[0])) if option.spellings else None
        return CommandEdit(setting, f"Set `{setting}` to {shown}.", words) if words else None
    negations = option[NEGATIONS] or ()
    if setting in outcome.given:
        written = [
            e for e in outcome.spellings if e in negations and outcome.spellings[e] == setting
        ]
        return CommandEdit(setting, f"Remove `{[*written, setting][0]}`.")
    flag = negations[0] if negations and values[0] is False else setting
    return CommandEdit(setting, f"Add `{flag}`.", (flag,))


def edited(launch: Launch, edits: Iterable[CommandEdit], spellings: Mapping[str, str]) -> Launch:
    for edit in edits:
        launch = replace(launch, arguments=tuple(_applied(list(launch.arguments), edit, spellings)))
    return launch


def _applied(words: list[str], edit: CommandEdit, spellings: Mapping[str, str]) -> list[str]:
    places = [n for n, word in enumerate(words) if _names(word, edit.setting, spellings)]
    for start in places[::-1]:
        written, equals, value = words[start].partition("=")
        if edit.words is None:
            words[start] = edit.new_name + equals + value
            continue
        end = start + 1
        while not equals and end < len(words) and _is_value(words[end]):
            end += 1
        is_switch = len(edit.words) < 2
        words[start:end] = edit.words if is_switch else (written.partition(".")[0], *edit.words[1:])
    return words if places else [*words, *(edit.words or ())]


def _names(word: str, setting: str, spellings: Mapping[str, str]) -> bool:
    written = word.partition("=")[0].partition(".")[0]
    forms = (written, written.replace("_", "-"))
    return word == setting or any(spellings.get(each, each) == setting for each in forms)


def _is_value(word: str) -> bool:
    return not word.startswith("-") or word[1:2].isdigit()
