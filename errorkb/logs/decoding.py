"""Reads a log as blocks of UTF-8 lines in bounded memory, whatever its encoding."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import BinaryIO, Self, cast

from errorkb.errors import InputError
from errorkb.logs.files.compression import (
    HEAD_BYTES,
    ByteLimit,
    ChunkStream,
    chunks_of,
    decompressed,
)
from errorkb.logs.files.compression import DamagedInputError as DamagedInputError

BLOCK_BYTES = 1 << 20
# A longer line is read in pieces.
LINE_BYTES = 1 << 18

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@dataclass(frozen=True, slots=True)
class LogInput:
    name: str
    stream: BinaryIO

    @classmethod
    def of(cls, text: str | bytes, name: str = "") -> Self:
        data = text.encode(errors="replace") if isinstance(text, str) else text
        return cls(name, io.BytesIO(data))


def rereadable(log: LogInput) -> LogInput:
    """A pipe is copied to a temporary file, so that it can be read twice."""
    if getattr(log.stream, "seekable", bool)():
        return log
    from tempfile import SpooledTemporaryFile

    kept = SpooledTemporaryFile(BLOCK_BYTES)  # noqa: SIM115
    for chunk in chunks_of(log.stream):
        kept.write(chunk)
    kept.seek(0)
    return replace(log, stream=cast(BinaryIO, kept))


def open_text(stream: BinaryIO) -> BinaryIO:
    """The stream as UTF-8 without a byte order mark, whether compressed or in UTF-16."""
    return cast(BinaryIO, io.BufferedReader(ChunkStream(_utf8_chunks(LogInput("", stream)))))


def read_blocks(log: LogInput, max_bytes: int | None = None) -> Iterator[bytes]:
    """Whole lines, a block at a time. Only the last block, or part of a huge line, lacks its LF."""
    pending = b""
    try:
        for chunk in _with_line_feeds(_utf8_chunks(log, max_bytes)):
            if len(pending) >= BLOCK_BYTES // 2:
                end = pending.rfind(b"\n") + 1 or cut_point(pending, 0, len(pending))
                yield pending[:end]
                pending = pending[end:]
            pending += chunk
    except DamagedInputError:
        yield from filter(None, [pending])
        raise
    yield from filter(None, [pending])


def read_lines(log: LogInput, max_bytes: int | None = None) -> Iterator[str]:
    """The lines as findings number them, without their line ends."""
    pieces: list[bytes] = []
    for block in read_blocks(log, max_bytes):
        *whole, rest = block.split(b"\n")
        for line in whole:
            yield decode(b"".join([*pieces, line])).rstrip("\r")
            pieces = []
        if rest:
            pieces.append(rest)
    if pieces:
        yield decode(b"".join(pieces)).rstrip("\r")


def decode(line: bytes) -> str:
    """Decodes one line, since a log can mix the output of programs with different encodings."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        text = line.decode(errors="replace")
        holds_utf8 = not text.replace("\ufffd", "").isascii()
        return text if holds_utf8 else line.decode("cp1252", errors="replace")


def cut_point(data: bytes, start: int, end: int) -> int:
    """Where to cut a huge line shortly before `end`, so that a message is least likely split."""
    earliest = max(start + 1, end - 4096)
    for boundary in (b"\r", b"\\n", b"},", b". ", b" "):
        if (found := data.rfind(boundary, earliest, end)) >= 0:
            return found + len(boundary)
    return end


def _with_line_feeds(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """A carriage return redraws a progress bar, unless the file has no other line ends."""
    first = next(chunks, b"")
    returns_only = b"\n" not in first.rstrip(b"\n") and b"\r" in first.rstrip(b"\r\n")
    for chunk in chain([first], chunks):
        yield chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if returns_only else chunk


def _utf8_chunks(log: LogInput, max_bytes: int | None = None) -> Iterator[bytes]:
    head, rest = decompressed(chunks_of(log.stream), log.name)
    if head.startswith(ZIP_MAGIC):
        raise InputError("this is a zip archive: unpack it, or compress it with gzip")
    chunks = ByteLimit(max_bytes).counted(chain([head.removeprefix(codecs.BOM_UTF8)], rest))
    if encoding := wide_encoding(head):
        yield from (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))
    else:
        yield from chunks


def wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as NUL in most of every second byte and few of the others.
    sample = head[:HEAD_BYTES]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, len(sample) // 4) and min(even, odd) <= len(sample) // 32:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
