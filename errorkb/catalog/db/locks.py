"""Locks that hold across every process on one database, and end with their holder."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock


@contextmanager
def exclusively(name: str) -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.ERRORKB_HOME / f"{name}.lock"):
            yield
        return
    key = zlib.crc32(f"errorkb:{name}".encode())
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [key])
    try:
        yield
    finally:
        # A lost connection has released it already, and its own error is the one to report.
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
