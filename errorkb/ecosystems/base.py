"""What every ecosystem provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from errorkb.ecosystems.errors import SourceError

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


@dataclass(frozen=True, slots=True)
class Dependency:
    """A release that a project's lockfile or installed tree names."""

    pin: Pin
    # Its files in the project's own tree, which saves a download.
    installed: Path | None = None
    # As in FetchRequest.
    indexes: tuple[str, ...] = ()
    # What the lockfile says its archive must hash to, as "sha256:HEX".
    digest: str = ""
    # Why no registry may be asked for it, such as "comes from git": a namesake is someone else's.
    unfetchable: str = ""
    # A second version that only another dependency uses.
    is_nested: bool = False


class PublishedFacts(NamedTuple):
    """What a registry's release says about where it came from."""

    version: str
    description: str = ""
    # Any address of its repository.
    url: str = ""
    # The commit or tag that it was made from, and its folder there: "" or "crates/core/".
    ref: str = ""
    folder: str = ""


class PackageFrame(NamedTuple):
    """A stack frame that lies in a package."""

    # Where the package's name starts in the frame's path.
    start: int
    pin: Pin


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
    # The start of a path inside an installed package, with the group `name`, and maybe `version`.
    frame_pattern: re.Pattern[str]
    # The files that make a folder a project, whether or not its dependencies are locked.
    manifests: tuple[str, ...]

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

    def locate(self, path: str, function: str, artifact: str) -> PackageFrame | None:
        """The package of a frame. Its path has forward slashes; `artifact` is a JVM frame's jar."""
        if not (found := self.frame_pattern.match(path)):
            return None
        version = found.groupdict().get("version") or ""
        return PackageFrame(found.start("name"), Pin(self.name, found["name"], version))

    def scanned_path(self, path: str, function: str) -> str | None:
        """A frame's file as a scan names it, where the trace spells it otherwise."""
        return None

    def path_prefix(self, name: str) -> str:
        """What a scan puts before the paths of a release that `describe` knows."""
        return f"{name}/"

    def describe(self, pin: Pin, fetched: Path, root: Path) -> PublishedFacts | None:
        """Of what `fetch` gave, whose files are in `root`. None lets the scanner work it out."""
        return None

    def fetch_together(
        self, requests: Sequence[FetchRequest]
    ) -> Mapping[FetchRequest, Path | SourceError]:
        """For a client that is slow to start. Any request left out is then given to `fetch`.

        The requests have exact versions, and differ in nothing but name and version.
        """
        return {}

    @abstractmethod
    def dependencies(self, folder: Path, cache: Path) -> Iterable[Dependency]:
        """What the lockfiles and the installed tree directly in a folder name."""

    @abstractmethod
    def version_key(self, version: str) -> tuple[Any, ...]:
        """Sorts releases, oldest first. Text that is no version sorts before them all."""

    @abstractmethod
    def install_command(self, requirements: Sequence[str]) -> str:
        """A shell command that installs the requirements together. errorkb never runs it."""

    @abstractmethod
    def fetch(self, request: FetchRequest) -> Path:
        """An archive or folder with the release's source. Nothing in it is built or run."""


def path_or_raise(outcome: Path | SourceError) -> Path:
    """One result of `fetch_together`."""
    if isinstance(outcome, SourceError):
        raise outcome
    return outcome
