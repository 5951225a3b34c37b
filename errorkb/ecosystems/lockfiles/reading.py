"""Reading a project's files, whatever their encoding and line ends."""

import codecs
import json
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from errorkb.ecosystems.errors import SourceError
from errorkb.ecosystems.fetching import limits


def read_text(path: Path) -> str:
    """Empty if there is no such file. PowerShell's `pip freeze >` writes UTF-16."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            data = file.read(limits.MAX_LOCKFILE_BYTES + 1)
    except OSError as error:
        raise SourceError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limits.MAX_LOCKFILE_BYTES:
        raise SourceError(f"{path} is larger than {limits.megabytes(limits.MAX_LOCKFILE_BYTES)}")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path) -> Any:
    return json.loads(read_text(path) or "{}")


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(read_text(path))


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Names the file if its syntax, or the shape of what it holds, is not as its tool writes it."""
    try:
        yield
    except (ValueError, SyntaxError, RecursionError) as error:
        raise SourceError(f"cannot read {path}: {error}") from error
    except (LookupError, TypeError, AttributeError) as error:
        raise SourceError(f"cannot read {path}: it is damaged, or in an unknown format") from error
