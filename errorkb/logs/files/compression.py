"""Reads gzip, bzip2, xz and zstd as a stream, recognising each by its first bytes."""

import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, BinaryIO, NamedTuple, cast

from errorkb.errors import InputError, TooLargeError

CHUNK_BYTES = 1 << 20
# Enough to recognise a format: a tar file's first header is this long.
HEAD_BYTES = 512
# A log may be compressed when it is saved, and again when it is sent.
_MOST_LAYERS = 3


class DamagedInputError(InputError):
    """Compressed data that cannot be read to its end."""


class ChunkStream(io.RawIOBase):
    """A readable stream over an iterator of byte strings."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._chunk, self._position = b"", 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return self.readall()
        if self._position >= len(self._chunk):
            self._chunk, self._position = next(filter(None, self._chunks), b""), 0
        data = self._chunk[self._position : self._position + size]
        self._position += len(data)
        return data

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def stream_of(chunks: Iterator[bytes]) -> BinaryIO:
    return cast(BinaryIO, ChunkStream(chunks))


def chunks_of(stream: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: stream.read(CHUNK_BYTES), b"")


def peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """At least the first `HEAD_BYTES`, if there are so many, and the chunks after them."""
    head = b""
    try:
        while len(head) < HEAD_BYTES and (chunk := next(chunks, b"")):
            head += chunk
    except DamagedInputError as error:
        if not head:
            raise
        return head, _failing(error)
    return head, chunks


def decompressed(chunks: Iterator[bytes], name: str = "") -> tuple[bytes, Iterator[bytes]]:
    """Like `peek`, after undoing any compression. `name` is for error messages."""
    head, chunks = peek(chunks)
    for _ in range(_MOST_LAYERS):
        if codec := next((each for each in _CODECS if each.magic.match(head)), None):
            head, chunks = peek(_expanded(chain([head], chunks), codec, name))
    return head, chunks


class ByteLimit:
    """Counts the bytes of one or more streams, and stops them past a limit. None is no limit."""

    def __init__(self, most: int | None) -> None:
        self._most, self._size = most, 0

    def counted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._size += len(chunk)
            if self._most is not None and self._size > self._most:
                raise TooLargeError(f"the log is larger than {self._most:,} bytes once unpacked")
            yield chunk


def _failing(error: Exception) -> Iterator[bytes]:
    """Raises the error when it is read."""
    yield from ()
    raise error


# A reader, and what it raises for bad data.
_Opened = tuple[io.BufferedIOBase, tuple[type[Exception], ...]]


def _open_gzip(stream: BinaryIO) -> _Opened:
    import gzip

    return gzip.GzipFile(fileobj=stream), (EOFError, OSError, zlib.error)


def _open_bzip2(stream: BinaryIO) -> _Opened:
    import bz2

    return bz2.BZ2File(stream), (EOFError, OSError)


def _open_xz(stream: BinaryIO) -> _Opened:
    import lzma

    return lzma.LZMAFile(stream), (EOFError, lzma.LZMAError)


def _open_zstd(stream: BinaryIO) -> _Opened:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return zstd.ZstdFile(stream), (EOFError, zstd.ZstdError)


class _Codec(NamedTuple):
    name: str
    magic: re.Pattern[bytes]
    open: Callable[[BinaryIO], _Opened]


_CODECS = (
    _Codec("gzip", re.compile(rb"\x1f\x8b\x08"), _open_gzip),
    _Codec("bzip2", re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)"), _open_bzip2),
    _Codec("xz", re.compile(rb"\xfd7zXZ\x00"), _open_xz),
    # The second form is the empty frame with which `pzstd` begins.
    _Codec("zstd", re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"), _open_zstd),
)


def _expanded(chunks: Iterator[bytes], codec: _Codec, name: str) -> Iterator[bytes]:
    try:
        file, failures = codec.open(cast(BinaryIO, io.BufferedReader(ChunkStream(chunks))))
    except ImportError as error:
        raise InputError(f"this Python was built without support for {codec.name}") from error
    try:
        with file:
            yield from iter(lambda: file.read1(CHUNK_BYTES), b"")
    except failures as error:
        data = f"the {codec.name} data in {name}" if name else f"the {codec.name} data"
        raise DamagedInputError(f"{data} is damaged or cut short: {error}") from error
