"""Which commands start a scanned program, once wrappers such as `docker run` are taken off."""

import posixpath
import re
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from errorkb.preflight.commands.shell import ASSIGNMENT, FoundCommand, script_commands
from errorkb.preflight.model.outcome import UNRESOLVED
from errorkb.preflight.stand_ins import known_programs

_PYTHON = re.compile(r"python[\d.]*|torchrun")
_SHELLS = frozenset({"sh", "bash", "dash", "zsh"})
# Programs that start the command that follows their own options.
_WRAPPERS = frozenset(
    {"apptainer", "command", "conda", "env", "exec", "micromamba", "mpirun", "nice", "nohup"}
    | {"numactl", "pipenv", "pixi", "poetry", "setsid", "singularity", "srun", "stdbuf"}
    | {"sudo", "taskset", "time", "timeout", "tini", "uv", "uvx"}
)
# A wrapper's options whose value is often the program's name: `uv run --with app`.
_NAMING_OPTIONS = frozenset({"--with", "--from", "--name", "-n", "--job-name", "-J"})
_CONTAINER_TOOLS = frozenset({"docker", "podman", "nerdctl"})
_DOCKER_SWITCHES = frozenset(
    {"--rm", "--detach", "--init", "--interactive", "--privileged", "--tty", "--read-only"}
    | {"--publish-all"}
)
_TAG_VERSION = re.compile(r":v?(\d+\.\d+(?:\.\d+)*(?:\.post\d+)?)")
_DEEPEST_SHELL = 4


@dataclass(frozen=True, slots=True)
class Launch:
    # The entry point's name, such as "app" or "-m app.server".
    entry: str
    arguments: tuple[str, ...]
    environment: Mapping[str, str] = field(default_factory=dict)
    # The words before the arguments, as they were written.
    opening: tuple[str, ...] = ()
    # How many of the arguments were not written, but come from the image.
    implied: int = 0
    # The release that an image's tag names.
    version: str = ""
    file: str = ""
    line: int = 1
    # Parsed values from a log, by `dest`.
    presets: Mapping[str, Any] = field(default_factory=dict)
    # A config file alone, whose command may add a required flag.
    is_fragment: bool = False

    @property
    def text(self) -> str:
        return " ".join(map(_quoted, (*self.opening, *self.arguments[self.implied :])))


def _quoted(word: str) -> str:
    if UNRESOLVED in word:
        return word.replace(UNRESOLVED, "")
    name, equals, value = word.partition("=")
    return f"{name}={shlex.quote(value)}" if equals and name.isidentifier() else shlex.quote(word)


def launches_in(
    command: FoundCommand, entries: Collection[str], depth: int = 0
) -> Iterator[Launch]:
    words, environment = list(command.words), dict(command.environment)
    if command.uses_entrypoint and (start := _image_command(command.image, words)):
        implied = replace(command, words=(*start, *words), uses_entrypoint=False)
        for each in launches_in(implied, entries, depth):
            yield replace(each, opening=(), implied=len(start) - len(each.opening))
        return
    is_wrapped = False
    for position, word in enumerate(words):
        name, rest = posixpath.basename(word), words[position + 1 :]
        if match := ASSIGNMENT.fullmatch(word):
            environment[match[1]] = match[3]
        elif position and words[position - 1] in _NAMING_OPTIONS:
            continue
        elif found := _entry_at(name, rest, entries):
            end = position + 1 + found[1]
            version = match[1] if (match := _TAG_VERSION.search(command.image)) else ""
            is_own = found[0].removeprefix("-m ").partition(".")[0] in command.image
            yield Launch(
                found[0],
                tuple(words[end:]),
                environment,
                tuple(words[:end]),
                0,
                version * is_own,
                line=command.line,
            )
            return
        elif name in _SHELLS | _CONTAINER_TOOLS and depth < _DEEPEST_SHELL:
            yield from _inner(
                name,
                words[: position + 1],
                rest,
                replace(command, environment=environment),
                entries,
                depth,
            )
            return
        elif name in _WRAPPERS and not {"pip", "add", "install", "-v"} & {*rest[:2]}:
            is_wrapped = True
        elif not (is_wrapped and _belongs_to_wrapper(word, words[position - 1])):
            return


def _belongs_to_wrapper(word: str, previous: str) -> bool:
    """An option, its value, or an operand: `uv run`, `timeout 60`, `singularity exec a.sif`."""
    is_operand = word in ("run", "exec") or word[:1].isdigit() or word.endswith(".sif")
    return is_operand or word.startswith(("-", UNRESOLVED)) or previous.startswith("-")


def _entry_at(name: str, rest: Sequence[str], entries: Collection[str]) -> tuple[str, int] | None:
    """The entry point that a command starts with, and how many more words name it."""
    if name in entries:
        return name, 0
    if name.endswith(".py"):
        script = _script_entry(name, entries)
        return (script, 0) if script else None
    if not _PYTHON.fullmatch(name):
        return None
    for position, word in enumerate(rest):
        if word == "-m" and f"-m {''.join(rest[position + 1 : position + 2])}" in entries:
            return f"-m {rest[position + 1]}", position + 2
        if word.endswith(".py"):
            script = _script_entry(word, entries)
            return (script, position + 1) if script else None
        if word in ("-m", "-c"):
            break
    return None


def _script_entry(path: str, entries: Collection[str]) -> str:
    """A script's path has to end with the whole path that the scan knows."""
    parts = path.removesuffix(".py").split("/")
    modules = (f"-m {'.'.join(parts[start:])}" for start in range(len(parts)))
    return next((each for each in modules if each in entries), "")


def _image_command(image: str, words: Sequence[str]) -> list[str]:
    name = image.partition("@")[0].rpartition(":")[0] or image
    for program in known_programs().values():
        for known, commands in program.images.items():
            if name.endswith(known) and words:
                return commands[0 if words[0].startswith("-") else -1].split()
    return []


def _inner(
    tool: str,
    before: list[str],
    rest: list[str],
    outer: FoundCommand,
    entries: Collection[str],
    depth: int,
) -> Iterator[Launch]:
    if tool in _SHELLS:
        at = next((n for n, e in enumerate(rest[:-1]) if re.fullmatch(r"-[a-z]*c", e)), None)
        for each in (
            script_commands(rest[at + 1], outer.environment, outer.line) if at is not None else ()
        ):
            yield from launches_in(replace(each, image=outer.image), entries, depth + 1)
    elif "run" in rest[:2]:
        inner, count = _docker_run(rest[rest.index("run") + 1 :], outer)
        opening = (*before, *rest[: rest.index("run") + 1 + count])
        written = len(rest) - rest.index("run") - 1 - count
        for found in launches_in(inner, entries, depth + 1):
            own = len(found.opening) + len(found.arguments) - found.implied
            yield replace(found, opening=(*opening, *found.opening)) if own == written else found


def _docker_run(words: list[str], outer: FoundCommand) -> tuple[FoundCommand, int]:
    """The container's command, and how many words come before it."""
    environment: dict[str, str] = {}
    entrypoint: list[str] = []
    position = 0
    while position < len(words) and words[position].startswith("-"):
        option, equals, value = words[position].partition("=")
        if not equals and option not in _DOCKER_SWITCHES and not re.fullmatch("-[ditP]+", option):
            position += 1
            value = "".join(words[position : position + 1])
        position += 1
        if option in ("-e", "--env"):
            name, is_set, text = value.partition("=")
            environment[name] = text if is_set else outer.environment.get(name, UNRESOLVED)
        elif option == "--entrypoint":
            entrypoint = [value]
    image = "".join(words[position : position + 1])
    command = (*filter(None, entrypoint), *words[position + 1 :])
    return FoundCommand(command, environment, outer.line, image, not entrypoint), position + 1
