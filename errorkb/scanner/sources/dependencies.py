"""Every release that a project depends on: found in its folders, and fetched."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from errorkb.ecosystems import ECOSYSTEMS, Ecosystem, Pin
from errorkb.ecosystems.base import Dependency, FetchRequest, path_or_raise
from errorkb.ecosystems.errors import SourceError
from errorkb.ecosystems.fetching.downloads import scratch_folder
from errorkb.scanner.sources.trees.selection import is_never_source

# What these hold describes documentation or build output, and not the service.
_NOT_SEARCHED = frozenset({"doc", "docs", "example", "samples", "test", "target", "build", "dist"})
_DEEPEST = 6

# Given a scratch folder, gives a release's archive or folder.
Locate = Callable[[Path], Path]


class ProjectDependency(NamedTuple):
    dependency: Dependency
    # Where its lockfile is, and so whose settings apply.
    folder: Path


@dataclass(slots=True)
class DependencyList:
    found: dict[Pin, ProjectDependency] = field(default_factory=dict)
    # What cannot be scanned and why, as sentences.
    notes: list[str] = field(default_factory=list)
    # Lockfiles that could not be read.
    failures: list[SourceError] = field(default_factory=list)


def list_dependencies(root: Path, cache: Path) -> DependencyList:
    """Of the project in `root`, and of any projects in its subfolders."""
    listed = DependencyList()
    folders = list(_folders(root))
    for ecosystem in ECOSYSTEMS.values():
        failures = len(listed.failures)
        named = [each for folder in folders for each in _read(ecosystem, folder, cache, listed)]
        for each in named:
            _add(listed, ecosystem, each)
        manifests = [name for name in ecosystem.manifests if (root / name).is_file()]
        if manifests and not named and failures == len(listed.failures):
            listed.notes.append(
                f"no lockfile or installed tree names a dependency of {manifests[0]}"
            )
    listed.notes = list(dict.fromkeys(listed.notes))
    return listed


def _folders(root: Path) -> Iterator[Path]:
    for path, names, files in os.walk(root):
        folder = Path(path)
        is_environment = "pyvenv.cfg" in files or "conda-meta" in names
        is_last = is_environment or len(folder.parts) - len(root.parts) == _DEEPEST
        searched = (n for n in names if not is_never_source(n) and n not in _NOT_SEARCHED)
        names[:] = [] if is_last else sorted(searched)
        if not is_environment:
            yield folder


def _read(
    ecosystem: Ecosystem, folder: Path, cache: Path, listed: DependencyList
) -> list[ProjectDependency]:
    try:
        return [ProjectDependency(each, folder) for each in ecosystem.dependencies(folder, cache)]
    except SourceError as error:
        # The modules of one build all fail in the same words.
        if str(error) not in map(str, listed.failures):
            listed.failures.append(error)
        return []


def _add(listed: DependencyList, ecosystem: Ecosystem, named: ProjectDependency) -> None:
    dependency, pin = named.dependency, named.dependency.pin
    requirement = ecosystem.requirement(pin.name, pin.version)
    # A lockfile is untrusted text, and its names go to the registry's client.
    is_valid = ecosystem.parse(requirement) == pin
    reason = dependency.unfetchable or ("" if is_valid else "is not a valid name and version")
    if reason and not (dependency.installed and is_valid):
        listed.notes.append(f"left out: {requirement} {reason}")
        return
    if earlier := listed.found.get(pin):
        is_nested = earlier.dependency.is_nested and dependency.is_nested
        named = earlier._replace(dependency=replace(earlier.dependency, is_nested=is_nested))
    listed.found[pin] = named


def located(
    wanted: Sequence[ProjectDependency], cache: Path, progress: Callable[[str], None]
) -> Iterator[tuple[Dependency, Locate]]:
    """Each dependency, and how to get its files. Those with one client are fetched together."""
    for (name, folder, indexes), group in groupby(sorted(wanted, key=_origin), key=_origin):
        ecosystem, dependencies = ECOSYSTEMS[name], [each.dependency for each in group]
        with scratch_folder(cache) as scratch:
            requests = {
                each: FetchRequest(*each.pin[1:], cache, scratch, progress, folder, indexes)
                for each in dependencies
                if not each.installed
            }
            try:
                fetched = ecosystem.fetch_together(list(requests.values())) if requests else {}
            except SourceError:
                # Fetching them one by one then says which fail, and why.
                fetched = {}
        for each in dependencies:
            outcome = each.installed or fetched.get(requests[each])
            yield each, partial(_locate, ecosystem, requests.get(each), outcome)


def _origin(named: ProjectDependency) -> tuple[str, Path, tuple[str, ...]]:
    return named.dependency.pin.ecosystem, named.folder, named.dependency.indexes


def _locate(
    ecosystem: Ecosystem,
    request: FetchRequest | None,
    outcome: Path | SourceError | None,
    scratch: Path,
) -> Path:
    if outcome:
        return path_or_raise(outcome)
    assert request
    return ecosystem.fetch(replace(request, scratch=scratch))
