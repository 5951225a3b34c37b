"""A release whose ecosystem says what it is, put together as a Package."""

from errorkb.ecosystems import ECOSYSTEMS, Pin
from errorkb.ecosystems.base import PublishedFacts
from errorkb.scanner.languages import language_of
from errorkb.scanner.site import SourceFile
from errorkb.scanner.sources.names import fallback_repo, hosted_repo
from errorkb.scanner.sources.package import Package
from errorkb.scanner.sources.projects import ProjectTable
from errorkb.scanner.sources.trees.listing import FolderListing, digest_files
from errorkb.scanner.sources.trees.selection import SourceTree
from errorkb.text import shorten, storable


def read_published(
    listing: FolderListing, pin: Pin, facts: PublishedFacts, projects: ProjectTable
) -> Package:
    prefix = ECOSYSTEMS[pin.ecosystem].path_prefix(pin.name)
    is_source = language_of if listing.is_all_shipped else SourceTree(listing.paths).is_source
    known = projects.find(pin.name, pin.ecosystem)
    files = (
        SourceFile(prefix + path, listing.root / path) for path in listing.paths if is_source(path)
    )
    readable, digest, unreadable = digest_files(
        file for file in files if not (known and file.path.startswith(known.skip))
    )
    repo, repo_url = hosted_repo(facts.url) or (fallback_repo(pin.ecosystem, pin.name), "")
    ref = facts.ref if repo_url and facts.ref.isprintable() and len(facts.ref) < 256 else ""
    if known:
        repo, repo_url = known.repo, known.repo_url or repo_url
        ref = known.ref(facts.version.removeprefix("v")) or ref
    return Package(
        ecosystem=pin.ecosystem,
        name=pin.name,
        version=facts.version,
        repo=repo,
        files=readable,
        digest=digest,
        description=shorten(storable(facts.description), 300),
        repo_url=repo_url,
        ref=ref,
        path_map=(known and known.path_map) or ((prefix, facts.folder),),
        skipped=(*listing.skipped, *unreadable),
    )
