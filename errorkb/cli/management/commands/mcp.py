import argparse
from typing import Any

from errorkb.cli import base
from errorkb.cli.diagnosing.lookup_options import add_online_option, is_online


class Command(base.Command):
    help = "Serve coding agents over MCP, on standard input and output."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--mask",
            action=argparse.BooleanOptionalAction,
            default=True,
            help="hide a log's secrets in diagnoses",
        )
        add_online_option(parser)

    def handle(self, *args: Any, mask: bool, online: bool | None, **options: Any) -> None:
        from errorkb.mcp.server import build_server

        build_server(mask=mask, online=is_online(online)).run()
