"""From a source as the user writes it to a Package on disk."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from errorkb.ecosystems import ECOSYSTEMS
from errorkb.ecosystems.base import FetchRequest
from errorkb.ecosystems.errors import SourceError, without_credentials
from errorkb.ecosystems.fetching.downloads import scratch_folder
from errorkb.scanner.languages import language_of
from errorkb.scanner.sources import git
from errorkb.scanner.sources.names import checked_repo
from errorkb.scanner.sources.package import Package
from errorkb.scanner.sources.projects import ProjectTable
from errorkb.scanner.sources.spec import SourceSpec, parse_source
from errorkb.scanner.sources.trees import archives
from errorkb.scanner.sources.trees.assembly import Provenance, read_tree
from errorkb.scanner.sources.trees.listing import FolderListing, list_folder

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
    source = parse_source(spec)
    shown = without_credentials(spec)
    chosen_repo = checked_repo(repo) if repo else ""
    with scratch_folder(cache) as scratch:
        try:
            location, provenance = _locate(source, cache, scratch, progress or (lambda text: None))
            listing, provenance = _list(location, provenance, scratch / "unpacked-files")
        except OSError as error:
            raise SourceError(f"cannot read {shown}: {error.strerror or error}") from error
        provenance = replace(
            provenance, repo=chosen_repo or provenance.repo, version=release or provenance.version
        )
        package = read_tree(listing, provenance, projects)
        if not package.files:
            reasons = "".join(f"; {file.path}: {file.reason}" for file in package.skipped[:3])
            raise SourceError(
                f"{shown} has no source files to scan in a supported language "
                f"(tests, docs, examples and vendored code are left out){reasons}"
            )
        yield package


def _locate(
    source: SourceSpec, cache: Path, scratch: Path, progress: Callable[[str], None]
) -> tuple[Path, Provenance]:
    if ecosystem := ECOSYSTEMS.get(source.kind):
        archive = ecosystem.fetch(
            FetchRequest(source.name, source.version, cache, scratch, progress)
        )
        return archive, Provenance(source.name, is_npm_release=source.kind == "npm")
    if source.kind == "git":
        return git.fetch(source, cache, scratch, progress)
    path = Path(source.name).expanduser().resolve()
    if not path.exists():
        is_name = re.fullmatch(r"[\w-]+(==.+)?", source.name)
        hint = f"; for a package, write pypi:{source.name}" if is_name else ""
        raise SourceError(f"there is no folder or file {source.name}{hint}")
    name = _ARCHIVE_NAME.fullmatch(path.name) if path.is_file() else None
    is_installed = "node_modules" in path.parent.parts[-2:]
    return path, Provenance(name[1] if name else path.name, is_npm_release=is_installed)


def _list(
    location: Path, provenance: Provenance, unpacked: Path
) -> tuple[FolderListing, Provenance]:
    if location.is_dir():
        return list_folder(location), provenance
    if location.is_file() and archives.is_archive(location):
        unpacked.mkdir()
        root, skipped = archives.unpack(location, unpacked)
        listing = list_folder(root)
        listing.skipped += skipped
        # `npm pack` gives its folder this name.
        return listing, replace(
            provenance, is_npm_release=True
        ) if root.name == "package" else provenance
    if location.is_file() and language_of(location.name):
        return FolderListing(location.parent, {location.name}), provenance
    raise SourceError(f"{location} is not a folder, a source file, or a tar or zip archive")
