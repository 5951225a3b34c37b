"""The part of a release's source that its start-up passes through, as a scan stores it."""

import ast
import io
import json
import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from errorkb.errors import InputError

# Raise this when a stored program could no longer be read as it was meant.
FORMAT = 1
_INDEX = "index.json"
_MOST_MEMBER_BYTES = 8 << 20


@dataclass(frozen=True, slots=True)
class ProgramIndex:
    # What a user types, and what that runs: "vllm" and "vllm.cli:main", or "-m a.b" and "a.b".
    entries: dict[str, str] = field(default_factory=dict)
    # Each module's path.
    modules: dict[str, str] = field(default_factory=dict)
    # The first and last line of each function's body, by path. A body is parsed when it is called.
    bodies: dict[str, list[list[int]]] = field(default_factory=dict)
    # The settings that functions of each name assign, for calls that cannot be followed.
    writes: dict[str, list[str]] = field(default_factory=dict)
    # Lists and tables that other modules add to, such as a registry of plug-ins, by path.
    registries: dict[str, list[str]] = field(default_factory=dict)
    # Every environment variable that the release mentions.
    variables: list[str] = field(default_factory=list)
    format: int = FORMAT


class ProgramSource(Protocol):
    index: ProgramIndex

    def tree(self, path: str) -> ast.Module | None: ...

    def body(
        self, path: str, function: ast.FunctionDef | ast.AsyncFunctionDef
    ) -> list[ast.stmt]: ...

    def is_registry(self, path: str, name: str) -> bool: ...

    def prepared(self, call: str) -> Any:
        """The frozen outcome of a call, or None."""

    def prepare(self, call: str, outcome: Any) -> None: ...


def variable_prefix(entry: str) -> str:
    """How a program's own environment variables begin: "APP_" for `app` and `-m app.server`."""
    return re.split(r"[.\-_]", entry.removeprefix("-m "))[0].upper() + "_"


def prepared_name(call: str) -> str:
    return f"prepared/{call}.json"


def pack(index: ProgramIndex, texts: Mapping[str, str]) -> bytes:
    """The same input gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in [(_INDEX, json.dumps(asdict(index))), *sorted(texts.items())]:
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


class StoredProgram:
    """Reads what `pack` wrote. It keeps what it has parsed, so a second walk is quicker."""

    def __init__(self, data: bytes) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
            self.index = ProgramIndex(**json.loads(self._member(_INDEX)))
        except (zipfile.BadZipFile, ValueError, TypeError) as error:
            raise InputError("the stored settings are damaged; scan the release again") from error
        self._lines: dict[str, list[str]] = {}
        self._trees: dict[str, ast.Module | None] = {}
        self._left_out: dict[str, dict[int, int]] = {}

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self._member(path).split("\n")
        return self._lines[path]

    def tree(self, path: str) -> ast.Module | None:
        if path not in self._trees:
            spans = {each[0]: each[1] for each in self.index.bodies.get(path, ())}
            self._left_out[path] = spans
            self._trees[path] = parsed(_without_bodies(self.lines(path), spans))
        return self._trees[path]

    def body(self, path: str, function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
        first = function.body[0].lineno
        if last := self._left_out[path].pop(first, 0):
            text = "\n".join(self.lines(path)[first - 1 : last])
            match parsed("\n" * (first - 2) + "async def _():\n" + text):
                case ast.Module([ast.AsyncFunctionDef(body=body)]):
                    function.body = body
        return function.body

    def is_registry(self, path: str, name: str) -> bool:
        return name in self.index.registries.get(path, ())

    def prepared(self, call: str) -> Any:
        return json.loads(self._member(prepared_name(call)) or "null")

    def prepare(self, call: str, outcome: Any) -> None:
        """Only a scan keeps anything."""

    def _member(self, name: str) -> str:
        try:
            with self._archive.open(name) as member:
                return member.read(_MOST_MEMBER_BYTES).decode(errors="replace")
        except KeyError:
            return ""


def _without_bodies(lines: Sequence[str], spans: Mapping[int, int]) -> str:
    kept = list(lines)
    for first, last in spans.items():
        opening = kept[first - 1]
        indent = opening[: len(opening) - len(opening.lstrip())]
        kept[first - 1 : last] = [indent + "...", *[""] * (last - first)]
    return "\n".join(kept)


def parsed(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
