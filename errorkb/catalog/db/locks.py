"""Locks that hold across every process on one database, and end with their holder."""

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from django.conf import settings
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from filelock import FileLock

from errorkb.errors import InputError

_RETRY_SECONDS = 0.2


@contextmanager
def exclusively(name: str) -> Iterator[Callable[[], object]]:
    """Yields a function that raises a database error if the lock has been lost."""
    if connection.vendor == "sqlite":
        with _file_lock(name):
            yield lambda: None
        return
    # A pooler such as PgBouncer passes a session, with its locks, from client to client. Only an
    # open transaction stays ours, so a second connection keeps one open for the lock.
    with closing(connection.copy()) as holder:
        while not _try_lock(holder, zlib.crc32(f"errorkb:{name}".encode())):
            time.sleep(_RETRY_SECONDS)
        yield lambda: holder.cursor().execute("SELECT 1")


def _file_lock(name: str) -> ExitStack:
    held = ExitStack()
    try:
        held.enter_context(FileLock(settings.ERRORKB_HOME / f"{name}.lock"))
    except OSError as error:
        raise InputError(
            f"cannot write to the data folder {settings.ERRORKB_HOME}: {error.strerror}"
        ) from error
    return held


def _try_lock(holder: BaseDatabaseWrapper, key: int) -> bool:
    """Does not wait, since waiting in a transaction would use up one of a pooler's sessions."""
    with holder.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [key])
        is_ours: bool = cursor.fetchone()[0]
        if not is_ours:
            cursor.execute("ROLLBACK")
    return is_ours
