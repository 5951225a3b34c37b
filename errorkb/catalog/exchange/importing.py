"""Importing files and dataset folders. All of an import becomes visible, or none of it."""

from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from errorkb.catalog.exchange.intake import ImportSummary, Intake
from errorkb.catalog.exchange.local_choices import LocalChoices
from errorkb.catalog.exchange.readers.archive import ArchiveReader
from errorkb.catalog.exchange.readers.fields import Fields
from errorkb.catalog.exchange.readers.paths import ArchiveEnd, Item, PreparedRecord, ProjectFacts
from errorkb.catalog.exchange.readers.second_process import read_apart
from errorkb.catalog.ingest.staging import Stage, staging
from errorkb.catalog.models import Release

_PROGRESS_EVERY = 1000


def import_paths(
    paths: Iterable[Path], progress: Callable[[int], None] | None = None, *, overwrite: bool = False
) -> ImportSummary:
    """`progress` is given the number of records read so far.

    Pins and team advice that were set here are kept, and named in the notes, unless `overwrite`.
    """
    with staging() as stage, closing(read_apart(list(paths))) as items:
        importer = _Importer(stage, progress, overwrite)
        for item in items:
            importer.take(item)
        importer.intake.flush()
    return importer.intake.summary


class _Importer:
    def __init__(
        self, stage: Stage, progress: Callable[[int], None] | None, overwrite: bool
    ) -> None:
        self.intake = Intake(stage)
        self._progress = progress
        self._local = LocalChoices(self.intake.summary.notes, overwrite=overwrite)
        self._read = 0
        self._archive: ArchiveReader | None = None

    def take(self, item: Item) -> None:
        match item:
            case PreparedRecord():
                self._record(item)
                self._count()
            case ProjectFacts(repo, facts):
                self.intake.describe(repo, **facts)
            case Fields() if self._archive:
                self._archive.read(item)
                self._count()
            case Fields():
                self._archive = ArchiveReader(self.intake, item, self._local)
            case ArchiveEnd(path) if self._archive:
                self._archive.finish(path)
                self._archive = None

    def _count(self) -> None:
        self._read += 1
        if self._progress and self._read % _PROGRESS_EVERY == 0:
            self._progress(self._read)

    def _record(self, record: PreparedRecord) -> None:
        release = self.intake.release(
            record.repo,
            Release.Kind.IMPORTED,
            package="",
            version=record.sha[:10],
            commit=record.sha,
            analyzed_at=record.analyzed_at,
        )
        self.intake.add(release, record.draft, record.advice_row)
        if record.note:
            self.intake.summary.notes.append(record.note)
