"""Listing a folder, and reading its files once for their digest."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from errorkb.ecosystems.errors import SourceError
from errorkb.ecosystems.fetching import limits
from errorkb.scanner.site import SkippedFile, SourceFile
from errorkb.scanner.sources.trees.selection import is_never_source, is_worth_listing
from errorkb.text import storable


@dataclass(slots=True)
class FolderListing:
    root: Path
    # Relative to the root, with forward slashes.
    paths: set[str] = field(default_factory=set)
    skipped: list[SkippedFile] = field(default_factory=list)


def list_folder(root: Path, *, prune: Callable[[str], bool] = is_never_source) -> FolderListing:
    """Source files and manifests. Links are not followed, so the listing stays inside the root."""
    listing = FolderListing(root)
    for count, (path, entry) in enumerate(_walk(listing, prune), 1):
        if count > limits.MAX_FILES:
            raise SourceError(
                f"{root} has more than {limits.MAX_FILES:,} entries; scan its folders one by one"
            )
        if entry.is_symlink():
            target = Path(os.path.realpath(entry))
            if not target.is_relative_to(root) and (target.is_dir() or is_worth_listing(path)):
                listing.skipped.append(SkippedFile(path, "a link that leads outside the folder"))
        elif entry.is_file() and is_worth_listing(entry.name):
            listing.paths.add(path)
    return listing


def _walk(
    listing: FolderListing, prune: Callable[[str], bool]
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    pending = [""]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(listing.root / folder) as scan:
                entries = [entry for entry in scan if not prune(entry.name)]
        except OSError as error:
            if not folder:
                raise SourceError(f"cannot read {listing.root}: {error.strerror}") from error
            listing.skipped.append(SkippedFile(folder, str(error.strerror)))
            continue
        if folder and any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in entries):
            continue
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                pending.append(f"{folder}{entry.name}/")
            yield folder + entry.name, entry


def digest_files(
    files: Iterable[SourceFile],
) -> tuple[tuple[SourceFile, ...], str, tuple[SkippedFile, ...]]:
    """The readable files in order, the SHA-256 of their paths and bytes, and the others."""
    digest = hashlib.sha256()
    readable, skipped = [], []
    for file in sorted(files, key=lambda file: file.path):
        try:
            data = _content(file)
        except OSError as error:
            skipped.append(SkippedFile(storable(file.path), error.strerror or str(error)))
            continue
        digest.update(f"{file.path}\0{len(data)}\0".encode() + data)
        readable.append(file)
    return tuple(readable), digest.hexdigest(), tuple(skipped)


def _content(file: SourceFile) -> bytes:
    if not file.path.isprintable():
        raise OSError("its name is not printable UTF-8")
    if file.location.stat().st_size > limits.MAX_FILE_BYTES:
        raise OSError(limits.file_too_large())
    return file.location.read_bytes()
