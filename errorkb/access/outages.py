"""Failures of the machine rather than of errorkb. Logging imports this before Django is ready."""

import errno
import logging

from django.core.exceptions import SuspiciousOperation
from django.db import InterfaceError, OperationalError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_FULL_IN_WORDS = ("disk is full", "No space left")
_DISK_FULL = "the server's disk is full, so this request changed nothing; try again later"
_READ_ONLY = "the server cannot write to its data folder, so this request changed nothing"
_DATABASE_DOWN = "the database is not available; try again shortly"


def outage_of(error: BaseException | None) -> str | None:
    """Words for a visitor. The error's own may name hosts and paths, so they go to the log."""
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return _DISK_FULL
    if isinstance(error, OperationalError) and "readonly database" in str(error):
        return _READ_ONLY
    if isinstance(error, OperationalError | InterfaceError):
        return _DISK_FULL if any(sign in str(error) for sign in _FULL_IN_WORDS) else _DATABASE_DOWN
    return None


class WithoutNeedlessTracebacks(logging.Filter):
    """An outage or a refused request is one line in the log, since no code is at fault."""

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if outage_of(error):
            record.msg, record.args = "%s: %s", (record.getMessage(), " ".join(str(error).split()))
            record.exc_info = None
        elif isinstance(error, SuspiciousOperation):
            record.exc_info = None
        return True
