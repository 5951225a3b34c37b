import argparse
import re
from typing import Any

from errorkb.catalog.matching.indexing import build_index
from errorkb.catalog.releases import remove
from errorkb.cli.base import CatalogCommand
from errorkb.ecosystems import ECOSYSTEMS, canonical
from errorkb.errors import InputError
from errorkb.report.cards import visible
from errorkb.scanner.sources import parse_source
from errorkb.text import storable


class Command(CatalogCommand):
    help = (
        "Drop a release, or all of a project's releases.\n"
        "Written advice stays, and applies again when its message is scanned again."
    )
    examples = ("errorkb remove vllm --release 0.4.2", "errorkb remove acme/billing")

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "name", metavar="NAME", help="OWNER/NAME, a package's name, or pypi:NAME==V as scanned"
        )
        parser.add_argument("--release", metavar="V", help="only this version")

    def handle(self, *args: Any, name: str, release: str | None, **options: Any) -> None:
        name, version = _named(storable(name))
        if version and release not in (None, version):
            raise InputError(f"{version} or {release}? Give one version")
        # An empty --release, perhaps from an unset variable, must not mean every release.
        removal = remove(name, version or (release and storable(release)))
        build_index()
        for each in removal.releases:
            self.stdout.write(visible(f"Removed {each} from {removal.project}"))
        if removal.kept:
            self.stdout.write(removal.kept_note)


def _named(text: str) -> tuple[str, str]:
    if ":" in text and text.partition(":")[0] in ECOSYSTEMS:
        source = parse_source(text)
        return canonical(source.kind, source.name), source.version
    name, *version = re.split("==|(?<=.)@", text, maxsplit=1)
    if version == [""]:
        raise InputError(f"{text!r} has no version after its name")
    return name, "".join(version)
