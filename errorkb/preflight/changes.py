"""How the settings of two releases differ."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from errorkb.preflight.nearest import closeness_of
from errorkb.preflight.settings import DeclaredSetting

# A new setting with much the same help is the old one, renamed.
_SAME_HELP = 0.85
_SHORTEST_HELP = 25


class ChangeKind(StrEnum):
    REMOVED = "removed"
    RENAMED = "renamed"
    DEFAULT = "default"
    CHOICES = "choices"
    DEPRECATED = "deprecated"
    ADDED = "added"


@dataclass(frozen=True, slots=True)
class SettingChange:
    kind: ChangeKind
    setting: str
    # A sentence, in which backticks mark code.
    text: str


def by_spelling(settings: Iterable[DeclaredSetting]) -> dict[str, DeclaredSetting]:
    """Where two commands have a flag of one name, the first stands."""
    return {name: each for each in list(settings)[::-1] for name in (*each.aliases, each.name)}


def changes_between(
    old: Sequence[DeclaredSetting], new: Sequence[DeclaredSetting]
) -> list[SettingChange]:
    before, after = by_spelling(old), by_spelling(new)
    added = [each for name, each in after.items() if name == each.name and name not in before]
    found: list[SettingChange] = []
    successors = set()
    for name, setting in sorted(before.items()):
        if name != setting.name:
            continue
        if name in after:
            found += _altered(setting, after[name])
        elif successor := successor_of(setting, after, added):
            successors.add(successor)
            found.append(SettingChange(ChangeKind.RENAMED, name, f"It is now `{successor}`."))
        else:
            found.append(SettingChange(ChangeKind.REMOVED, name, "It is gone."))
    names = sorted({each.name for each in added} - successors)
    return found + [
        SettingChange(ChangeKind.ADDED, each, after[each].help or "It is new.") for each in names
    ]


def successor_of(
    gone: DeclaredSetting, now: dict[str, DeclaredSetting], added: Sequence[DeclaredSetting]
) -> str:
    for named in (gone.successor, *(each for each in gone.aliases if each.startswith("--"))):
        if named.partition(".")[0] in now and not named.startswith("--no-"):
            return named
    rivals = [each for each in added if each.kind == gone.kind and _is_comparable(gone, each)]
    scores = {each.name: closeness_of(gone.help, each.help) for each in rivals}
    alike = [name for name, score in scores.items() if score >= _SAME_HELP]
    return max(alike, key=scores.__getitem__, default="")


def _is_comparable(gone: DeclaredSetting, new: DeclaredSetting) -> bool:
    """Opposites have alike help: "Enable the cache" and "Disable the cache"."""
    same_sense = ("disable" in gone.name.lower()) == ("disable" in new.name.lower())
    same_use = (gone.type == "switch") == (new.type == "switch")
    return same_sense and same_use and len(gone.help) >= _SHORTEST_HELP


def _altered(old: DeclaredSetting, new: DeclaredSetting) -> Iterator[SettingChange]:
    if moved_default(old, new):
        text = f"Its default moves from `{old.default}` to `{new.default}`."
        yield SettingChange(ChangeKind.DEFAULT, old.name, text)
    if new.choices and (lost := [e for e in old.choices if e not in (*new.choices, "None")]):
        listed = ", ".join(f"`{each}`" for each in lost)
        yield SettingChange(ChangeKind.CHOICES, old.name, f"It no longer takes {listed}.")
    if new.is_deprecated and not old.is_deprecated:
        instead = f" Use `{new.successor}`." if new.successor else ""
        yield SettingChange(ChangeKind.DEPRECATED, old.name, f"It is deprecated.{instead}")


def moved_default(old: DeclaredSetting, new: DeclaredSetting) -> bool:
    """A move between None and another way to say "not set" is none."""
    first, second = (each.default.strip("'\"") for each in (old, new))
    if not first or not second or first == second:
        return False
    if "None" in (first, second):
        return not {first, second} & {"False", "[]", "{}", "auto"}
    return first.removesuffix(".0") != second.removesuffix(".0")
