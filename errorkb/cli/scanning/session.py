"""One run of `errorkb scan`: each source saved in turn, and what is printed about it."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TextIO

from errorkb.catalog import deployments
from errorkb.catalog.ingest.project_scans import ProjectScan
from errorkb.catalog.ingest.scans import Progress, ScannedPackage, ScanSummary, save
from errorkb.cli.failures import complain
from errorkb.cli.scanning.progress import ProgressLine
from errorkb.cli.scanning.read_ahead import Read, ReadAhead
from errorkb.ecosystems.errors import NoSourceError
from errorkb.errors import InputError
from errorkb.report.cards import visible
from errorkb.text import counted

_MOST_LISTED = 10


class ScanSession:
    def __init__(self, output: TextIO, progress: ProgressLine) -> None:
        self._output, self._progress = output, progress
        self.saved: list[ScanSummary] = []
        self.failures = 0

    def scan(
        self, reads: Callable[[Progress], Iterator[Read]], *, may_be_empty: bool = False
    ) -> dict[str, str]:
        """Gives the version of each package that was scanned. A failure stops no other source."""
        start = len(self.saved)
        with ReadAhead(self._progress) as ahead:
            for read in ahead.of(reads(ahead.progress)):
                self._save(read, may_be_empty=may_be_empty)
        return {each.release.package: each.release.version for each in self.saved[start:]}

    def scan_dependencies(self, folder: Path) -> dict[str, str]:
        """Gives the project's pins."""
        self._progress("reading lockfiles")
        project = ProjectScan(folder)
        for failure in project.listed.failures:
            self._fail(failure)
        self.note(project.listed.notes, "more note")
        saved, failures = len(self.saved), self.failures
        self.scan(project.reads, may_be_empty=True)
        counts = {
            "scanned": len(self.saved) - saved,
            "already in the catalog": len(project.already_scanned),
            "without source": len(project.without_source),
            "failed": self.failures - failures,
        }
        details = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        self.say(f"Dependencies: {details or 'none found'}")
        return project.pins()

    def report_moves(self, name: str, moves: Iterable[deployments.MovedPin]) -> None:
        if lines := [f"  {move}" for move in moves]:
            self.note([f"Moved {counted(len(lines), 'pin')} of the deployment {name}:"], "")
            self.note(lines, "more pin")
            self.note(["If this is another service, give it a name with --deployment NAME."], "")

    def say(self, text: str) -> None:
        self._progress.clear()
        # In one write, since the next source's progress comes from another thread.
        print(f"{visible(text)}\n", end="", file=self._output, flush=True)

    def note(self, lines: list[str], rest: str) -> None:
        """On standard error: the first few lines, and then how many of `rest` there are."""
        self._progress.clear()
        for line in lines[:_MOST_LISTED]:
            print(visible(line), file=sys.stderr)
        if (more := len(lines) - _MOST_LISTED) > 0:
            print(f"  and {counted(more, rest)}", file=sys.stderr)

    def _save(self, read: Callable[[], ScannedPackage], *, may_be_empty: bool) -> None:
        try:
            summary = save(read(), self._progress)
        except InputError as error:
            if may_be_empty and isinstance(error, NoSourceError):
                self.say(str(error).partition(" in a supported")[0])
            else:
                self._fail(error)
            return
        self.saved.append(summary)
        self.say(str(summary))
        self.note(
            [f"  skipped {file.path}: {file.reason}" for file in summary.skipped], "more file"
        )

    def _fail(self, error: InputError) -> None:
        self._progress.clear()
        complain(error)
        self.failures += 1
