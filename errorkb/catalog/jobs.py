"""Scans in the background: a queue in the database, which any number of workers may share."""

import logging
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import Error, IntegrityError, close_old_connections, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from errorkb.catalog import uploads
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
# Windows has no such signal, so there a cancelled scan stops at its next report of progress.
_WAKE = getattr(signal, "SIGUSR2", None)


def enqueue(source: str, *, repo: str = "", release: str = "") -> ScanJob:
    """Queue a scan, unless one of that source is already waiting or running."""
    while True:
        try:
            with transaction.atomic():
                return ScanJob.objects.create(source=source, repo=repo, release=release)
        except IntegrityError:
            if job := open_jobs().filter(source=source).first():
                return job


def cancel(number: int) -> bool:
    """Stops a scan, or dismisses its failure. False if it has already finished well."""
    unfinished = ScanJob.objects.filter(pk=number).exclude(status=Status.DONE)
    for job in unfinished.exclude(status=Status.RUNNING):
        uploads.discard(job.source)
    return bool(unfinished.update(status=Status.CANCELLED, finished_at=timezone.now()))


def open_jobs() -> QuerySet[ScanJob]:
    return ScanJob.objects.filter(status__in=[Status.QUEUED, Status.RUNNING])


def starter_list() -> list[str]:
    listed = (settings.ERRORKB_FIXTURES / "starter.txt").read_text().splitlines()
    return [line for line in map(str.strip, listed) if line and not line.startswith("#")]


def enqueue_starter_list() -> list[ScanJob]:
    """Queue each starter source that was never scanned or cancelled, so a failure is retried."""
    sources = starter_list()
    earlier = ScanJob.objects.filter(source__in=sources)
    earlier.filter(status=Status.FAILED).delete()
    done = set(
        earlier.filter(status__in=[Status.DONE, Status.CANCELLED]).values_list("source", flat=True)
    )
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
            uploads.discard(job.source)
        elif unclaimed.update(
            status=Status.RUNNING, attempts=F("attempts") + 1, heartbeat_at=timezone.now()
        ):
            job.attempts += 1
            return job
    return None


class _Cancelled(BaseException):
    """Not an Exception, so that no handler inside the scan takes it for one file's failure."""


class _Run:
    """One attempt at a job. A thread beats for it, since a download reports no progress."""

    def __init__(self, job: ScanJob) -> None:
        self._job = job
        self._source = job.name
        self._is_cancelled = False
        self._row = ScanJob.objects.filter(pk=job.pk, attempts=job.attempts, status=Status.RUNNING)
        self._progress = ("waiting for its source", 0, 0)
        self._finished = threading.Event()

    def run(self) -> None:
        heart = threading.Thread(target=self._beat, daemon=True)
        heart.start()
        try:
            with self._interruptible():
                status, detail = self._scan()
        except _Cancelled:
            status, detail = Status.CANCELLED, ""
        except KeyboardInterrupt:
            # A deliberate stop is no fault of the job's, so it does not use up an attempt.
            self._row.update(status=Status.QUEUED, attempts=F("attempts") - 1, detail="")
            raise
        finally:
            self._finished.set()
            heart.join()
        self._row.update(status=status, detail=storable(detail), finished_at=timezone.now())
        uploads.discard(self._job.source)

    @contextmanager
    def _interruptible(self) -> Iterator[None]:
        """Only a signal can break a wait for a package index that does not answer."""
        if _WAKE and threading.current_thread() is threading.main_thread():
            signal.signal(_WAKE, lambda *_: self._stop_if_cancelled())
        try:
            yield
        finally:
            self._finished.set()

    def _stop_if_cancelled(self) -> None:
        if self._is_cancelled and not self._finished.is_set():
            self._finished.set()
            raise _Cancelled

    def _scan(self) -> tuple[Status, str]:
        # The web process only queues jobs, and has no use for the parsers that these load.
        from errorkb.catalog.ingest.scans import scan_source
        from errorkb.catalog.matching.indexing import build_index

        job = self._job
        source = str(uploads.path_of(job.source) or job.source)
        try:
            summary = scan_source(
                source, repo=job.repo or None, release=job.release or None, progress=self._report
            )
            self._report("indexing", 0, 0)
            build_index()
        except Error:
            # Left running, so it is claimed again once the database is back.
            raise
        except (InputError, OSError) as error:
            logger.error("Could not scan %s: %s", self._source, error)
            return Status.FAILED, str(error).replace(source, job.name)
        except Exception as error:
            logger.exception("Could not scan %s", self._source)
            return Status.FAILED, f"the scanner failed: {error!r}"
        logger.info("Indexed %s", summary)
        return Status.DONE, str(summary)

    def _report(self, doing: str, done: int, total: int) -> None:
        self._stop_if_cancelled()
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
                is_ours = self._row.update(
                    heartbeat_at=timezone.now(),
                    detail=storable(doing),
                    files_done=done,
                    files_total=total,
                )
                if not is_ours:
                    self._notice_cancelling()
            except Error:
                connection.close()
        connection.close()

    def _notice_cancelling(self) -> None:
        self._is_cancelled = ScanJob.objects.filter(
            pk=self._job.pk, status=Status.CANCELLED
        ).exists()
        if self._is_cancelled and _WAKE and callable(signal.getsignal(_WAKE)):
            signal.pthread_kill(threading.main_thread().ident or 0, _WAKE)
