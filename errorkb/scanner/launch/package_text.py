"""A release's Python files, read as a walk asks for them."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from errorkb.errors import InputError
from errorkb.preflight.program import ProgramIndex, parsed
from errorkb.scanner.reader import read_text
from errorkb.scanner.site import SourceFile


class PackageText:
    """A `ProgramSource` over the whole release. It remembers which files were needed."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.texts: dict[str, str] = {}
        for file in (each for each in files if each.path.endswith(".py")):
            with suppress(OSError, InputError):
                self.texts[file.path] = read_text(file)
        modules = {module_name(path): path for path in sorted(self.texts, key=len)}
        # A folder with no `__init__.py` is a package too.
        folders = {name.rpartition(".")[0] for name in modules for name in _with_parents(name)}
        self.texts |= {_init_of(each): "" for each in folders - {*modules, ""}}
        self.index = ProgramIndex(
            modules={each: _init_of(each) for each in folders - {""}} | modules
        )
        self.trees: dict[str, ast.Module | None] = {}
        # The files and the module-level containers that walks have asked for.
        self.needed: set[str] = set()
        self.containers: set[tuple[str, str]] = set()
        self.outcomes: dict[str, Any] = {}
        # How many more characters may be parsed. Past that, a module is out of reach.
        self.allowance = 0

    def tree(self, path: str) -> ast.Module | None:
        if path not in self.trees:
            if self.allowance <= 0:
                return None
            self.allowance -= len(self.texts[path])
            self.trees[path] = parsed(self.texts[path]) or self._in_older_syntax(path)
        self.needed.add(path)
        return self.trees[path]

    def _in_older_syntax(self, path: str) -> ast.Module | None:
        from errorkb.scanner.python.syntax.newer_syntax import rewritten

        self.texts[path] = rewritten(self.texts[path])
        return parsed(self.texts[path])

    def body(self, path: str, function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
        return function.body

    def is_registry(self, path: str, name: str) -> bool:
        self.containers.add((path, name))
        return False

    def prepared(self, call: str) -> Any:
        return self.outcomes.get(call)

    def prepare(self, call: str, outcome: Any) -> None:
        self.outcomes[call] = outcome

    def body_spans(self, path: str) -> list[list[int]]:
        """The lines of each function body that can be cut out and parsed alone."""
        tree, lines = self.trees[path], self.texts[path].split("\n")
        return [
            [first.lineno, function.end_lineno]
            for function in _functions(tree.body if tree else [])
            if function.end_lineno
            and not getattr(first := function.body[0], "decorator_list", None)
            and lines[first.lineno - 1][: first.col_offset].isspace()
        ]


def module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _with_parents(name: str) -> Iterator[str]:
    while name:
        yield name
        name = name.rpartition(".")[0]


def _init_of(package: str) -> str:
    return package.replace(".", "/") + "/__init__.py"


def _functions(block: list[ast.stmt]) -> Iterator[ast.FunctionDef | ast.AsyncFunctionDef]:
    for node in block:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield node
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node.body)
