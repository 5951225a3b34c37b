"""Scanning the dependencies of a project, apart from those that the catalog has."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings

from errorkb import scanner
from errorkb.catalog.ingest.scans import Progress, ScannedPackage, read_package
from errorkb.catalog.known_projects import project_table
from errorkb.catalog.models import Release
from errorkb.ecosystems import ECOSYSTEMS, Pin, source_of
from errorkb.ecosystems.base import Dependency
from errorkb.ecosystems.errors import NoSourceError
from errorkb.scanner.sources import ProjectTable
from errorkb.scanner.sources.dependencies import Locate, list_dependencies, located
from errorkb.scanner.sources.opening import open_dependency


class ProjectScan:
    def __init__(self, folder: Path) -> None:
        self._cache = settings.ERRORKB_HOME / "downloads"
        # Releases found to have no source, so that they are not fetched on every scan.
        self._empty_list = self._cache / f"without-source-{scanner.SCANNER_VERSION}.txt"
        self.listed = list_dependencies(folder, self._cache)
        held, empty = _held_releases(), self._known_empty()
        fixed = [
            pin for pin, named in self.listed.found.items() if _never_changes(named.dependency)
        ]
        self.already_scanned = {pin for pin in fixed if _release_key(pin) in held}
        self.without_source = {
            pin for pin in fixed if source_of(*pin) in empty
        } - self.already_scanned

    def reads(self, progress: Progress) -> Iterator[Callable[[], ScannedPackage]]:
        """One for each dependency that is left to scan."""
        done = self.already_scanned | self.without_source
        wanted = [named for pin, named in self.listed.found.items() if pin not in done]
        projects = project_table() if wanted else ProjectTable()
        found = located(wanted, self._cache, lambda doing: progress(doing, 0, 0))
        for number, (dependency, locate) in enumerate(found, 1):
            numbered = partial(_numbered, progress, f"[{number}/{len(wanted)}]")
            yield partial(self._read, dependency, locate, projects, numbered)

    def pins(self) -> dict[str, str]:
        """One version of each package that the catalog has: the outermost, then the newest."""
        held = _held_releases()

        def preference(pin: Pin) -> tuple[Any, ...]:
            return pin.ecosystem, not self.listed.found[pin].dependency.is_nested, _release_key(pin)

        keys = map(_release_key, sorted(self.listed.found, key=preference))
        return dict(held[key] for key in keys if key in held)

    def _read(
        self, dependency: Dependency, locate: Locate, projects: ProjectTable, progress: Progress
    ) -> ScannedPackage:
        try:
            with open_dependency(dependency, locate, cache=self._cache, projects=projects) as found:
                return read_package(found, progress)
        except NoSourceError:
            self.without_source.add(dependency.pin)
            with self._empty_list.open("a", encoding="utf-8") as file:
                print(source_of(*dependency.pin), file=file)
            raise

    def _known_empty(self) -> set[str]:
        if not self._empty_list.is_file():
            return set()
        return set(self._empty_list.read_text(encoding="utf-8", errors="replace").split())


def _never_changes(dependency: Dependency) -> bool:
    return not dependency.unfetchable and not dependency.pin.version.endswith("SNAPSHOT")


def _held_releases() -> dict[tuple[Any, ...], tuple[str, str]]:
    """The package and version of each release that today's scanner has read."""
    releases = Release.objects.scanned().filter(
        ecosystem__in=ECOSYSTEMS, scanner_version=scanner.SCANNER_VERSION
    )
    pins = map(Pin._make, releases.order_by().values_list("ecosystem", "package", "version"))
    return {_release_key(pin): (pin.name, pin.version) for pin in pins}


def _release_key(pin: Pin) -> tuple[Any, ...]:
    """Equal for `Flask==2.2` and `flask==2.2.0`, and in order of version."""
    ecosystem = ECOSYSTEMS[pin.ecosystem]
    order = ecosystem.version_key(pin.version)
    return pin.ecosystem, ecosystem.canonical(pin.name), order, "" if order else pin.version


def _numbered(progress: Progress, position: str, doing: str, done: int, total: int) -> None:
    progress(f"{position} {doing}", done, total)
