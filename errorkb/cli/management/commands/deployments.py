import argparse
from typing import Any

from errorkb.catalog import deployments
from errorkb.cli.base import CatalogCommand
from errorkb.errors import InputError
from errorkb.report.cards import visible
from errorkb.text import counted


class Command(CatalogCommand):
    help = "List the services, or one's pinned releases.\n`scan --deployment NAME` makes one."
    examples = ("errorkb deployments billing", "errorkb deployments billing --remove")

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", metavar="NAME", help="list this one's pins")
        parser.add_argument("--remove", action="store_true", help="forget it; its releases stay")

    def handle(self, *args: Any, name: str | None, remove: bool, **options: Any) -> None:
        if remove and not name:
            raise InputError("name the deployment to remove")
        if remove and name:
            deployments.remove(name)
            self.stdout.write(f"Removed the deployment {name}")
        elif name:
            for package, version in sorted(deployments.pins_of(name).items()):
                self.stdout.write(visible(f"{package} {version}".strip()))
        else:
            for each in (deployments.DEFAULT, *deployments.names()):
                self.stdout.write(f"{each}: {counted(len(deployments.pins_of(each)), 'pin')}")
