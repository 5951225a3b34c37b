import argparse
from pathlib import Path
from typing import Any

from errorkb.catalog.exchange.exporting import export
from errorkb.catalog.releases import find_project
from errorkb.cli.base import CatalogCommand
from errorkb.text import storable


class Command(CatalogCommand):
    help = "Write the catalog as a dataset folder, which `import` reads back."
    examples = (
        "errorkb export ./dataset",
        "errorkb export ./public --project vllm --project torch",
    )

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="made if it is absent")
        parser.add_argument(
            "--project",
            "--repo",
            action="append",
            dest="names",
            metavar="NAME",
            help="only this project, by OWNER/NAME or a package's name; may be repeated",
        )

    def handle(self, *args: Any, folder: Path, names: list[str] | None, **options: Any) -> None:
        repos = None if names is None else {find_project(storable(name)).repo for name in names}
        self.stdout.write(f"Wrote {export(folder, repos)} to {folder}")
