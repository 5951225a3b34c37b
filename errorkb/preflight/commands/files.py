"""The commands in a script, Dockerfile, compose file, Kubernetes manifest or Markdown page."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from errorkb.errors import InputError, TooLargeError
from errorkb.preflight.commands.shell import FoundCommand, script_commands
from errorkb.preflight.commands.shell_words import expanded, unresolved
from errorkb.preflight.safe_yaml import YAMLError, load_yaml
from errorkb.text import shorten

MOST_CHARACTERS = 256 * 1024
_DOCKERFILE = re.compile(r"^FROM +\S", re.MULTILINE)
_INSTRUCTION = re.compile(r"^[ \t]*([A-Za-z]+)[ \t]+((?:\\[ \t]*\n(?:\s*#.*\n)*|.)*)", re.MULTILINE)
_YAML_START = re.compile(r"(?:[ \t]*(?:#.*|---)?\n)*+(?:- )?[\w.\"-]+:\s")
_FENCE = re.compile(r"^([ \t]*)```[^\n`]*\n(.*?)^[ \t]*```", re.MULTILINE | re.DOTALL)
# Kubernetes fills these in from the container's variables: "$(MODEL)".
_POD_VARIABLE = re.compile(r"\$\((\w+)\)")
# A Helm template: "{{ .Values.size }}". A line of its own is logic, such as "{{- if … }}".
_TEMPLATE = re.compile(r"(?<!\$)\{\{[^{}\n]*+\}\}")
_NO_COMMANDS = ("toml", "ini", "py", "json", "text", "log")
_SCRIPT_KEYS = ("run", "script", "command", "cmd")


def cleaned(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise TooLargeError(f"preflight reads at most {MOST_CHARACTERS // 1024} KB of a file")
    return (
        text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    )


def commands_in(text: str, name: str = "") -> list[FoundCommand]:
    text = cleaned(text)
    if name.endswith((".md", ".mdx")) or text.lstrip().startswith("```"):
        return list(_fenced_commands(text))
    if _DOCKERFILE.search(text):
        return list(_dockerfile_commands(text))
    if documents := yaml_documents(text, name):
        found = (each for document in documents for each in _yaml_commands(document, {}))
        return list(_with_lines(found, text))
    return list(script_commands(text))


def yaml_documents(text: str, name: str) -> list[Any]:
    """Empty unless it is YAML."""
    is_named_so = name.endswith((".yaml", ".yml", ".json"))
    if not is_named_so and not _YAML_START.match(text):
        return []
    lines = ("" if _TEMPLATE.fullmatch(each.strip()) else each for each in text.split("\n"))
    try:
        return load_yaml(_TEMPLATE.sub(unresolved("…"), "\n".join(lines)))
    except YAMLError as error:
        if is_named_so:
            raise InputError(f"{name} is not valid YAML: {shorten(str(error), 200)}") from error
        return []


def _fenced_commands(text: str) -> Iterator[FoundCommand]:
    for match in _FENCE.finditer(text):
        language = match[0].lstrip(" \t`")
        if language.startswith(_NO_COMMANDS):
            continue
        before = text.count("\n", 0, match.start(2))
        for each in commands_in(re.sub(rf"(?m)^{match[1]}", "", match[2]).replace("```", "")):
            # A terminal's transcript holds output too, which has no flags.
            if not language.startswith("console") or any(w.startswith("-") for w in each.words):
                yield replace(each, line=each.line + before)


def _dockerfile_commands(text: str) -> Iterator[FoundCommand]:
    image, environment = "", dict[str, str]()
    parts: dict[str, tuple[list[str], int]] = {}
    for match in _INSTRUCTION.finditer(text):
        keyword, rest = match[1].upper(), re.sub(r"(?m)^\s*#.*\n", "", match[2])
        words = [w for each in script_commands(f"_ {rest}", environment) for w in each.words[1:]]
        if keyword == "FROM":
            image, parts = next((each for each in words if not each.startswith("-")), ""), {}
        elif keyword in ("ENV", "ARG") and words:
            pairs = (
                words
                if "=" in words[0] or keyword == "ARG"
                else [f"{words[0]}={' '.join(words[1:])}"]
            )
            environment |= _pairs(pairs)
        elif keyword in ("ENTRYPOINT", "CMD"):
            parts[keyword] = _docker_words(rest), text.count("\n", 0, match.start(1)) + 1
    if parts:
        words = [w for keyword in ("ENTRYPOINT", "CMD") for w in parts.get(keyword, ([], 0))[0]]
        line = min(each for _, each in parts.values())
        # With no CMD, the arguments come from whoever runs the image.
        words += [unresolved("$@")] * ("CMD" not in parts and words[0:1] != ["sh"])
        yield FoundCommand(tuple(words), environment, line, image, "ENTRYPOINT" not in parts)


def _docker_words(rest: str) -> list[str]:
    try:
        words = json.loads(re.sub(r"\\[ \t]*\n", "", rest))
    except (ValueError, RecursionError):
        words = None
    return list(map(str, words)) if isinstance(words, list) else ["sh", "-c", rest]


def _pairs(entries: list[Any]) -> dict[str, str]:
    parts = (str(each).partition("=") for each in entries)
    return {name: value if equals else unresolved(f"${name}") for name, equals, value in parts}


def _yaml_commands(node: Any, environment: Mapping[str, str]) -> Iterator[FoundCommand]:
    if isinstance(node, list):
        yield from (found for each in node for found in _yaml_commands(each, environment))
    if not isinstance(node, dict):
        return
    environment = {**environment, **_environment(node)}
    if {"image", "build", "args", "entrypoint"} & node.keys() and (
        found := _container(node, environment)
    ):
        yield found
        return
    for key, each in node.items():
        if key in _SCRIPT_KEYS and isinstance(each, str):
            yield from script_commands(each, environment)
        elif key in _SCRIPT_KEYS and isinstance(each, list) and all(map(_is_scalar, each)):
            yield from (
                script_commands("\n".join(map(str, each)), environment)
                if key == "script"
                else [FoundCommand(tuple(map(_word, each)), environment)]
            )
        else:
            yield from _yaml_commands(each, environment)


def _is_scalar(value: Any) -> bool:
    return not isinstance(value, list | dict)


def _word(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _environment(node: dict[Any, Any]) -> dict[str, str]:
    given = node.get("env") or node.get("environment") or node.get("envs")
    if isinstance(given, list):
        named = [each for each in given if isinstance(each, dict)]
        given = {each.get("name"): each.get("value") for each in named} or _pairs(given)
    if not isinstance(given, dict):
        return {}
    return {
        str(name): unresolved(f"${name}") if each is None else expanded(_word(each), {})
        for name, each in given.items()
    }


def _container(node: dict[Any, Any], environment: Mapping[str, str]) -> FoundCommand | None:
    """Kubernetes calls the two parts `command` and `args`; compose, `entrypoint` and `command`."""
    is_pod = "args" in node or "name" in node
    first, second = ("command", "args") if is_pod else ("entrypoint", "command")
    words = [
        w for key in (first, second) for w in _container_words(node.get(key), environment, is_pod)
    ]
    image = expanded(node["image"], {}) if isinstance(node.get("image"), str) else ""
    return FoundCommand(tuple(words), environment, 1, image, not node.get(first)) if words else None


def _container_words(value: Any, environment: Mapping[str, str], is_pod: bool) -> list[str]:
    if isinstance(value, str):
        one_line = value.replace("\\\n", " ").replace("\n", " ")
        return [w for each in list(script_commands(f"_ {one_line}"))[:1] for w in each.words[1:]]
    words = [_word(each) for each in value if _is_scalar(each)] if isinstance(value, list) else []
    if is_pod:
        return [
            _POD_VARIABLE.sub(lambda m: environment.get(m[1], unresolved(m[0])), e) for e in words
        ]
    # A script for `sh -c` is expanded when it is read as one.
    return [each.replace("$$", "$") if " " in each else expanded(each, {}) for each in words]


def _with_lines(commands: Iterator[FoundCommand], text: str) -> Iterator[FoundCommand]:
    """YAML keeps no line numbers, so each command is looked for in the text, in order."""
    position = 0
    for command in commands:
        marks = [word for each in command.words for word in each.split()[:1] if word in text]
        found = text.find(
            next((each for each in marks if each.startswith("--")), "".join(marks[:1])), position
        )
        position = max(position, found)
        yield replace(command, line=text.count("\n", 0, position) + 1)
