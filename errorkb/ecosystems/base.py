"""What every ecosystem provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

# An exact version, as in `2.13.0+cpu` or `1.0.0-rc.1`.
VERSION = r"[A-Za-z0-9][A-Za-z0-9.+!_-]{0,99}"


class Pin(NamedTuple):
    """A package, and one release of it where the version is not empty."""

    ecosystem: str
    name: str
    version: str = ""


@dataclass(frozen=True, slots=True)
class FetchRequest:
    name: str
    # Empty for the newest stable release.
    version: str
    # Downloads are kept here between scans.
    cache: Path
    # An empty folder, removed after the scan.
    scratch: Path
    progress: Callable[[str], None]
    # The folder whose settings apply, such as its .npmrc or uv.toml.
    folder: Path = field(default_factory=Path.cwd)
    # Registries that a lockfile names for this release. Without any, the settings decide.
    indexes: tuple[str, ...] = ()


class Ecosystem(ABC):
    # Begins a source, and is stored with each release: "pypi".
    name: str
    # For people: "PyPI".
    title: str
    # Stands between a name and an exact version: "==".
    pin_mark: str
    # What error messages call a package's name.
    name_form = "NAME"
    # A requirement in full, with the groups `name` and `version`.
    requirement_pattern: re.Pattern[str]
    # The start of a path inside an installed package, with the group `name`.
    frame_pattern: re.Pattern[str]

    def canonical(self, name: str) -> str:
        """The one spelling of a name that the registry accepts in several."""
        return name

    def parse(self, requirement: str) -> Pin | None:
        """None unless it is a plain name with at most one exact version.

        What passes is handed to the registry's client, so it must never be an option, path or URL.
        """
        found = self.requirement_pattern.fullmatch(requirement)
        return Pin(self.name, found["name"], found["version"] or "") if found else None

    def requirement(self, name: str, version: str = "") -> str:
        """`flask==2.2.0`, or the name alone."""
        return f"{name}{self.pin_mark}{version}" if version else name

    def locate(self, path: str) -> tuple[int, Pin] | None:
        """Where a package's folder starts in a path with forward slashes, and which it is."""
        found = self.frame_pattern.match(path)
        return (found.start("name"), Pin(self.name, found["name"])) if found else None

    @abstractmethod
    def version_key(self, version: str) -> tuple[Any, ...]:
        """Sorts releases, oldest first. Text that is no version sorts before them all."""

    @abstractmethod
    def install_command(self, requirements: Sequence[str]) -> str:
        """A shell command that installs the requirements together. errorkb never runs it."""

    @abstractmethod
    def fetch(self, request: FetchRequest) -> Path:
        """An archive or folder with the release's source. Nothing in it is built or run."""
