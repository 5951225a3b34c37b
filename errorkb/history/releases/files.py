"""The files of one release, by the paths that they have once installed."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from functools import cached_property

from errorkb.scanner.decoding import decode_source

# lxml/etree.cpython-311-x86_64-linux-gnu.so
_COMPILED = re.compile(r"([\w/]+)(?:\.[\w-]+)?\.(?:so|pyd|pyx)")


class UnreadableReleaseError(Exception):
    """A damaged or oversized archive. A search passes over that release."""


class ReleaseFiles(ABC):
    paths: Collection[str]

    @abstractmethod
    def read(self, path: str) -> bytes: ...

    @abstractmethod
    def prefetch(self, paths: Iterable[str]) -> None:
        """Fetch many files at once, ahead of reading them."""

    @abstractmethod
    def cost(self, paths: Iterable[str]) -> int:
        """About how many bytes `prefetch` would fetch."""

    def text(self, path: str) -> str | None:
        return decode_source(self.read(path), path) if path in self.paths else None

    @cached_property
    def modules(self) -> dict[str, str]:
        """Each importable module's file. That of a namespace package is empty."""
        modules: dict[str, str] = {}
        for path in self.paths:
            compiled = _COMPILED.fullmatch(path)
            if not (compiled or path.endswith(".py")):
                continue
            name = (compiled[1] if compiled else path[:-3]).removesuffix("/__init__")
            name = name.replace("/", ".")
            if not modules.get(name, "").endswith(("/__init__.py", ".py" if compiled else "/")):
                modules[name] = path
            while "." in name:
                name = name.rpartition(".")[0]
                modules.setdefault(name, "")
        return modules

    @cached_property
    def is_compiled(self) -> bool:
        return any(_COMPILED.fullmatch(path) for path in self.paths)
