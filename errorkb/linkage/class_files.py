"""Whether a jar has a class or method. Class files are read as data (JVM specification, 4.1)."""

import io
import struct
import zipfile
import zlib
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from errorkb.ecosystems.fetching import limits
from errorkb.linkage.members import MissingMember

_TEXT, _LONG, _DOUBLE, _CLASS = 1, 5, 6, 7
# The size in bytes of each other kind of constant.
_SIZES = {
    **dict.fromkeys((8, 16, 19, 20), 2),
    15: 3,
    **dict.fromkeys((3, 4, 9, 10, 11, 12, 17, 18), 4),
    **dict.fromkeys((_LONG, _DOUBLE), 8),
}
_DAMAGE = (
    OSError,
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    LookupError,
    RuntimeError,
    EOFError,
)


class Presence(StrEnum):
    PRESENT = "present"
    ABSENT = "absent"
    # The jar could not be fetched or read.
    UNKNOWN = "unknown"


class _ClassFile(NamedTuple):
    supertypes: list[str]
    # Names and descriptors.
    methods: set[tuple[str, str]]


def presence(jar: Path, member: MissingMember) -> Presence:
    try:
        with zipfile.ZipFile(jar) as classes:
            return Presence.PRESENT if _has(classes, member) else Presence.ABSENT
    except _DAMAGE:
        return Presence.UNKNOWN


def _has(jar: zipfile.ZipFile, member: MissingMember) -> bool:
    """A method may be inherited, from a class or interface in the same jar."""
    names, pending = set(jar.namelist()), [member.owner]
    for name in pending:
        if f"{name}.class" not in names:
            continue
        if not member.method:
            return True
        with jar.open(f"{name}.class") as file:
            parsed = _parse(io.BytesIO(file.read(limits.MAX_FILE_BYTES)))
        if (member.method, member.descriptor) in parsed.methods:
            return True
        if member.method != "<init>":
            pending += [each for each in parsed.supertypes if each not in pending]
    return False


def _parse(data: io.BytesIO) -> _ClassFile:
    data.seek(8)
    texts, classes = _constants(data)
    _, _, superclass, count = _read(data, "4H")
    supertypes = [texts[classes[each]] for each in (superclass, *_read(data, f"{count}H")) if each]
    _fields, methods = _members(data), _members(data)
    return _ClassFile(supertypes, {(texts[name], texts[kind]) for name, kind in methods})


def _constants(data: io.BytesIO) -> tuple[dict[int, str], dict[int, int]]:
    """The texts by their numbers, and for each class the number of its name."""
    texts, classes = {}, {}
    number, (count,) = 1, _read(data, "H")
    while number < count:
        (tag,) = _read(data, "B")
        if tag == _TEXT:
            texts[number] = data.read(*_read(data, "H")).decode(errors="replace")
        elif tag == _CLASS:
            (classes[number],) = _read(data, "H")
        else:
            data.read(_SIZES[tag])
        number += 2 if tag in (_LONG, _DOUBLE) else 1
    return texts, classes


def _members(data: io.BytesIO) -> list[tuple[int, int]]:
    members = []
    for _ in range(*_read(data, "H")):
        _, name, descriptor, attributes = _read(data, "4H")
        members.append((name, descriptor))
        for _ in range(attributes):
            data.seek(_read(data, "HI")[1], io.SEEK_CUR)
    return members


def _read(data: io.BytesIO, form: str) -> tuple[int, ...]:
    return struct.unpack(f">{form}", data.read(struct.calcsize(f">{form}")))
