"""Tells files that cannot be logs by their first bytes."""

import re

from errorkb.logs.decoding import wide_encoding

_SIGNATURES = {
    "a PNG image": rb"\x89PNG\r\n",
    "a JPEG image": rb"\xff\xd8\xff",
    "a GIF image": rb"GIF8[79]a",
    "a WebP image": rb"RIFF....WEBP",
    "a video or photo": rb"\x00...ftyp",
    "a PDF document": rb"%PDF-\d",
    "an Office document": rb"\xd0\xcf\x11\xe0",
    "a program or core dump": rb"\x7fELF",
    "a SQLite database": rb"SQLite format 3\x00",
    "a 7z archive (use zip or tar)": rb"7z\xbc\xaf\x27\x1c",
    "a RAR archive (use zip or tar)": rb"Rar!\x1a\x07",
    "LZ4 data (use gzip, bzip2, xz or zstd)": rb"\x04\x22\x4d\x18",
    "a systemd journal (print it with `journalctl --file`)": rb"LPKSHHRH",
    "a Windows event file (export it as text)": rb"ElfFile\x00",
}
_SAMPLE_BYTES = 1 << 16
_PRINTABLE = bytes(range(32, 127)) + b"\t\n\r"
# Terminals use the others: bell, backspace, form feed and escape.
_NEVER_IN_TEXT = bytes(set(range(1, 32)) - set(b"\a\b\t\n\v\f\r\x1b"))


def binary_type(head: bytes) -> str:
    """Such as "a PNG image", or nothing for a file with no known signature."""
    found = (kind for kind, magic in _SIGNATURES.items() if re.match(magic, head, re.DOTALL))
    return next(found, "")


def looks_binary(head: bytes) -> bool:
    """Random bytes are 9% control characters and 38% ASCII text, and logs are far from either."""
    # NUL proves nothing: a log that was rotated while open may begin with megabytes of it.
    sample = head[:_SAMPLE_BYTES].replace(b"\0", b"")
    if not sample or wide_encoding(head):
        return False
    return _share(sample, _NEVER_IN_TEXT) > 0.05 and _share(sample, _PRINTABLE) < 0.7


def _share(sample: bytes, kind: bytes) -> float:
    return 1 - len(sample.translate(None, kind)) / len(sample)
