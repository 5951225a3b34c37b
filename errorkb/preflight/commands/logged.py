"""The arguments that a log carries: an echoed command, or the values that a program parsed."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

from errorkb.preflight.commands.launches import Launch, launches_in
from errorkb.preflight.commands.shell import FoundCommand, script_commands
from errorkb.preflight.program import parsed
from errorkb.preflight.stand_ins import known_programs

_LONGEST_LINE = 50_000
# What stands before an echoed command: "+ ", "$ ", "Run ", "command: ", "2025-01-01T00:00:00Z ".
_BEFORE_COMMAND = re.compile(r"(?:^|[+$#:>Z\]] |Run )(?=[\w./-]+[ =])")
# An object that has no literal: "<Mode.FAST: 1>".
_OBJECT = re.compile(r"<[\w.]+[: ][^<>]*>")
# In place of a value that cannot be read back.
UNREADABLE = object()


def logged_launch(lines: Iterable[str], entries: Collection[str]) -> Launch | None:
    """An echoed command is preferred, since a program may log its values after rewriting them."""
    lines = [each[:_LONGEST_LINE] for each in lines]
    commands = list(_echoed(lines, entries))
    return next(iter(commands[-1:] or list(_parsed(lines, entries))[-1:]), None)


def _echoed(lines: list[str], entries: Collection[str]) -> Iterator[Launch]:
    names = {each.removeprefix("-m ") for each in entries}
    for number, line in enumerate(lines):
        if not (" -" in line or line.endswith("\\")) or names.isdisjoint(line.split()[:40]):
            continue
        end = number
        while lines[end].rstrip().endswith("\\") and end + 1 < min(len(lines), number + 100):
            end += 1
        text = "\n".join(lines[number : end + 1])
        for start in list(_BEFORE_COMMAND.finditer(line[:300]))[:6]:
            command = next(script_commands(text[start.end() :], first_line=number + 1), None)
            if (
                command
                and not line.lstrip().startswith("usage")
                and (found := list(launches_in(command, entries)))
            ):
                yield found[0]
                break


def _parsed(lines: list[str], entries: Collection[str]) -> Iterator[Launch]:
    marks = {k: v for each in known_programs().values() for k, v in each.logged_arguments.items()}
    for number, line in enumerate(lines, 1):
        for mark, words in marks.items():
            if mark in line and (values := _values(line.partition(mark)[2].strip())):
                for each in launches_in(FoundCommand(tuple(words.split()), line=number), entries):
                    yield replace(each, presets=values)


def _values(text: str) -> dict[str, Any]:
    """From `{'size': 4}` or `(size=4)`."""
    match parsed(_OBJECT.sub("_", f"_{text}" if text.startswith("(") else text)):
        case ast.Module([ast.Expr(ast.Dict(keys, nodes))]):
            return {str(_literal(k)): _literal(v) for k, v in zip(keys, nodes, strict=True) if k}
        case ast.Module([ast.Expr(ast.Call(_, _, keywords))]):
            return {each.arg: _literal(each.value) for each in keywords if each.arg}
    return {}


def _literal(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        return UNREADABLE
