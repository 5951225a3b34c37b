import argparse
from typing import Any

from errorkb.catalog.models import CatalogState
from errorkb.catalog.serializers.public import record_json
from errorkb.cli.base import CatalogCommand
from errorkb.cli.lookup import add_record_arguments, find_record
from errorkb.report.markdown import as_markdown
from errorkb.report.records import describe_record


class Command(CatalogCommand):
    help = "Print a record: its meaning, fixes, check and source."
    examples = ("errorkb show 8b1a41be6c564a9e",)

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_record_arguments(parser)
        parser.add_argument("--format", choices=["text", "markdown", "json"], default="text")
        parser.add_argument(
            "--json", action="store_const", dest="format", const="json", help="the API's reply"
        )

    def handle(self, *args: Any, record: str, site: str | None, **options: Any) -> None:
        view = find_record(record, site)
        match options["format"]:
            case "json":
                version = CatalogState.current().dataset_version
                self.write_json({"record": record_json(view), "datasetVersion": version})
            case "markdown":
                self.stdout.write(as_markdown(describe_record(view)))
            case _:
                self.terminal().write_document(describe_record(view))
