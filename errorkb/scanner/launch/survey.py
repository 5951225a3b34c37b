"""Walks each entry point with its flags unknown, to learn its settings and the source it needs."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from errorkb.preflight.model.objects import SourceLine
from errorkb.preflight.model.outcome import WalkInput, WalkOutcome
from errorkb.preflight.parsers.options import KIND, ParserOption
from errorkb.preflight.program import ProgramIndex, pack, prepared_name, variable_prefix
from errorkb.preflight.settings import DeclaredSetting, LaunchFacts
from errorkb.preflight.walk.walker import walk_from
from errorkb.scanner.launch import effects
from errorkb.scanner.launch.entries import entry_points
from errorkb.scanner.launch.fields import field_settings, with_guards
from errorkb.scanner.launch.flags import flag_setting
from errorkb.scanner.launch.package_text import PackageText
from errorkb.scanner.launch.variables import mentioned_variables, variable_settings
from errorkb.scanner.site import ErrorSite, SourceFile

# Checks come early in a start-up, so these limits cut off only what follows them.
_CHARACTERS_A_WALK = 4_000_000
_CHARACTERS_IN_ALL = 6_000_000
_STEPS_A_WALK = 60_000
_STEPS_A_SHORT_WALK = 8_000
_STEPS_IN_ALL = 170_000
_DEEPEST_SUBCOMMAND = 3


def survey(
    files: Sequence[SourceFile], sites: Sequence[ErrorSite] = (), facts: Sequence[object] = ()
) -> LaunchFacts:
    package = PackageText(files)
    surveyor = _Surveyor(package)
    surveyor.visit_all(entry_points(files, package))
    flags, variables = list(surveyor.flags.values()), variable_settings(package.texts)
    met = [replace(e, guards=sorted(surveyor.guards[e.name])) for e in (*flags, *variables)]
    settings = tuple(with_guards([*met, *field_settings(facts, flags)], sites))
    if not surveyor.entries:
        return LaunchFacts(settings)
    return LaunchFacts(settings, tuple(surveyor.entries), _packed(package, surveyor, variables))


class _Surveyor:
    def __init__(self, package: PackageText) -> None:
        self.entries: dict[str, str] = {}
        self.flags: dict[tuple[str, SourceLine], DeclaredSetting] = {}
        self.paths: set[str] = set()
        self.fields: set[str] = set()
        self.guards: defaultdict[str, set[tuple[str, int]]] = defaultdict(set)
        self._package = package
        self._characters = _CHARACTERS_IN_ALL
        self._steps = _STEPS_IN_ALL

    def visit_all(self, entries: dict[str, str]) -> None:
        pending: list[tuple[str, tuple[str, ...]]] = [(name, ()) for name in entries]
        while pending and self._characters > 0 and self._steps > 0:
            name, words = pending.pop(0)
            further = self._visit(name, entries[name], words)
            if len(words) < _DEEPEST_SUBCOMMAND:
                deeper = [(name, (*words, each)) for each in further]
                # A script's own subcommands come before other scripts, and deeper ones after.
                pending = [*pending, *deeper] if words else [*deeper, *pending]

    def _visit(self, name: str, target: str, words: tuple[str, ...]) -> list[str]:
        self._package.needed = set()
        # Once the budget runs low, a walk goes little further than the parser.
        steps = _STEPS_A_WALK if self._steps > _STEPS_IN_ALL / 5 else _STEPS_A_SHORT_WALK
        known = frozenset(name for name, _ in self.flags)
        given = WalkInput(words, is_survey=True, most_steps=steps, known_flags=known)
        outcome = self._walk(target, given)
        if not outcome.was_parsed:
            return []
        outcomes = [outcome]
        new = outcome.options.keys() - known - {"--help"}
        if not outcome.further_subcommands and len(new) > len(outcome.options) / 4:
            outcomes.append(self._walk(target, replace(given, is_partial=True)))
        self.entries[name] = target
        self.paths |= self._package.needed
        self._learn(" ".join([name.replace("-m ", "python -m ", 1), *words]), outcomes)
        return outcome.further_subcommands

    def _walk(self, target: str, given: WalkInput) -> WalkOutcome:
        self._package.allowance = _CHARACTERS_A_WALK
        outcome = walk_from(self._package, target, given)
        self._characters -= _CHARACTERS_A_WALK - self._package.allowance
        self._steps -= outcome.steps
        return outcome

    def _learn(self, command: str, outcomes: list[WalkOutcome]) -> None:
        first = outcomes[0]
        for outcome in outcomes:
            for place, sources in (outcome.judged | outcome.unjudged).items():
                for each in sources:
                    self.guards[each].add((place.path, place.line))
            for name, fields in list(outcome.fields.items()):
                self.fields.update(field.name for field, _ in fields)
                first.fields[name] = [*first.fields[name], *fields]
        for option in map(ParserOption, first.options.values()):
            if option[KIND] not in ("help", "version") and option.spellings:
                key = option.name, option.place
                known = self.flags[key] = self.flags.get(key) or flag_setting(option, first)
                known.commands.append(command)


def _packed(package: PackageText, surveyor: _Surveyor, variables: list[DeclaredSetting]) -> bytes:
    paths = sorted(surveyor.paths)
    names = surveyor.fields | {each.dest for each in surveyor.flags.values()}
    containers = [each for each in package.containers if each[0] in surveyor.paths]
    prefixes = set(map(variable_prefix, surveyor.entries))
    index = ProgramIndex(
        entries=surveyor.entries,
        modules={
            name: each
            for name, each in sorted(package.index.modules.items())
            if each in surveyor.paths
        },
        bodies={path: package.body_spans(path) for path in paths},
        writes=effects.settings_written(package.texts, names),
        registries=effects.registries(package.texts, containers),
        variables=sorted(
            {each.name for each in variables} | mentioned_variables(package.texts, prefixes)
        ),
    )
    prepared = {prepared_name(call): json.dumps(each) for call, each in package.outcomes.items()}
    return pack(index, {path: package.texts[path] for path in paths} | prepared)
