import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from errorkb.catalog.db.bulk import checkpointing
from errorkb.catalog.ingest.scans import Progress, ScannedPackage, read_package, read_source, save
from errorkb.catalog.known_projects import project_table
from errorkb.catalog.matching.indexing import build_index
from errorkb.cli.base import CatalogCommand
from errorkb.cli.diagnosing.asking import opened
from errorkb.cli.failures import complain
from errorkb.cli.scanning.progress import ProgressLine
from errorkb.cli.scanning.read_ahead import ReadAhead
from errorkb.errors import InputError
from errorkb.logs import read_lines
from errorkb.report.cards import visible
from errorkb.scanner.sources import SourceError, parse_source, read_environment
from errorkb.text import counted

_MOST_SKIPPED = 10


class Command(CatalogCommand):
    help = "Read a library's source, or your own, into the catalog."
    examples = (
        "errorkb scan pypi:vllm==0.28.0 npm:axios",
        "errorkb scan ./billing --repo acme/billing",
        "errorkb scan git:https://code.example/acme/shop.git@v1.4",
        "errorkb scan --env /srv/app/.venv",
    )

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "sources",
            nargs="*",
            metavar="SOURCE",
            help="a folder, an archive, pypi:NAME[==V], npm:NAME[@V] or git:URL[@REF]",
        )
        parser.add_argument("--from", dest="listing", metavar="FILE", help="sources, one a line")
        parser.add_argument(
            "--env",
            nargs="?",
            const=sys.executable,
            metavar="PYTHON",
            help="an environment's packages and standard library, pinned as deployed",
        )
        parser.add_argument("--repo", metavar="OWNER/NAME", help="the project to file it under")
        parser.add_argument("--release", metavar="V", help="its version")

    def handle(self, *args: Any, sources: list[str], listing: str | None, **options: Any) -> None:
        sources = [*sources, *(_listed(listing) if listing else [])]
        if not sources and not options["env"]:
            raise InputError("give a source to scan, --from FILE or --env; see `errorkb scan -h`")
        if not sources and (options["repo"] or options["release"]):
            raise InputError("--repo and --release describe a source, and do not apply to --env")
        for source in sources:
            parse_source(source)
        progress = ProgressLine()
        try:
            with ReadAhead(progress) as ahead:
                reads = ahead.of(_reads(sources, options, ahead.progress))
                outcomes = [self._run(read, progress) for read in reads]
            if any(outcomes):
                progress("indexing")
                with checkpointing():
                    build_index()
        finally:
            progress.clear()
        if len(outcomes) > 1 and not all(outcomes):
            raise InputError(f"{outcomes.count(False)} of {len(outcomes)} sources were not scanned")
        if not all(outcomes):
            sys.exit(2)

    def _run(self, read: Callable[[], ScannedPackage], progress: ProgressLine) -> bool:
        """One source's failure does not keep the others from being scanned."""
        try:
            summary = save(read(), progress)
        except InputError as error:
            progress.clear()
            complain(error)
            return False
        progress.clear()
        # In one write, since the next source's progress comes from another thread.
        print(f"{visible(str(summary))}\n", end="", file=self.output, flush=True)
        for file in summary.skipped[:_MOST_SKIPPED]:
            print(visible(f"  skipped {file.path}: {file.reason}"), file=sys.stderr)
        if (more := len(summary.skipped) - _MOST_SKIPPED) > 0:
            print(f"  and {counted(more, 'more file')}", file=sys.stderr)
        return True


def _reads(
    sources: list[str], options: dict[str, Any], progress: Progress
) -> Iterator[Callable[[], ScannedPackage]]:
    named = {"repo": options["repo"], "release": options["release"]}
    for source in sources:
        yield partial(read_source, source, progress=progress, **named)
    if options["env"]:
        for package in read_environment(options["env"], projects=project_table()):
            yield partial(read_package, package, progress)


def _listed(name: str) -> Iterator[str]:
    with opened([name]) as (listing,):
        for number, line in enumerate(read_lines(listing), 1):
            if source := f" {line}".partition(" #")[0].strip():
                try:
                    parse_source(source)
                except SourceError as error:
                    raise InputError(f"{name}, line {number}: {error}") from error
                yield source
