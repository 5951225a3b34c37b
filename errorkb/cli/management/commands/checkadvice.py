import argparse
from pathlib import Path
from typing import Any

from django.conf import settings

from errorkb.catalog.advice.audit import audit
from errorkb.catalog.ingest.entries import read_entries
from errorkb.cli.base import CatalogCommand
from errorkb.errors import InputError
from errorkb.report.cards import visible


class Command(CatalogCommand):
    help = "Check advice files against scanned releases: their messages and flags must exist."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("folder", nargs="?", type=Path, help="default: the bundled advice")
        parser.add_argument(
            "--outdated", action="store_true", help="also list entries gone from the newest release"
        )

    def handle(self, *args: Any, folder: Path | None, outdated: bool, **options: Any) -> None:
        folder = folder or settings.ERRORKB_FIXTURES / "advice"
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder")
        found = audit(read_entries(folder))
        for line in found.problems + (found.outdated if outdated else []):
            self.stdout.write(visible(line))
        self.stdout.write(
            f"{found.checked:,} entries checked, {len(found.outdated):,} of them only for older "
            f"releases; {found.unchecked:,} have no scanned package"
        )
        if found.problems:
            raise InputError(f"problems in the advice: {len(found.problems):,}")
