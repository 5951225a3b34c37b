"""How often each record is found. Counts are buffered, so a diagnosis never waits to write."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterable

from django.db import Error, connection, transaction
from django.db.models import F

from errorkb.catalog.models import ErrorRecord

logger = logging.getLogger(__name__)

_FLUSH_SECONDS = 10

_lock = threading.Lock()
_buffer: Counter[str] = Counter()
_flusher: threading.Thread | None = None


def note(uids: Iterable[str]) -> None:
    with _lock:
        _buffer.update(uids)


def flush() -> None:
    with _lock:
        counts = _buffer.copy()
        _buffer.clear()
    if not counts:
        return
    try:
        with transaction.atomic():
            # In a fixed order, so that two processes cannot deadlock.
            for uid, count in sorted(counts.items()):
                ErrorRecord.objects.filter(uid=uid).update(hits=F("hits") + count)
    except Error as error:
        logger.warning("Hit counts will be saved later: %s", error)
        note(counts.elements())
        connection.close()


def keep_flushing(**_: object) -> None:
    """For a server, which calls it with each request, since a forked process has no threads."""
    global _flusher
    with _lock:
        if not (_flusher and _flusher.is_alive()):
            _flusher = threading.Thread(target=_flush_for_ever, name="hits", daemon=True)
            _flusher.start()


def _flush_for_ever() -> None:
    while True:
        time.sleep(_FLUSH_SECONDS)
        flush()
