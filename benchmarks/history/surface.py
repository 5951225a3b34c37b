"""Prints what an installed package offers, as seen by importing it. Run with that package's Python.

Each line is a kind, a module, a name and a detail, parted by spaces.
"""

import importlib
import inspect
import pkgutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_MAX_MODULES = 40


def modules(top: str) -> list[str]:
    """The package and its public modules, one level down."""
    inner = pkgutil.iter_modules(getattr(importlib.import_module(top), "__path__", []))
    public = [f"{top}.{each.name}" for each in inner if not each.name.startswith(("_", "test"))]
    return [top, *public][:_MAX_MODULES]


def keywords(function: Any) -> list[str]:
    """Only of a function with a required parameter, so that trying one never runs its body."""
    with suppress(TypeError, ValueError):
        parameters = list(inspect.signature(function, follow_wrapped=False).parameters.values())
        named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        if any(p.default is p.empty for p in named):
            return [p.name for p in named if p.default is not p.empty]
    return []


def offered(module: str) -> Iterator[tuple[str, ...]]:
    loaded, top = importlib.import_module(module), module.partition(".")[0]
    yield "module", module, "-", "-"
    for name in (name for name in dir(loaded) if not name.startswith("_")):
        value = getattr(loaded, name, None)
        is_own = str(getattr(value, "__module__", "")).partition(".")[0] == top
        if inspect.ismodule(value) or not (is_own or name in getattr(loaded, "__all__", ())):
            continue
        yield "name", module, name, "-"
        yield from (("keyword", module, name, keyword) for keyword in keywords(value))
        if inspect.isclass(value):
            yield from (("member", module, name, m) for m in vars(value) if not m.startswith("_"))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for each in modules(sys.argv[1]):
        # A module may need a package that is not installed.
        with suppress(Exception):
            print(*(" ".join(row) for row in offered(each)), sep="\n")
