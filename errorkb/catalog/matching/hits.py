"""How often each record is found. Counts are buffered, so a diagnosis never waits to write."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from django.db import Error, connection, transaction

from errorkb.catalog.db import bulk
from errorkb.catalog.models import ErrorRecord, FindingCount

logger = logging.getLogger(__name__)

UNKNOWN, OTHER = "unknown", "other"
# Further records are counted as OTHER, since each series costs Prometheus memory.
MOST_SERIES = 5000
_FLUSH_SECONDS = 1
_RETRY_SECONDS = 30


class Series(NamedTuple):
    record: str
    project: str
    deployment: str
    severity: str


_lock = threading.Lock()
# The logs in which each record was found, and the occurrences of each series.
_logs: Counter[str] = Counter()
_occurrences: Counter[Series] = Counter()
_has_news = threading.Event()
_flusher: threading.Thread | None = None


def note(found: Iterable[tuple[Series, int]]) -> None:
    """Takes one diagnosis's findings, each with its count."""
    with _lock:
        for series, count in found:
            _logs[series.record] += 1
            _occurrences[series] += count
    _has_news.set()


def flush() -> bool:
    """Returns whether all is saved. What is not stays for the next call."""
    with _lock:
        logs, occurrences = _logs.copy(), _occurrences.copy()
        _logs.clear()
        _occurrences.clear()
    try:
        if occurrences:
            _save(logs, occurrences)
    except Error as error:
        logger.warning("Hit counts will be saved later: %s", error)
        with _lock:
            _logs.update(logs)
            _occurrences.update(occurrences)
        connection.close()
        return False
    return True


def keep_flushing(**_: object) -> None:
    """For a server, which calls it with each request, since a forked process has no threads."""
    global _flusher
    with _lock:
        if not (_flusher and _flusher.is_alive()):
            _flusher = threading.Thread(target=_flush_for_ever, name="hits", daemon=True)
            _flusher.start()


def _flush_for_ever() -> None:
    while _has_news.wait():
        _has_news.clear()
        if not flush():
            _has_news.set()
            time.sleep(_RETRY_SECONDS)
        time.sleep(_FLUSH_SECONDS)


@transaction.atomic
def _save(logs: Counter[str], occurrences: Counter[Series]) -> None:
    """In plain SQL, since a busy server has hundreds of rows to change each second."""
    same_series = " AND ".join(f"{label} = %s" for label in Series._fields)
    # Rows are changed in a fixed order, so that two processes cannot deadlock.
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {ErrorRecord._meta.db_table} SET hits = hits + %s WHERE uid = %s",
            [(count, uid) for uid, count in sorted(logs.items())],
        )
        cursor.executemany(
            f"UPDATE {FindingCount._meta.db_table} SET count = count + %s WHERE {same_series}",
            [(count, *series) for series, count in sorted(_with_rows(occurrences).items())],
        )


def _with_rows(occurrences: Counter[Series]) -> Counter[Series]:
    """Adds a row for each new series, or else moves its count to OTHER."""
    related = FindingCount.objects.filter(record__in=bulk.listed(s.record for s in occurrences))
    known = set(related.values_list(*Series._fields))
    new = sorted(series for series in occurrences if series not in known)
    if not new:
        return occurrences
    room, counts = max(0, MOST_SERIES - FindingCount.objects.count()), occurrences.copy()
    for series in new[room:]:
        if series.record != UNKNOWN:
            counts[series._replace(record=OTHER, project="")] += counts.pop(series)
    rows = [FindingCount(**series._asdict()) for series in sorted(counts) if series not in known]
    FindingCount.objects.bulk_create(rows, ignore_conflicts=True)
    return counts
