"""`--online` and `--env`, for every command that may look through releases."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from errorkb import environment
from errorkb.cli.scanning.progress import ProgressLine
from errorkb.history.options import LookupOptions


def add_online_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--online",
        action=argparse.BooleanOptionalAction,
        help="look through releases on your package index; only package names leave this machine "
        "(default: $ERRORKB_ONLINE)",
    )


def add_env_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--env",
        metavar="PATH",
        help="what was installed: a virtual environment, its Python, or a `pip freeze` file",
    )


def is_online(given: bool | None) -> bool:
    return environment.switch("ERRORKB_ONLINE") if given is None else given


def lookup_options(options: dict[str, Any]) -> LookupOptions:
    from errorkb.history.traces.environment import ProjectDependencies, versions_in_environment

    return LookupOptions(
        online=is_online(options["online"]),
        versions=versions_in_environment(options["env"]) if options["env"] else {},
        declared=ProjectDependencies(Path()),
    )


@contextmanager
def with_progress(lookup: LookupOptions) -> Iterator[LookupOptions]:
    """On a terminal only: a CI log should not list each release that was read."""
    if not (lookup.online and sys.stderr.isatty()):
        yield lookup
        return
    line = ProgressLine()
    try:
        yield replace(lookup, progress=line)
    finally:
        line.clear()
