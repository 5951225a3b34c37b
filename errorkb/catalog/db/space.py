"""Keeps SQLite from filling its disk, and gives back the room that it no longer needs.

PostgreSQL looks after both itself.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from django.db import OperationalError, connection

from errorkb.errors import InputError

# Enough for one batch of rows, or to delete one.
_RESERVE_BYTES = 12 << 20
_PAGES_FREED_AT_ONCE = 500
_INCREMENTAL = 2


def require_room() -> None:
    """Call between a long write's batches. A disk that is quite full could not even undo it."""
    if make_room() and _free_bytes() < _RESERVE_BYTES:
        raise InputError(f"the disk that holds {_database().parent} is full; nothing was changed")


def make_room() -> bool:
    """Empties the write-ahead log while the disk can still take its pages. Says if it had to."""
    if not _is_ours_to_tidy():
        return False
    log = _database().with_name(f"{_database().name}-wal")
    is_tight = _free_bytes() < _RESERVE_BYTES + (log.stat().st_size if log.exists() else 0)
    if is_tight:
        _empty_log()
    return is_tight


def is_scarce() -> bool:
    return _is_ours_to_tidy() and _free_bytes() < 4 * _RESERVE_BYTES


def shrink() -> None:
    """Returns deleted rows' pages to the file system. If that fails, later rows reuse them."""
    if not _is_ours_to_tidy():
        return
    with suppress(OperationalError), connection.wrap_database_errors:
        _empty_log()
        if _pragma("auto_vacuum") == _INCREMENTAL:
            for _ in range(0, _pragma("freelist_count"), _PAGES_FREED_AT_ONCE):
                # As a script, since Python's `execute` would stop after the first page.
                connection.connection.executescript(
                    f"PRAGMA incremental_vacuum({_PAGES_FREED_AT_ONCE})"
                )
                make_room()
        elif _free_bytes() > 2 * _database().stat().st_size + _RESERVE_BYTES:
            # The first release's databases must be rewritten once before they can shrink.
            connection.connection.executescript("PRAGMA auto_vacuum=INCREMENTAL; VACUUM")
        _empty_log()


def _is_ours_to_tidy() -> bool:
    return connection.vendor == "sqlite" and not connection.in_atomic_block


def _empty_log() -> None:
    _pragma("wal_checkpoint(TRUNCATE)")


def _pragma(name: str) -> int:
    with connection.cursor() as cursor:
        return int(cursor.execute(f"PRAGMA {name}").fetchone()[0])


def _database() -> Path:
    return Path(connection.settings_dict["NAME"])


def _free_bytes() -> int:
    return shutil.disk_usage(_database().parent).free
