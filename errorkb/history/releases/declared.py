"""The dependencies that a release declares."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email.parser import HeaderParser
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from errorkb.ecosystems import canonical
from errorkb.history.releases.files import ReleaseFiles
from errorkb.history.traces.python_version import PythonVersion

# h2>=3; extra == "http2"
_EXTRA = re.compile(r"""extra *== *["']([\w.-]+)["']""")


class RequiresDist(NamedTuple):
    name: str
    specifier: SpecifierSet
    # Empty for a dependency that is always installed.
    extra: str = ""

    @property
    def requirement(self) -> str:
        """`numpy>=1.21,<2`, with the lower bound first."""
        bounds = sorted(map(str, self.specifier), key=lambda bound: not bound.startswith(">"))
        return self.name + ",".join(bounds)


def declared_dependencies(files: ReleaseFiles, python: PythonVersion | None) -> list[RequiresDist]:
    dependencies = []
    for line in _requirement_lines(files):
        with suppress(ValueError, KeyError):
            requirement = Requirement(line)
            extra = found[1] if (found := _EXTRA.search(line)) else ""
            if not requirement.url and _applies(requirement, extra, python):
                name = canonical("pypi", requirement.name)
                dependencies.append(RequiresDist(name, requirement.specifier, extra))
    return dependencies


def _applies(requirement: Requirement, extra: str, python: PythonVersion | None) -> bool:
    environment = {"extra": extra}
    if python:
        environment |= {"python_version": str(python), "python_full_version": python.newest_patch}
    return not requirement.marker or requirement.marker.evaluate(environment)


def _requirement_lines(files: ReleaseFiles) -> Iterator[str]:
    for path in files.paths:
        if path == "PKG-INFO" or (path.endswith(".dist-info/METADATA") and path.count("/") == 1):
            headers = HeaderParser().parsestr(files.text(path) or "")
            yield from map(str, headers.get_all("Requires-Dist", ()))
        elif path.endswith(".egg-info/requires.txt"):
            yield from _egg_lines(files.text(path) or "")


def _egg_lines(text: str) -> Iterator[str]:
    """An older sdist lists requirements under headings such as `[socks:python_version<"3"]`."""
    markers: list[str] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("["):
            extra, _, marker = line.strip("[]").partition(":")
            markers = [f"({marker})"] * bool(marker) + [f'extra == "{extra}"'] * bool(extra)
        else:
            yield f"{line}; {' and '.join(markers)}" if markers else line
