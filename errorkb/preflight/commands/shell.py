"""The commands of a shell script, each with the variables that it is given."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from errorkb.preflight.commands.shell_words import ITEM_BREAK, ShellLexer, unresolved

# "PORT=8000", "ARGS+=--fast"
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+?)=(.*)", re.DOTALL)
_OPENS = frozenset({"if", "case", "for", "while", "until"})
_CLOSES = frozenset({"fi", "esac", "done"})
_LEADING = _OPENS | {"then", "else", "elif", "do", "{", "!", "$"}
_DECLARES = frozenset({"export", "local", "declare", "readonly"})


@dataclass(frozen=True, slots=True)
class FoundCommand:
    """A command of any program, as a file has it."""

    words: tuple[str, ...]
    environment: Mapping[str, str] = field(default_factory=dict)
    line: int = 1
    # The container image that it runs in, and whether the words go to the image's own command.
    image: str = ""
    uses_entrypoint: bool = False


def script_commands(
    text: str, environment: Mapping[str, str] | None = None, first_line: int = 1
) -> Iterator[FoundCommand]:
    variables = dict(environment or {})
    exported, depth = set(variables), 0
    for command in ShellLexer(text, variables).commands():
        words = command.words
        if words[0] == "for" and words[1:]:
            variables[words[1]] = unresolved(f"${words[1]}")
        while words and words[0] in _LEADING | _CLOSES:
            depth = max(0, depth + (words[0] in _OPENS) - (words[0] in _CLOSES))
            words = words[1:]
        if words[:1] == ["unset"]:
            _assign([f"{each}=" for each in words[1:]], variables, is_sure=not depth)
            exported -= set(words[1:] if not depth else ())
        elif words and (words[0] in _DECLARES or all(map(ASSIGNMENT.fullmatch, words))):
            _assign(words, variables, is_sure=not depth)
            exported |= {e.partition("=")[0] for e in words[1:] if words[0] == "export"}
        elif words:
            given = {name: variables[name] for name in sorted(exported & variables.keys())}
            yield FoundCommand(tuple(words), given, first_line + command.line - 1)


def _assign(words: list[str], variables: dict[str, str], *, is_sure: bool) -> None:
    for match in filter(None, map(ASSIGNMENT.fullmatch, words)):
        name, adds, value = match.groups()
        before = variables.get(name, "") if adds else ""
        if is_sure:
            variables[name] = before + ITEM_BREAK * (ITEM_BREAK in before + value) + value
        else:
            # It is set in a branch, so only what it held before an addition is sure.
            variables[name] = before + ITEM_BREAK * bool(before) + unresolved(f"${name}")
