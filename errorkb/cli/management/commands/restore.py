import argparse
from pathlib import Path
from typing import Any

from errorkb.backups.restoring import restore
from errorkb.catalog.matching.indexing import build_index
from errorkb.cli import base


class Command(base.Command):
    help = "Load a backup, into SQLite or PostgreSQL. If it fails, the site stays as it was."
    examples = ("ERRORKB_DATABASE_URL=postgresql://db/errorkb errorkb restore site.jsonl.gz",)

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="discard what the site holds")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        rows = restore(file, replace=replace)
        build_index()
        self.stdout.write(f"Restored {rows:,} rows from {file}")
