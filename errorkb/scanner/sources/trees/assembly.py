"""A tree of files and what is known about it, put together as a Package."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from errorkb.scanner.site import SkippedFile, SourceFile
from errorkb.scanner.sources.names import fallback_repo, hosted_repo
from errorkb.scanner.sources.package import Package, PathMap, map_path
from errorkb.scanner.sources.projects import KnownPackage, ProjectTable
from errorkb.scanner.sources.trees.layout import import_paths
from errorkb.scanner.sources.trees.listing import FolderListing, digest_files
from errorkb.scanner.sources.trees.metadata import PackageMetadata, read_metadata
from errorkb.scanner.sources.trees.selection import is_shipped_code
from errorkb.text import storable


@dataclass(frozen=True, slots=True)
class Provenance:
    """What the user, the registry or git says about a tree."""

    # Used if the tree has no manifest that names it.
    name: str
    repo: str = ""
    # Overrides the version in the tree's metadata.
    version: str | None = None
    is_npm_release: bool = False
    commit: str = ""
    repo_url: str = ""


def read_tree(listing: FolderListing, provenance: Provenance, projects: ProjectTable) -> Package:
    metadata = read_metadata(listing.root, listing.paths)
    if metadata.ecosystem == "npm" and provenance.is_npm_release:
        metadata = replace(metadata, form="npm")
    if not (metadata.name or provenance.commit) and (prefix := _package_prefix(listing.root)):
        names = {path: prefix + path for path in listing.paths if is_shipped_code(prefix + path)}
    else:
        names = import_paths(listing.paths, metadata)
    known = _known(metadata, provenance, projects)
    path_map = known.path_map if known else ()
    if metadata.form == "npm" or (known and known.ecosystem == metadata.ecosystem == "npm"):
        # Node's frames read node_modules/axios/lib/axios.js; lib/axios.js alone is ambiguous.
        names = {path: f"{metadata.name}/{name}" for path, name in names.items()}
        path_map = path_map or ((f"{metadata.name}/", ""),)
    if provenance.commit:
        path_map = _path_map_of(names)
    files = (SourceFile(name, listing.root / path) for path, name in names.items())
    package = assemble(metadata, files, provenance, projects, listing.skipped)
    return replace(package, path_map=path_map)


def assemble(
    metadata: PackageMetadata,
    files: Iterable[SourceFile],
    provenance: Provenance,
    projects: ProjectTable,
    skipped: Iterable[SkippedFile] = (),
) -> Package:
    known = _known(metadata, provenance, projects)
    readable, digest, unreadable = digest_files(
        file for file in files if not (known and file.path.startswith(known.skip))
    )
    ecosystem = "git" if provenance.commit else metadata.ecosystem if metadata.form else "local"
    name = metadata.name or storable(provenance.name)
    unlisted = (fallback_repo(ecosystem, name), "")
    repo, repo_url = _repository(metadata, provenance, known) or unlisted
    package = Package(
        ecosystem=ecosystem,
        name=name,
        version=metadata.version if provenance.version is None else provenance.version,
        repo=repo,
        files=readable,
        digest=digest,
        description=metadata.description,
        commit=provenance.commit,
        repo_url=repo_url,
        ref=provenance.commit if provenance.repo_url else "",
        path_map=known.path_map if known else (),
        skipped=(*(SkippedFile(storable(s.path), s.reason) for s in skipped), *unreadable),
    )
    # A working tree may differ from the tag whose version it declares, so it gets no link.
    if known and metadata.form and (known.name, known.repo) == (name, repo):
        version = metadata.version
        return replace(package, commit=known.commit(version), ref=known.ref(version))
    return package


def _package_prefix(folder: Path) -> str:
    """`vllm/config/` for that folder, wherever vLLM is installed."""
    prefix = ""
    while folder.name.isidentifier() and (folder / "__init__.py").is_file():
        prefix, folder = f"{folder.name}/{prefix}", folder.parent
    return prefix


def _known(
    metadata: PackageMetadata, provenance: Provenance, projects: ProjectTable
) -> KnownPackage | None:
    by_name = projects.find(metadata.name, metadata.ecosystem) if metadata.ecosystem else None
    # A team's own package may share its name with a published one.
    is_that_package = by_name and (
        metadata.form
        or by_name.repo.lower() in (provenance.repo.lower(), _declared_repo(metadata)[0].lower())
    )
    return by_name if is_that_package else projects.of_repo(provenance.repo)


def _declared_repo(metadata: PackageMetadata) -> tuple[str, str]:
    return next(filter(None, map(hosted_repo, metadata.urls)), ("", ""))


def _repository(
    metadata: PackageMetadata, provenance: Provenance, known: KnownPackage | None
) -> tuple[str, str] | None:
    repo, url = (known.repo, known.repo_url) if known else _declared_repo(metadata)
    if provenance.repo and provenance.repo.lower() != repo.lower():
        return provenance.repo, provenance.repo_url
    return (repo, provenance.repo_url or url) if repo else None


def _path_map_of(names: dict[str, str]) -> PathMap:
    """The prefixes that turn import-relative paths back into the repository's own."""
    pairs = {}
    for path, name in sorted(names.items()):
        if name.endswith(f"/{path}"):
            pairs[name.removesuffix(path)] = ""
        elif name != path:
            top = "".join(name.partition("/")[:2])
            pairs[top] = path.removesuffix(name) + top
    general = tuple(pairs.items())
    exact = ((name, path) for path, name in names.items() if map_path(general, name) != path)
    return (*sorted(exact, reverse=True), *general)
