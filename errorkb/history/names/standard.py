"""Which Pythons have a module or name, according to typeshed's stubs of the standard library."""

import re
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from errorkb.history.names.resolver import NameResolver
from errorkb.history.releases.files import ReleaseFiles
from errorkb.history.traces.python_version import PythonVersion

# distutils: 3.0-3.11
_LIFETIME = re.compile(r"^([\w.]+): 3\.(\d+)-(?:3\.(\d+))?", re.MULTILINE)
# if sys.version_info >= (3, 11):
_CONDITION = re.compile(r"version_info [<>]=? \(3, (\d+)")


@cache
def _typeshed() -> Path:
    spec = find_spec("typeshed_client")
    assert spec and spec.origin
    return Path(spec.origin).with_name("typeshed")


@cache
def _lifetimes() -> dict[str, tuple[int, int | None]]:
    """The first and last minor version of Python 3 that has each module."""
    rows = _LIFETIME.findall((_typeshed() / "VERSIONS").read_text())
    return {module: (int(first), int(last) if last else None) for module, first, last in rows}


class _Stubs(ReleaseFiles):
    """Typeshed's files, presented as a release's modules."""

    def __init__(self) -> None:
        stubs = _typeshed().rglob("*.pyi")
        self.paths = {path.relative_to(_typeshed()).as_posix().removesuffix("i") for path in stubs}

    def read(self, path: str) -> bytes:
        return (_typeshed() / f"{path}i").read_bytes()

    def prefetch(self, paths: Iterable[str]) -> None:
        """They are on disk."""

    def cost(self, paths: Iterable[str]) -> int:
        return 0


_stubs = cache(_Stubs)


def is_standard(module: str) -> bool:
    top = module.partition(".")[0]
    # Typeshed keeps this distribution's stub among the standard library's.
    return top in sys.stdlib_module_names or (top in _lifetimes() and top != "typing_extensions")


def standard_resolver(python: PythonVersion | None) -> NameResolver:
    return NameResolver(_stubs(), python, reads_stubs=True)


def module_lifetime(module: str) -> tuple[PythonVersion | None, PythonVersion | None]:
    """The Pythons that added and removed a module. None for long ago, and for never."""
    lifetimes = _lifetimes()
    first, last = lifetimes.get(module) or lifetimes.get(module.partition(".")[0], (0, None))
    return PythonVersion(3, first) if first else None, PythonVersion(3, last + 1) if last else None


def lifetime(
    module: str, is_met: Callable[[NameResolver], bool]
) -> tuple[PythonVersion | None, PythonVersion | None]:
    """The same for something within a module. The stubs cover the supported Pythons only."""
    stubs = _stubs()
    turns = set(map(int, _CONDITION.findall(stubs.text(stubs.modules.get(module, "")) or "")))
    added = removed = None
    for python in (PythonVersion(3, minor) for minor in sorted(turns)):
        before = is_met(standard_resolver(PythonVersion(3, python.minor - 1)))
        after = is_met(standard_resolver(python))
        added = python if after and not before else added
        removed = python if before and not after else removed
    return added, removed
