"""Scans in the background: a queue in the database, which any number of workers may share."""

import logging
import threading
import time
from datetime import timedelta

from django.conf import settings
from django.db import Error, IntegrityError, close_old_connections, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from errorkb.catalog.models import ScanJob
from errorkb.errors import InputError
from errorkb.text import storable

logger = logging.getLogger(__name__)

Status = ScanJob.Status

MOST_ATTEMPTS = 3
# A running job whose heartbeat is older than this has lost its worker.
STALE_AFTER = timedelta(seconds=30)

_BEAT_SECONDS = 1.0
_BEATS_A_LOG_LINE = 5
_POLL_SECONDS = 1.0


def enqueue(source: str) -> ScanJob:
    """Queue a scan, unless one of that source is already waiting or running."""
    while True:
        try:
            with transaction.atomic():
                return ScanJob.objects.create(source=source)
        except IntegrityError:
            if job := open_jobs().filter(source=source).first():
                return job


def open_jobs() -> QuerySet[ScanJob]:
    return ScanJob.objects.filter(status__in=[Status.QUEUED, Status.RUNNING])


def enqueue_starter_list() -> list[ScanJob]:
    """Queue each starter source that has never been scanned through, so a failure is retried."""
    listed = (settings.ERRORKB_FIXTURES / "starter.txt").read_text().splitlines()
    sources = [line for line in map(str.strip, listed) if line and not line.startswith("#")]
    earlier = ScanJob.objects.filter(source__in=sources)
    earlier.filter(status=Status.FAILED).delete()
    done = set(earlier.filter(status=Status.DONE).values_list("source", flat=True))
    return [enqueue(source) for source in sources if source not in done]


def work() -> None:
    """Run jobs until interrupted, outliving a database that is locked or restarts."""
    while True:
        try:
            close_old_connections()
            if run_next():
                continue
        except Error as error:
            logger.warning("The database is not answering, so scans wait: %s", error)
        time.sleep(_POLL_SECONDS)


def run_next() -> bool:
    """Run one job, if there is one to claim."""
    job = claim()
    if job:
        _Run(job).run()
    return job is not None


def claim() -> ScanJob | None:
    abandoned = Q(status=Status.RUNNING, heartbeat_at__lt=timezone.now() - STALE_AFTER)
    claimable = ScanJob.objects.filter(Q(status=Status.QUEUED) | abandoned)
    for job in claimable:
        # Conditional on what was read, so that of several workers exactly one changes the row.
        unclaimed = claimable.filter(pk=job.pk, attempts=job.attempts)
        if job.attempts >= MOST_ATTEMPTS:
            gave_up = f"its worker stopped {job.attempts} times before it could finish"
            unclaimed.update(status=Status.FAILED, detail=gave_up, finished_at=timezone.now())
        elif unclaimed.update(
            status=Status.RUNNING, attempts=F("attempts") + 1, heartbeat_at=timezone.now()
        ):
            job.attempts += 1
            return job
    return None


class _Run:
    """One attempt at a job. A thread beats for it, since a download reports no progress."""

    def __init__(self, job: ScanJob) -> None:
        self._source = job.source
        self._row = ScanJob.objects.filter(pk=job.pk, attempts=job.attempts, status=Status.RUNNING)
        self._progress = ("starting", 0, 0)
        self._finished = threading.Event()

    def run(self) -> None:
        heart = threading.Thread(target=self._beat, daemon=True)
        heart.start()
        try:
            status, detail = self._scan()
        except KeyboardInterrupt:
            # A deliberate stop is no fault of the job's, so it does not use up an attempt.
            self._row.update(status=Status.QUEUED, attempts=F("attempts") - 1, detail="")
            raise
        finally:
            self._finished.set()
            heart.join()
        self._row.update(status=status, detail=storable(detail), finished_at=timezone.now())

    def _scan(self) -> tuple[Status, str]:
        # The web process only queues jobs, and has no use for the parsers that these load.
        from errorkb.catalog.ingest.scans import scan_source
        from errorkb.catalog.matching.indexing import build_index

        try:
            summary = scan_source(self._source, progress=self._report)
            self._report("indexing", 0, 0)
            build_index()
        except Error:
            # Left running, so it is claimed again once the database is back.
            raise
        except (InputError, OSError) as error:
            logger.error("Could not scan %s: %s", self._source, error)
            return Status.FAILED, str(error)
        except Exception as error:
            logger.exception("Could not scan %s", self._source)
            return Status.FAILED, f"the scanner failed: {error!r}"
        logger.info("Indexed %s", summary)
        return Status.DONE, str(summary)

    def _report(self, doing: str, done: int, total: int) -> None:
        if doing != self._progress[0]:
            logger.info("%s: %s", self._source, doing)
        self._progress = (doing, done, total)

    def _beat(self) -> None:
        beats = 0
        while not self._finished.wait(_BEAT_SECONDS):
            doing, done, total = self._progress
            beats += 1
            if total and beats % _BEATS_A_LOG_LINE == 0:
                logger.info("%s: %s of %s files", self._source, f"{done:,}", f"{total:,}")
            try:
                self._row.update(
                    heartbeat_at=timezone.now(),
                    detail=storable(doing),
                    files_done=done,
                    files_total=total,
                )
            except Error:
                connection.close()
        connection.close()
