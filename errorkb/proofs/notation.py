"""A proof's text: one program, with the lines that its fix removes and adds marked."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from errorkb.errors import InputError

# -- shop/models.py --
_FILE_HEADER = re.compile(r"-- (\S+) --")


class ProofError(InputError):
    pass


@dataclass(frozen=True, slots=True)
class ProofProgram:
    files: dict[str, str]
    commands: tuple[str, ...]


def failing_version(text: str) -> str:
    return _version(text, kept="-", dropped="+")


def fixed_version(text: str) -> str:
    return _version(text, kept="+", dropped="-")


def _version(text: str, kept: str, dropped: str) -> str:
    lines = []
    for line in text.splitlines():
        mark = line[:2].rstrip()
        if mark != dropped:
            lines.append(line[2:] if mark == kept else line)
    return "\n".join(lines)


def program_of(version: str, main_file: str) -> ProofProgram:
    """Lines before the first file header belong to `main_file`."""
    files: defaultdict[str, str] = defaultdict(str)
    commands = []
    name = main_file
    for line in version.splitlines():
        if line.startswith("$ "):
            commands.append(line[2:])
        elif header := _FILE_HEADER.fullmatch(line):
            name = _inside_folder(header[1])
            files[name] = ""
        else:
            files[name] += line + "\n"
    return ProofProgram(dict(files), tuple(commands))


def _inside_folder(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise ProofError(f"the file {name} is outside the proof's folder")
    return name
