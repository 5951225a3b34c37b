"""Downloads kept on disk, so that a pinned release is fetched once."""

import hashlib
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from errorkb.ecosystems.errors import SourceError

_ABANDONED_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class Downloads:
    """One package's archives, each at VERSION/SHA-256/FILE, so that a damaged one is noticed."""

    folder: Path

    def find(self, version: str) -> Path | None:
        archives = (self.folder / quote(version, safe="")).glob("*/*") if version else ()
        return next((path for path in archives if file_digest(path) == path.parent.name), None)

    def keep(self, version: str, download: Path) -> Path:
        folder = self.folder / quote(version, safe="") / file_digest(download)
        folder.mkdir(parents=True, exist_ok=True)
        return download.replace(folder / download.name)


@contextmanager
def scratch_folder(cache: Path) -> Iterator[Path]:
    """It lies in the cache, so that a finished download can be moved into place in one step."""
    try:
        (cache / "scratch").mkdir(parents=True, exist_ok=True)
        _sweep(cache / "scratch")
        scratch = TemporaryDirectory(dir=cache / "scratch", ignore_cleanup_errors=True)
    except OSError as error:
        raise SourceError(f"cannot write to {cache}: {error.strerror}") from error
    with scratch as name:
        yield Path(name).resolve()


def _sweep(scratch: Path) -> None:
    """Remove what killed scans left behind."""
    for folder in scratch.iterdir():
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def file_digest(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def address_key(url: str) -> str:
    """Two indexes may hold different files under one name and version."""
    return hashlib.sha256(url.encode(errors="replace")).hexdigest()[:12]
