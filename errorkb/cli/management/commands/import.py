import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from errorkb.catalog.exchange.importing import import_paths
from errorkb.catalog.exchange.intake import ImportSummary
from errorkb.catalog.matching.indexing import build_index
from errorkb.cli.base import CatalogCommand
from errorkb.cli.scanning.progress import ProgressLine
from errorkb.errors import InputError
from errorkb.report.cards import visible


class Command(CatalogCommand):
    help = "Add schema 2 records from files or a dataset folder.\nAll of them are added, or none."
    examples = ("errorkb import record.json more.jsonl.gz", "errorkb import ./dataset")

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "files",
            nargs="+",
            metavar="FILE",
            help="JSON, JSON Lines, a dataset folder, or - for standard input",
        )

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        progress = ProgressLine()
        try:
            summary = _imported(files, progress)
            progress("indexing")
            build_index()
        finally:
            progress.clear()
        self.stdout.write(str(summary))
        for note in summary.notes:
            print(visible(note), file=sys.stderr)


def _imported(files: list[str], progress: ProgressLine) -> ImportSummary:
    with TemporaryDirectory() as scratch:
        spool = Path(scratch, "standard-input")

        def as_given(text: str) -> str:
            return text.replace(str(spool), "standard input")

        paths = [_spooled(spool) if name == "-" else Path(name) for name in files]
        try:
            summary = import_paths(paths, lambda count: progress("records read:", count))
        except InputError as error:
            raise InputError(as_given(str(error))) from error
        summary.notes = list(map(as_given, summary.notes))
        return summary


def _spooled(path: Path) -> Path:
    with path.open("ab") as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
    return path
