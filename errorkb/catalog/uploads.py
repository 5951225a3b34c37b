"""Source archives that editors upload, kept in the data folder until a worker has scanned them."""

import re
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings

from errorkb.errors import InputError

_ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".whl")
_LONGEST_NAME = 100
# A job's source: upload:3f9a0c1d2e4b5a69/billing-1.4.tar.gz
_SOURCE = re.compile(r"upload:([0-9a-f]+/[\w.+-]+)")


def store(name: str, chunks: Iterable[bytes]) -> str:
    """Returns the source that a scan job names it by."""
    if not name.lower().endswith(_ARCHIVES):
        raise InputError(f"{name} is not an archive; upload one of {', '.join(_ARCHIVES)}")
    safe_name = re.sub(r"[^\w.+-]", "_", name, flags=re.ASCII)[-_LONGEST_NAME:]
    source = f"upload:{secrets.token_hex(8)}/{safe_name}"
    path = path_of(source)
    assert path
    try:
        path.parent.mkdir(parents=True)
        with path.open("wb") as file:
            file.writelines(chunks)
    except OSError as error:
        discard(source)
        raise InputError(f"the upload could not be stored: {error.strerror}") from error
    return source


def path_of(source: str) -> Path | None:
    """None for a source that is not an upload."""
    found = _SOURCE.fullmatch(source)
    return Path(settings.ERRORKB_HOME, "uploads", found[1]) if found else None


def discard(source: str) -> None:
    if path := path_of(source):
        shutil.rmtree(path.parent, ignore_errors=True)
