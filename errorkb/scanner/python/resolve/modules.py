"""Reads a package's other modules, but only the parts that one file's messages need.

A file that is being scanned is parsed whole. From the others, only the top-level statement that
defines a wanted name is cut out and parsed, so following imports adds little to a scan.
"""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache

from errorkb.scanner.python.resolve.flow import ScopeBindings
from errorkb.scanner.python.syntax.parsing import parse_fragment
from errorkb.scanner.python.syntax.place import Meaning, Statement
from errorkb.scanner.python.syntax.salvage import STRING

_DEFINITION = re.compile(r"\n(?:(?:async +)?def +|class +)?([^\W\d]\w*+) *+[(\[:=]")
# Up to the next line that starts with a word, outside strings and comments.
_STATEMENT = re.compile(rf"(?:[^\n'\"#]++|{STRING}|#.*+|\n(?![\w@]))++")
_IMPORT = re.compile(r"\n[ \t]*+((?:from +[\w.]++ +)?import\b(?: *+\([^()]*+\)|(?:\\\n|.)*+))")
_GLOBAL = re.compile(r"global ([\w, ]++)")
_WORD = re.compile(r"\w++|\*")
_MODULES_KEPT = 600


class SourceModule:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self._text = "\n" + text
        self._flows: dict[ast.AST, ScopeBindings] = {}
        self._meanings: dict[str, list[Meaning]] = {}

    def lookup(self, name: str) -> list[Meaning]:
        """What a top-level name may be once the module is imported."""
        if name not in self._meanings:
            self._meanings[name] = self._defined(name) or list(self._imports(name)[:1])
        return self._meanings[name]

    @cached_property
    def starred(self) -> list[str]:
        """The modules from which this one imports everything."""
        return list(dict.fromkeys(path.removesuffix(".*") for path in self._imports("*")))

    def flow(self, scope: Statement) -> ScopeBindings:
        if scope.node not in self._flows:
            self._flows[scope.node] = ScopeBindings(scope)
        return self._flows[scope.node]

    def imported(self, statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
        """Each name that an import binds, with the dotted path of what it is bound to."""
        for alias in statement.names:
            if isinstance(statement, ast.Import):
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)
                continue
            folders = self.path.split("/")[: -statement.level] if statement.level else []
            path = [*folders, statement.module, alias.name]
            yield alias.asname or alias.name, ".".join(filter(None, path))

    @cached_property
    def variables(self) -> frozenset[str]:
        """Top-level names that some function assigns. Their first value cannot be relied on."""
        return frozenset(_WORD.findall(" ".join(_GLOBAL.findall(self._text))))

    def _defined(self, name: str) -> list[Meaning]:
        if (start := self._offsets.get(name)) is None:
            return []
        end = _STATEMENT.match(self._text, start + 1)
        tree = parse_fragment(self._text[start : end.end()]) if end else None
        return self.flow(Statement(tree, self)).at_end(name)[0] if tree else []

    def _imports(self, name: str) -> list[str]:
        return [
            path
            for source in self._import_statements.get(name, ())
            if (tree := parse_fragment(source))
            and isinstance(statement := tree.body[0], ast.Import | ast.ImportFrom)
            for bound, path in self.imported(statement)
            if bound == name
        ]

    @cached_property
    def _offsets(self) -> dict[str, int]:
        return {found[1]: found.start() for found in _DEFINITION.finditer(self._text)}

    @cached_property
    def _import_statements(self) -> dict[str, list[str]]:
        statements: dict[str, list[str]] = {}
        for source in _IMPORT.findall(self._text):
            for word in set(_WORD.findall(source)):
                statements.setdefault(word, []).append(source)
        return statements


class ParsedModule(SourceModule):
    def __init__(self, path: str, text: str, tree: ast.Module) -> None:
        super().__init__(path, text)
        self.root = Statement(tree, self)

    def lookup(self, name: str) -> list[Meaning]:
        return self.flow(self.root).at_end(name)[0]

    def close(self) -> None:
        """Frees the syntax tree now.

        Reference cycles would otherwise keep it until a collection.
        """
        self._flows.clear()
        self.root.node.body.clear()


class PackageModules:
    """Finds modules by dotted name. `read` gives a path's text, or "" if it has none to give."""

    def __init__(self, paths: Iterable[str], read: Callable[[str], str]) -> None:
        self._paths = {
            path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
            for path in paths
            if path.endswith(".py")
        }
        self._load = lru_cache(_MODULES_KEPT)(lambda path: SourceModule(path, read(path)))

    def module(self, name: str, importer: SourceModule) -> SourceModule | None:
        # A folder of scripts, or one scanned from above, is imported by less than its path.
        folders = importer.path.split("/")[:-1]
        for depth in range(len(folders) + 1):
            prefix = ".".join(folders[:depth])
            if prefix in self._paths:
                break
            if path := self._paths.get(f"{prefix}.{name}" if prefix else name):
                return self._load(path)
        return None
