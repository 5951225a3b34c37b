"""Learns the secrets of a whole log, for masking the few lines of it that are passed on.

Line 3 may say `DB_PASSWORD=hunter2`, and the error on line 90,000 only `hunter2`.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import re2

from errorkb.logs.decoding import LogInput, decode, read_blocks
from errorkb.logs.files.archives import Unpacker
from errorkb.logs.files.compression import DamagedInputError
from errorkb.logs.redaction.masker import Masker

# Lines that may label a secret. RE2 finds them far faster than the masking rules could read a log.
_PROMISING = re2.compile(
    rb"(?i)(?:pass(?:w|ph|\b.?[=:])|pwd?\b|secret|token(?:\b|_)[^\n]{0,12}[=:']|key\b|keys?_"
    rb"|credential|auth|bearer|cookie|:[^\s@]+@|login|curl |mysql|-cli )"
)
# Keeps the cost of any log under about a second.
_MOST_BYTES, _MOST_LINES = 1 << 19, 20_000
_LONGEST_LINE = 1 << 14


def secrets_of(files: Iterable[LogInput]) -> frozenset[str]:
    """Reads the files from their start, so they must be seekable."""
    passages: dict[bytes, bytes] = {}
    size = 0
    for passage in islice(_promising_passages(files), _MOST_LINES):
        # A server's routine lines differ only in their numbers, and one of them is enough.
        shape = passage.translate(None, b"0123456789")
        size += len(passage) * (shape not in passages)
        passages.setdefault(shape, passage)
        if size > _MOST_BYTES:
            break
    return Masker(map(decode, passages.values())).secrets


def _promising_passages(files: Iterable[LogInput]) -> Iterator[bytes]:
    """Each such line with the one after it, where YAML may have the value."""
    files = list(files)
    for file in files:
        file.stream.seek(0)
    for log in Unpacker().logs(files):
        with suppress(DamagedInputError):
            for block in read_blocks(log):
                yield from _passages_in(block)


def _passages_in(block: bytes) -> Iterator[bytes]:
    position = 0
    while found := _PROMISING.search(block, position):
        start = max(block.rfind(b"\n", position, found.start()) + 1, position, found.start() - 500)
        end = start + _LONGEST_LINE
        position = block.find(b"\n", found.start(), end) + 1 or end
        yield block[start : block.find(b"\n", position, end) + 1 or end]
        if position >= len(block):
            return
