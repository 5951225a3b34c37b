"""From a source as the user writes it, or a project's dependency, to a Package on disk."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from errorkb.ecosystems import ECOSYSTEMS, Pin, source_of
from errorkb.ecosystems.base import Dependency, FetchRequest
from errorkb.ecosystems.errors import NoSourceError, SourceError, without_credentials
from errorkb.ecosystems.fetching.downloads import file_digest, scratch_folder
from errorkb.scanner.languages import language_of
from errorkb.scanner.sources import git
from errorkb.scanner.sources.environment import read_distribution
from errorkb.scanner.sources.names import checked_repo
from errorkb.scanner.sources.package import Package
from errorkb.scanner.sources.projects import ProjectTable
from errorkb.scanner.sources.spec import parse_source
from errorkb.scanner.sources.trees import archives
from errorkb.scanner.sources.trees.assembly import Provenance, read_tree
from errorkb.scanner.sources.trees.listing import FolderListing, list_folder
from errorkb.scanner.sources.trees.published import read_published

# gadget-1.2.tar.gz
_ARCHIVE_NAME = re.compile(r"(.+?)(?:-v?\d[\w.+]*?)?(?:\.tar)?\.\w+")


@contextmanager
def open_source(
    spec: str,
    *,
    cache: Path,
    projects: ProjectTable,
    repo: str | None = None,
    release: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> Iterator[Package]:
    """Fetch and unpack a source as needed. Its files last until the block ends."""
    source, shown = parse_source(spec), without_credentials(spec)
    chosen_repo = checked_repo(repo) if repo else ""
    progress = progress or (lambda text: None)
    with scratch_folder(cache) as scratch:
        with _reading(shown):
            pin = Pin(source.kind, source.name, source.version)
            if source.kind in ECOSYSTEMS:
                request = FetchRequest(source.name, source.version, cache, scratch, progress)
                location, provenance = ECOSYSTEMS[source.kind].fetch(request), _published_as(pin)
            elif source.kind == "git":
                location, provenance = git.fetch(source, cache, scratch, progress)
            else:
                location, provenance = _local(source.name)
            version = release or provenance.version
            provenance = replace(provenance, repo=chosen_repo or provenance.repo, version=version)
            package = _read(location, pin, provenance, scratch, projects)
        yield _with_source(package, shown)


@contextmanager
def open_dependency(
    dependency: Dependency,
    locate: Callable[[Path], Path],
    *,
    cache: Path,
    projects: ProjectTable,
) -> Iterator[Package]:
    """As `open_source`. `locate` is given a scratch folder, and gives the release's files."""
    pin = dependency.pin
    shown = source_of(*pin)
    with scratch_folder(cache) as scratch:
        with _reading(shown):
            location = locate(scratch)
            _check_digest(location, dependency.digest, shown)
            if location.suffix == ".dist-info":
                package = read_distribution(location, projects)
            else:
                package = _read(location, pin, _published_as(pin), scratch, projects)
        yield _with_source(package, shown)


@contextmanager
def _reading(shown: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(f"cannot read {shown}: {error.strerror or error}") from error


def _check_digest(location: Path, digest: str, shown: str) -> None:
    algorithm, _, expected = digest.partition(":")
    if digest and location.is_file() and file_digest(location, algorithm) != expected:
        raise SourceError(f"the registry's {shown} does not have the lockfile's {algorithm}")


def _published_as(pin: Pin) -> Provenance:
    return Provenance(pin.name, is_npm_release=pin.ecosystem == "npm")


def _local(name: str) -> tuple[Path, Provenance]:
    path = Path(name).expanduser().resolve()
    if not path.exists():
        is_name = re.fullmatch(r"[\w-]+(==.+)?", name)
        hint = f"; for a package, write pypi:{name}" if is_name else ""
        raise SourceError(f"there is no folder or file {name}{hint}")
    archive = _ARCHIVE_NAME.fullmatch(path.name) if path.is_file() else None
    is_installed = "node_modules" in path.parent.parts[-2:]
    return path, Provenance(archive[1] if archive else path.name, is_npm_release=is_installed)


def _read(
    location: Path, pin: Pin, provenance: Provenance, scratch: Path, projects: ProjectTable
) -> Package:
    listing = _list(location, scratch / "unpacked-files")
    ecosystem = ECOSYSTEMS.get(pin.ecosystem)
    if ecosystem and (facts := ecosystem.describe(pin, location, listing.root)):
        package = read_published(listing, pin, facts, projects)
        repo, version = provenance.repo or package.repo, provenance.version or package.version
        return replace(package, repo=repo, version=version)
    # `npm pack` gives its folder this name.
    if listing.root == scratch / "unpacked-files/package":
        provenance = replace(provenance, is_npm_release=True)
    return read_tree(listing, provenance, projects)


def _list(location: Path, unpacked: Path) -> FolderListing:
    if location.is_dir():
        return list_folder(location)
    if location.is_file() and archives.is_archive(location):
        return archives.unpack(location, unpacked)
    if location.is_file() and language_of(location.name):
        return FolderListing(location.parent, {location.name})
    raise SourceError(f"{location} is not a folder, a source file, or a tar or zip archive")


def _with_source(package: Package, shown: str) -> Package:
    if not package.files:
        reasons = "".join(f"; {file.path}: {file.reason}" for file in package.skipped[:3])
        raise NoSourceError(
            f"{shown} has no source files to scan in a supported language "
            f"(tests, docs, examples and vendored code are left out){reasons}"
        )
    return package
