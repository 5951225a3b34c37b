"""Makes SQLite really erase a deleted share, which it would otherwise leave in its files."""

from typing import Any

from django.db import connection, transaction

# How long to wait for readers, who may still need the old pages.
_PATIENCE_MS = 2000


def overwrite_freed_pages(**signal: Any) -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA secure_delete=ON")


def empty_the_log_on_commit(**signal: Any) -> None:
    if connection.vendor == "sqlite":
        transaction.on_commit(_empty_the_log, robust=True)


def _empty_the_log() -> None:
    """The write-ahead log holds every earlier version of a page until it is truncated."""
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={_PATIENCE_MS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
