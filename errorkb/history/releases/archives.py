"""Wheels and sdists, read where they lie on the index."""

import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable

from errorkb.history.releases.budget import in_parallel
from errorkb.history.releases.files import ReleaseFiles, UnreadableReleaseError
from errorkb.history.releases.remote_file import RemoteFile

MAX_SDIST_BYTES = 12 << 20
_MAX_MEMBER_BYTES = 8 << 20
_MAX_UNPACKED_BYTES = 200 << 20
# A member's header repeats its name, and may add fields that the list of members lacks.
_HEADER_SLACK = 512
# Fetching the gap between two members is quicker than another request.
_BRIDGED_GAP = 128 << 10
_SOURCES = (".py", ".pyi", ".pyx")
# The folders that an sdist keeps its packages in: flask-3.0.0/src/, PyYAML-5.1/lib3/
_SDIST_ROOT = re.compile(r"[^/]+/(?:(?:src|lib3?|python3?)/)?")
# tensorflow-2.0.0.data/purelib/
_WHEEL_ROOT = re.compile(r"[^/]+\.data/(?:pure|plat)lib/")
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError, OSError)


class ZipFiles(ReleaseFiles):
    """A wheel, or an sdist that is a zip."""

    def __init__(self, remote: RemoteFile, *, is_wheel: bool) -> None:
        self._remote = remote
        try:
            self._zip = zipfile.ZipFile(remote)
        except (*_DAMAGE, ValueError) as error:
            raise UnreadableReleaseError(str(error)) from error
        root = _WHEEL_ROOT if is_wheel else _SDIST_ROOT
        self._members = {
            _without(root, member.filename): member
            for member in self._zip.infolist()
            if member.file_size <= _MAX_MEMBER_BYTES or member.filename.endswith((".so", ".pyd"))
        }
        self.paths = self._members.keys()

    def read(self, path: str) -> bytes:
        self._remote.load(*self._extent(path))
        try:
            with self._zip.open(self._members[path]) as member:
                return member.read(_MAX_MEMBER_BYTES)
        except _DAMAGE as error:
            raise UnreadableReleaseError(str(error)) from error

    def prefetch(self, paths: Iterable[str]) -> None:
        in_parallel(lambda extent: self._remote.load(*extent), self._joined_extents(paths))

    def cost(self, paths: Iterable[str]) -> int:
        return sum(end - start for start, end in self._joined_extents(paths))

    def _extent(self, path: str) -> tuple[int, int]:
        member = self._members[path]
        start = member.header_offset
        return start, start + len(member.filename) + _HEADER_SLACK + member.compress_size

    def _joined_extents(self, paths: Iterable[str]) -> list[tuple[int, int]]:
        joined: list[tuple[int, int]] = []
        for start, end in sorted(self._extent(path) for path in paths if path in self.paths):
            if joined and start - joined[-1][1] < _BRIDGED_GAP:
                start = joined.pop()[0]
            joined.append((start, end))
        return joined


class TarFiles(ReleaseFiles):
    """An sdist, for a release with no wheel. A tar has no list of members, so it is read whole."""

    def __init__(self, remote: RemoteFile) -> None:
        if remote.size > MAX_SDIST_BYTES:
            raise UnreadableReleaseError("the sdist is too large")
        self._contents: dict[str, bytes] = {}
        try:
            with tarfile.open(fileobj=io.BytesIO(remote.read())) as archive:
                self._unpack(archive)
        except _DAMAGE as error:
            raise UnreadableReleaseError(str(error)) from error
        self.paths = self._contents.keys()

    def _unpack(self, archive: tarfile.TarFile) -> None:
        for member in archive:
            if member.offset + member.size > _MAX_UNPACKED_BYTES:
                raise UnreadableReleaseError("the sdist unpacks to too much")
            is_wanted = member.name.endswith((*_SOURCES, "/PKG-INFO", "/requires.txt"))
            is_plain = member.isfile() and member.size <= _MAX_MEMBER_BYTES
            if is_wanted and is_plain and (file := archive.extractfile(member)):
                self._contents[_without(_SDIST_ROOT, member.name)] = file.read()

    def read(self, path: str) -> bytes:
        return self._contents[path]

    def prefetch(self, paths: Iterable[str]) -> None:
        """Everything is here already."""

    def cost(self, paths: Iterable[str]) -> int:
        return 0


def _without(root: re.Pattern[str], path: str) -> str:
    return path[found.end() :] if (found := root.match(path)) else path
