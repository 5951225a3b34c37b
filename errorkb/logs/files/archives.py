"""Turns the files that a user gives into the logs that they hold.

A zip or tar archive gives one log for each text file in it. Nothing is written to disk under a
member's name, so hostile paths and links do no harm.
"""

import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import IO, TYPE_CHECKING, BinaryIO, cast

from errorkb.errors import InputError, TooLargeError
from errorkb.logs.decoding import ZIP_MAGIC, LogInput
from errorkb.logs.files.compression import (
    CHUNK_BYTES,
    ByteLimit,
    ChunkStream,
    DamagedInputError,
    chunks_of,
    decompressed,
    stream_of,
)
from errorkb.logs.files.file_types import binary_type, looks_binary
from errorkb.text import shorten, storable

if TYPE_CHECKING:
    from zipfile import ZipInfo

MOST_MEMBERS = 10_000
# A CI site zips whatever a job uploads, which may itself be a tar file.
_DEEPEST_NESTING = 2
_MOST_NAMED = 5
_LONGEST_NAME = 300
_TAR_MAGIC = re.compile(rb".{257}ustar(?:\x0000|  \x00)", re.DOTALL)
# What macOS adds to archives: __MACOSX/a.log, logs/._a.log, .DS_Store
_FINDER_FILE = re.compile(r"(?:^|/)(?:__MACOSX/|\._|\.DS_Store$)")
# GitHub Actions stores a job as 0_build.txt, and again step by step in build/.
_WHOLE_JOB = re.compile(r"-?\d+_([^/]+)\.txt")

# Besides their own errors, `zipfile` and `tarfile` raise these for a damaged header.
_BAD_DATA = (EOFError, OSError, ValueError, OverflowError, NotImplementedError, RecursionError)

_Member = tuple[str, Iterator[bytes]]


class Unpacker:
    """`max_bytes` limits each given file once unpacked, with all of its members together."""

    def __init__(self, max_bytes: int | None = None) -> None:
        self._max_bytes = max_bytes
        self._members = 0
        self._start_file()
        # Why files were passed over, as clauses.
        self._refusals: list[str] = []
        self._empty: list[str] = []

    def logs(self, files: Iterable[LogInput]) -> Iterator[LogInput]:
        """Read each log before asking for the next. Raises InputError if none can be read."""
        is_any_read = False
        for file in files:
            self._start_file()
            for log in self._logs_in(file.name, chunks_of(file.stream)):
                is_any_read = True
                yield log
        if self._refusals and not is_any_read:
            raise InputError(_listing(self._refusals))

    @property
    def notes(self) -> list[str]:
        """What was passed over, as sentences."""
        reasons = [*self._refusals, *(f"{name} is empty" for name in self._empty)]
        return [f"Not read: {_listing(reasons)}."] if reasons else []

    def _start_file(self) -> None:
        self._text_limit = ByteLimit(self._max_bytes)
        # Members that are passed over are unpacked too, so archives have a limit of their own.
        self._archive_limit = ByteLimit(self._max_bytes)

    def _logs_in(self, name: str, chunks: Iterator[bytes], depth: int = 0) -> Iterator[LogInput]:
        try:
            head, rest = decompressed(chunks, name)
            content = chain([head], rest)
            if head.startswith(ZIP_MAGIC):
                yield from self._unpacked(name, self._zipped(name, content), depth)
            elif _TAR_MAGIC.match(head):
                yield from self._unpacked(name, self._tarred(name, content), depth)
            else:
                yield from self._if_text(name, head, self._text_limit.counted(content), depth)
        except DamagedInputError as error:
            self._refusals.append(str(error))

    def _if_text(
        self, name: str, head: bytes, content: Iterator[bytes], depth: int
    ) -> Iterator[LogInput]:
        # Piped or pasted text is read even if it is empty or begins with rubbish.
        if kind := binary_type(head) or (name and looks_binary(head) and "a binary file"):
            self._refusals.append(f"{name or 'this'} is {kind}, not a log")
            # Counted, so that an archive of many such members still meets the limit.
            next(content)
        elif head or not name:
            yield LogInput(name, stream_of(content))
        elif not depth:
            self._empty.append(name)

    def _unpacked(self, name: str, members: Iterator[_Member], depth: int) -> Iterator[LogInput]:
        if depth == _DEEPEST_NESTING:
            self._refusals.append(f"{name} is nested in too many archives")
            return
        is_any_read, refused_before = False, len(self._refusals)
        for path, chunks in members:
            if _FINDER_FILE.search(path):
                continue
            for log in self._logs_in(_member_name(name, path), chunks, depth + 1):
                is_any_read = True
                yield log
        if not is_any_read and len(self._refusals) == refused_before:
            self._refusals.append(f"{name or 'the archive'} holds no log")

    def _count_member(self) -> None:
        self._members += 1
        if self._members > MOST_MEMBERS:
            raise TooLargeError(f"there are more than {MOST_MEMBERS:,} files; give fewer at a time")

    def _tarred(self, name: str, content: Iterator[bytes]) -> Iterator[_Member]:
        import tarfile

        failures = (tarfile.TarError, *_BAD_DATA)
        stream = io.BufferedReader(ChunkStream(self._archive_limit.counted(content)))
        try:
            with tarfile.open(fileobj=stream, mode="r|") as archive:
                for member in archive:
                    self._count_member()
                    if member.isreg() and (file := archive.extractfile(member)):
                        yield member.name, _read_member(file, name, failures)
        except failures as error:
            raise _damaged(name, error) from error

    def _zipped(self, name: str, content: Iterator[bytes]) -> Iterator[_Member]:
        import zipfile
        from tempfile import SpooledTemporaryFile

        failures = (zipfile.BadZipFile, zlib.error, *_BAD_DATA)
        with ExitStack() as stack:
            # A zip's table of contents is at its end, so it cannot be read as a stream.
            copy = stack.enter_context(SpooledTemporaryFile(CHUNK_BYTES))
            for chunk in self._archive_limit.counted(content):
                copy.write(chunk)
            try:
                archive = stack.enter_context(zipfile.ZipFile(copy))
                for member in self._readable(name, archive.infolist()):
                    with archive.open(member) as file:
                        yield member.filename, _read_member(file, name, failures)
            except failures as error:
                raise _damaged(name, error) from error

    def _readable(self, name: str, members: list["ZipInfo"]) -> Iterator["ZipInfo"]:
        import zipfile

        paths = [member.filename for member in members]
        if "[Content_Types].xml" in paths:
            self._refusals.append(f"{name or 'this'} is an Office document, not a log")
            return
        jobs = {found[1] for path in paths if (found := _WHOLE_JOB.fullmatch(path))}
        for member in members:
            self._count_member()
            folder, slash, _ = member.filename.partition("/")
            if member.filename.endswith("/") or (slash and folder in jobs):
                continue
            shown = _member_name(name, member.filename)
            if member.flag_bits & 1:
                self._refusals.append(f"{shown} is encrypted")
            # `zipfile` expands the other methods without any bound on memory.
            elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                self._refusals.append(f"{shown} is zipped by a method other than deflate")
            else:
                yield member


def _read_member(
    file: IO[bytes], archive: str, failures: tuple[type[Exception], ...]
) -> Iterator[bytes]:
    try:
        # In small reads, since one that meets damage loses what it had read.
        yield from iter(lambda: cast(BinaryIO, file).read(1 << 16), b"")
    except failures as error:
        raise _damaged(archive, error) from error


def _damaged(archive: str, error: Exception) -> DamagedInputError:
    return DamagedInputError(f"{archive or 'the archive'} is damaged or cut short: {error}")


def _member_name(archive: str, path: str) -> str:
    path = storable(path.removeprefix("./").lstrip("/"))[-_LONGEST_NAME:]
    return f"{archive.rstrip('/')}/{path}" if archive else path or "unnamed"


def _listing(reasons: list[str]) -> str:
    distinct = [shorten(reason, 2 * _LONGEST_NAME) for reason in dict.fromkeys(reasons)]
    rest = len(distinct) - _MOST_NAMED
    return "; ".join(distinct[:_MOST_NAMED]) + (f"; and {rest:,} more" if rest > 0 else "")
