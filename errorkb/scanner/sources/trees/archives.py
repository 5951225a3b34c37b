"""Tar and zip files, unpacked as data: regular files only, inside one folder, within limits."""

import bz2
import errno
import gzip
import io
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, cast

from zlib_ng import gzip_ng, zlib_ng

from errorkb.ecosystems.errors import SourceError
from errorkb.ecosystems.fetching import limits
from errorkb.scanner.site import SkippedFile
from errorkb.scanner.sources.trees.listing import FolderListing, list_folder
from errorkb.scanner.sources.trees.selection import is_worth_listing, is_worth_unpacking

_DECOMPRESSORS: dict[bytes, Callable[[Path], io.BufferedIOBase]] = {
    # Quicker than the standard library's.
    b"\x1f\x8b": gzip_ng.GzipNGFile,
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ\0": lzma.LZMAFile,
}
# zipfile raises RuntimeError for an encrypted member, and its subclass for an unknown method.
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    cast(type[Exception], zlib_ng.error),
    lzma.LZMAError,
    gzip.BadGzipFile,
    EOFError,
    RuntimeError,
    ValueError,
)
_TAR_BUFFER = 32 * 1024
# Writing files is slow, so a large archive's entries are counted before the rest is written.
_WRITTEN_BEFORE_COUNTING = 5000
# What macOS adds beside the folder that it packs.
_MACOS_EXTRAS = ("__MACOSX", "._", ".DS_Store")
# These errors come from one member's name, so the other members can still be unpacked.
_BAD_NAME = (
    errno.EEXIST,
    errno.EILSEQ,
    errno.EINVAL,
    errno.EISDIR,
    errno.ENAMETOOLONG,
    errno.ENOTDIR,
)


@dataclass(frozen=True, slots=True)
class _ArchiveMember:
    name: str
    size: int
    is_regular: bool
    open: Callable[[], IO[bytes] | None]


class _UnpackBudget:
    """Counts bytes as they are unpacked, since an archive's headers may lie."""

    def __init__(self, archive: Path) -> None:
        by_ratio = max(archive.stat().st_size * limits.MAX_RATIO, limits.RATIO_APPLIES_FROM)
        self._left = min(by_ratio, limits.MAX_UNPACKED_BYTES)
        limit = (
            f"{limits.MAX_RATIO} times its size"
            if by_ratio < limits.MAX_UNPACKED_BYTES
            else limits.megabytes(limits.MAX_UNPACKED_BYTES)
        )
        self._refusal = f"{archive.name} unpacks to more than {limit}, which is the limit"

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise SourceError(self._refusal)


@dataclass(frozen=True, slots=True)
class _MeteredStream:
    stream: io.BufferedIOBase
    budget: _UnpackBudget

    def read(self, size: int) -> bytes:
        data = self.stream.read(size)
        self.budget.spend(len(data))
        return data


def is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(512)
    return head.startswith((b"PK\3\4", b"PK\5\6", *_DECOMPRESSORS)) or head[257:262] == b"ustar"


def unpack(archive: Path, folder: Path) -> FolderListing:
    """Unpack the files worth scanning into a new folder, and list them."""
    is_jar = archive.suffix == ".jar"
    try:
        folder.mkdir()
        is_wanted = is_worth_listing if is_jar else is_worth_unpacking
        tops, skipped = _unpack_members(archive, folder, is_wanted)
    except _DAMAGE as error:
        raise SourceError(f"{archive.name} is damaged or is not an archive: {error}") from error
    except OSError as error:
        raise SourceError(f"cannot unpack {archive.name}: {error}") from error
    if is_jar:
        listing = list_folder(folder, prune=lambda name: name.startswith("."))
        return replace(listing, skipped=listing.skipped + skipped, is_all_shipped=True)
    # Sdists, npm tarballs and forge downloads wrap everything in one folder.
    wrapper = f"{tops.pop()}/" if len(tops) == 1 else ""
    wrapper = wrapper if (folder / wrapper).is_dir() else ""
    listing = list_folder(folder / wrapper)
    listing.skipped += [SkippedFile(s.path.removeprefix(wrapper), s.reason) for s in skipped]
    return listing


def _unpack_members(
    archive: Path, folder: Path, is_wanted: Callable[[str], bool]
) -> tuple[set[str], list[SkippedFile]]:
    """The names at the archive's top, and the files that had to be left out."""
    budget = _UnpackBudget(archive)
    tops: set[str] = set()
    skipped = []
    written = 0
    for member in _members(archive):
        parts = _safe_parts(member.name)
        if not parts:
            if is_worth_listing(member.name):
                skipped.append(SkippedFile(member.name, "unsafe path"))
            continue
        tops.add(parts[0])
        path = "/".join(parts)
        if is_wanted(path) and not member.name.endswith("/"):
            if reason := _extract(member, folder / path, budget):
                skipped.append(SkippedFile(path, reason))
            if (written := written + 1) == _WRITTEN_BEFORE_COUNTING:
                deque(_members(archive), maxlen=0)
    return {top for top in tops if not top.startswith(_MACOS_EXTRAS)}, skipped


def _safe_parts(name: str) -> list[str]:
    """Empty for a name that could lead outside the folder on any system."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    if name.startswith(("/", "\\")) or ".." in parts or "\0" in name:
        return []
    return [] if ":" in name and any(PureWindowsPath(part).drive for part in parts) else parts


def _extract(member: _ArchiveMember, target: Path, budget: _UnpackBudget) -> str:
    """The reason why the member was left out, if it was."""
    if member.size > limits.MAX_FILE_BYTES:
        return limits.file_too_large()
    if not member.is_regular or not (content := member.open()):
        return "not a regular file"
    budget.spend(member.size)
    with content:
        data = content.read(member.size)
    try:
        _write(target, data)
    except OSError as error:
        if error.errno not in _BAD_NAME:
            raise
        return str(error.strerror)
    return ""


def _write(target: Path, data: bytes) -> None:
    try:
        target.write_bytes(data)
    except FileNotFoundError:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)


def _members(archive: Path) -> Iterator[_ArchiveMember]:
    for count, member in enumerate(_all_members(archive), 1):
        if count > limits.MAX_FILES:
            raise SourceError(f"{archive.name} has more than {limits.MAX_FILES:,} entries")
        yield member


def _all_members(archive: Path) -> Iterator[_ArchiveMember]:
    with archive.open("rb") as file:
        head = file.read(6)
    if head.startswith(b"PK"):
        return _zip_members(archive)
    opener = next((o for magic, o in _DECOMPRESSORS.items() if head.startswith(magic)), None)
    return _tar_members(opener(archive) if opener else archive.open("rb"), _UnpackBudget(archive))


def _zip_members(archive: Path) -> Iterator[_ArchiveMember]:
    with zipfile.ZipFile(archive) as zipped:
        for info in zipped.infolist():
            is_link = stat.S_ISLNK(info.external_attr >> 16)
            yield _ArchiveMember(
                info.filename, info.file_size, not is_link, partial(zipped.open, info)
            )


def _tar_members(stream: io.BufferedIOBase, budget: _UnpackBudget) -> Iterator[_ArchiveMember]:
    # A skipped member is still decompressed, so every byte counts against the limit.
    metered = _MeteredStream(stream, budget)
    source = cast(IO[bytes], metered)
    with stream, tarfile.open(fileobj=source, mode="r|", bufsize=_TAR_BUFFER) as tar:
        for info in tar:
            name = f"{info.name}/" if info.isdir() else info.name
            yield _ArchiveMember(name, info.size, info.isfile(), partial(tar.extractfile, info))
        # The checksum follows the last member.
        while metered.read(limits.MIB):
            pass
