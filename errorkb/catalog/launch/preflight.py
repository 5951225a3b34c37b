"""`preflight()`: what every front calls with a launch command."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from errorkb.catalog.launch.programs import (
    ScannedPrograms,
    UnscannedError,
    history_of,
    launch_settings,
)
from errorkb.catalog.launch.replies import ProblemWriter
from errorkb.catalog.models import Release, SettingRecord, Startup
from errorkb.errors import InputError, TooLargeError
from errorkb.preflight.changes import ChangeKind, changes_between
from errorkb.preflight.checking import Attachments, CheckedLaunch, LaunchChecker
from errorkb.preflight.commands.files import cleaned, commands_in, yaml_documents
from errorkb.preflight.commands.launches import Launch, launches_in
from errorkb.preflight.commands.shell import FoundCommand
from errorkb.preflight.program import ProgramIndex, StoredProgram, pack, variable_prefix
from errorkb.preflight.reply import CheckedCommand, LaunchProblem, PreflightReply, UpgradeChange

MOST_COMMANDS = 20


@dataclass(frozen=True, kw_only=True)
class PreflightOptions:
    repo: str | None = None
    release: str | None = None
    to: str | None = None
    # What comes with a launch: its config files, and the model's config.json.
    attach: Callable[[Launch], Attachments] = lambda launch: Attachments()
    # Variables that the command will find set. Only the program's own are used.
    inherited: Mapping[str, str] = field(default_factory=dict)
    # Adds a missing release to the catalog, where the user allows that.
    scan: Callable[[str], object] | None = None
    most_commands: int = MOST_COMMANDS
    base_url: str | None = None


def model_config_from(text: str | Mapping[str, Any] | None, name: str) -> Mapping[str, Any] | None:
    if not isinstance(text, str) or not text.strip():
        return None if isinstance(text, str) else text
    try:
        config = json.loads(cleaned(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not JSON: {error}") from error
    if not isinstance(config, dict):
        raise InputError(f"{name} must hold a JSON object, as a model's config.json does")
    return config


def preflight_words(words: Sequence[str], options: PreflightOptions) -> PreflightReply:
    """For one command that a shell has split already."""
    programs = ScannedPrograms(options.repo)
    launches = list(launches_in(FoundCommand(tuple(words)), programs.entries))
    return _Preflight(programs, options, {}).reply(launches)


def preflight(texts: Mapping[str, str], options: PreflightOptions) -> PreflightReply:
    """For files by name, or for pasted text under the name ""."""
    programs = ScannedPrograms(options.repo)
    launches = [
        each for name, text in texts.items() for each in find_launches(programs, text, name)
    ]
    # A config file that a command names is checked with that command.
    named = {word.rpartition("/")[2] for e in launches if not e.is_fragment for word in e.arguments}
    launches = [e for e in launches if not (e.is_fragment and e.file.rpartition("/")[2] in named)]
    return _Preflight(programs, options, texts).reply(launches)


def preflight_text(
    command: str,
    *,
    model_config: Mapping[str, Any] | None = None,
    files: Mapping[str, str] | None = None,
    **options: Any,
) -> PreflightReply:
    """For a front that has nothing but what was sent. Text with no launch in it is refused."""
    attachments = Attachments({k: cleaned(v) for k, v in (files or {}).items()}, model_config)
    reply = preflight({"": command}, PreflightOptions(attach=lambda launch: attachments, **options))
    if not reply.commands:
        raise InputError("that holds no command of a scanned program; add it with `errorkb scan`")
    return reply


def find_launches(programs: ScannedPrograms, text: str, name: str = "") -> list[Launch]:
    found = [each for c in commands_in(text, name) for each in launches_in(c, programs.entries)]
    found = found or list(_config_launch(programs, cleaned(text), name))
    return [replace(each, file=name, version=each.version or _pinned(each, text)) for each in found]


def _pinned(launch: Launch, text: str) -> str:
    """The release that the same file installs: `pip install app[fast]==1.2`."""
    package = re.escape(launch.entry.removeprefix("-m ").partition(".")[0])
    pins = set(re.findall(rf"(?<![\w-]){package}(?:\[[\w,]*\])?==(\d[\w.]*)", text))
    return pins.pop() if len(pins) == 1 else ""


def _config_launch(programs: ScannedPrograms, text: str, name: str) -> Iterator[Launch]:
    """A YAML file of flags belongs to the command with a `--config` that knows most of them."""
    match yaml_documents(text, name):
        case [dict(config)] if config:
            flags = {"--" + str(key).replace("_", "-") for key in config}
        case _:
            return
    scores: dict[str, int] = {}
    with_config = SettingRecord.objects.filter(name="--config").values_list("release", flat=True)
    releases = [each for each in programs.releases if each.pk in with_config]
    for release in {each.package: each for each in releases[::-1]}.values():
        rows = launch_settings(release)
        for command in (c for each in rows if each.name == "--config" for c in each.commands):
            known = {n for e in rows if command in e.commands for n in (e.name, *e.aliases)}
            scores.setdefault(command, len(flags & known))
    best = max(scores, key=scores.__getitem__, default="")
    if best and scores[best] * 2 > len(flags):
        words = (*best.split(), "--config", config_name(name))
        for each in launches_in(FoundCommand(words), programs.entries):
            yield replace(each, is_fragment=True)


def config_name(file: str) -> str:
    return file if file.endswith((".yaml", ".yml")) else "config.yaml"


class _Preflight:
    def __init__(
        self, programs: ScannedPrograms, options: PreflightOptions, texts: Mapping[str, str]
    ) -> None:
        self._programs = programs
        self._options = options
        self._texts = {name: cleaned(text) for name, text in texts.items()}
        self._program = cache(stored_program)

    def reply(self, launches: Sequence[Launch]) -> PreflightReply:
        if len(launches) > self._options.most_commands:
            raise TooLargeError(
                f"preflight checks at most {self._options.most_commands} commands at a time"
            )
        if not launches:
            return PreflightReply(notes=("No command of a scanned program was found.",))
        results = [self._checked(each, position) for position, each in enumerate(launches)]
        commands = tuple(command for command, _ in results)
        problems = [each for _, found in results for each in found]
        return PreflightReply(
            package=commands[0].package,
            release=commands[0].release,
            to=commands[0].to,
            checked=sum(each.checked for each in commands),
            unchecked=sum(each.unchecked for each in commands),
            problems=tuple(sorted(problems, key=lambda each: each.severity != "error")),
            commands=commands,
        )

    def _release(self, launch: Launch, version: str) -> Release:
        try:
            return self._programs.release_for(launch.entry, version)
        except UnscannedError as error:
            if not self._options.scan:
                raise
            self._options.scan(error.source)
            self._programs = ScannedPrograms(self._options.repo)
            return self._programs.release_for(launch.entry, version)

    def _checked(self, launch: Launch, position: int) -> tuple[CheckedCommand, list[LaunchProblem]]:
        old = self._release(launch, self._options.release or launch.version)
        new = self._release(launch, self._options.to) if self._options.to else old
        checker, launch = self._checker(new, launch)
        result = checker.check(launch)
        before = self._checker(old, launch)[0].check(launch) if self._options.to else None
        corrected = checker.corrected(launch, result)
        command = CheckedCommand(
            command=launch.text,
            file=launch.file or None,
            line=launch.line,
            package=old.package,
            repo=old.project.repo,
            release=old.version,
            to=new.version if before else None,
            checked=result.checked,
            unchecked=result.unchecked,
            corrected=corrected.text if corrected else None,
            changes=tuple(_changes(old, new, before, result)) if before else (),
            notes=tuple(result.notes),
        )
        writer = ProblemWriter(new, self._program(new.pk), self._options.base_url)
        place = partial(writer.written, launch, self._texts.get(launch.file, ""), position, before)
        return command, list(map(place, result.problems))

    def _checker(self, release: Release, launch: Launch) -> tuple[LaunchChecker, Launch]:
        program = self._program(release.pk)
        attachments = self._options.attach(launch)
        if launch.is_fragment:
            files = {**attachments.files, config_name(launch.file): self._texts[launch.file]}
            attachments = replace(attachments, files=files)
        inherited = {
            k: v
            for k, v in self._options.inherited.items()
            if k.startswith(variable_prefix(launch.entry))
        }
        launch = replace(launch, environment={**inherited, **launch.environment})
        return checker_for(release, program, self._programs, attachments), launch


def checker_for(
    release: Release,
    program: StoredProgram,
    programs: ScannedPrograms,
    attachments: Attachments | None = None,
) -> LaunchChecker:
    history = cache(partial(history_of, release, programs.family(release.package)))
    return LaunchChecker(program, attachments or Attachments(), history)


def stored_program(release_id: int) -> StoredProgram:
    packed = Startup.objects.get(release_id=release_id).packed
    return StoredProgram(packed or pack(ProgramIndex(), {}))


def _changes(
    old: Release, new: Release, before: CheckedLaunch, after: CheckedLaunch
) -> Iterator[UpgradeChange]:
    """Only those that touch this command: of its own settings, or of a default that it leaves."""
    flags = before.outcome.options.keys() | after.outcome.options.keys()
    used = before.outcome.variables_read | before.outcome.variables_given
    command = before.outcome.subcommands
    sides = [
        [
            e
            for e in launch_settings(each)
            if e.name in used or (e.name in flags and _is_of(e.commands, command))
        ]
        for each in (old, new)
    ]
    given = before.outcome.given.keys() | before.outcome.variables_given
    for change in changes_between(*sides):
        is_default = change.kind is ChangeKind.DEFAULT
        if change.kind is not ChangeKind.ADDED and is_default != (change.setting in given):
            yield UpgradeChange(kind=change.kind.value, setting=change.setting, text=change.text)


def _is_of(commands: Sequence[str], subcommands: Sequence[str]) -> bool:
    return any(each.endswith(" ".join(subcommands)) for each in commands)
