"""What lookups have learnt, kept on disk. It is a cache: deleting it loses nothing but time."""

import hashlib
import time
import uuid
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

DAY = 24 * 3600
MAX_STORED_BYTES = 500 << 20


@dataclass(frozen=True, slots=True)
class LookupStore:
    folder: Path

    def get(self, key: str, *, max_age: float | None = None) -> bytes | None:
        """None for a value that is absent, older than `max_age` seconds, or damaged."""
        path = self._path(key)
        try:
            if max_age is not None and time.time() - path.stat().st_mtime > max_age:
                return None
            stored = path.read_bytes()
        except OSError:
            return None
        return stored[4:] if stored[:4] == _checksum(stored[4:]) else None

    def put(self, key: str, value: bytes) -> None:
        """A full or read-only disk only costs the next lookup its head start."""
        path = self._path(key)
        draft = path.with_name(f"{uuid.uuid4().hex}.new")
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_checksum(value) + value)
            draft.replace(path)

    def trim(self, max_bytes: int = MAX_STORED_BYTES) -> None:
        """Remove the oldest values beyond the limit. Does its work at most once an hour."""
        if self.get("trimmed", max_age=3600) is not None:
            return
        with suppress(OSError):
            files = [(path.stat(), path) for path in self.folder.glob("*/*")]
            for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
                max_bytes -= status.st_size
                if max_bytes < 0:
                    path.unlink()
        self.put("trimmed", b"")

    def _path(self, key: str) -> Path:
        name = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]
        return self.folder / name[:1] / name


def _checksum(value: bytes) -> bytes:
    return zlib.crc32(value).to_bytes(4)
