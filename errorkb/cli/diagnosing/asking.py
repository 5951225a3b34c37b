"""From logs to a printed diagnosis: the part that `match` and `run` share."""

import argparse
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO

from errorkb.cli.base import whole_number
from errorkb.cli.diagnosing.baseline import Baseline
from errorkb.cli.diagnosing.lookup_options import (
    add_env_option,
    add_online_option,
    lookup_options,
    with_progress,
)
from errorkb.cli.diagnosing.novelty import Familiar
from errorkb.cli.startup import open_catalog
from errorkb.errors import InputError
from errorkb.history.options import OFFLINE, LookupOptions
from errorkb.logs import LogInput
from errorkb.logs.decoding import rereadable
from errorkb.reply import MOST_VARIANTS, Reply
from errorkb.report.ci_commands import json_without_commands, without_commands
from errorkb.report.findings import describe_reply
from errorkb.report.github import as_annotations, with_relative_frames
from errorkb.report.markdown import as_markdown
from errorkb.report.terminal import Terminal


def add_options(parser: argparse.ArgumentParser) -> None:
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--format",
        choices=["text", "markdown", "github", "json"],
        default="text",
        help="github writes annotations and the job's summary (default: text)",
    )
    output.add_argument(
        "--json", action="store_const", dest="format", const="json", help="the /api/match reply"
    )
    parser.add_argument(
        "--full", action="store_true", help="every finding in full, not only causes"
    )
    parser.add_argument("--repo", metavar="OWNER/NAME", help="match this project's records only")
    parser.add_argument("--deployment", metavar="NAME", help="the service that wrote the log")
    parser.add_argument(
        "--limit", type=whole_number, default=20, metavar="N", help="0 is no limit (default: 20)"
    )
    parser.add_argument(
        "--baseline",
        action="append",
        metavar="GOOD.log",
        help="show only what is new or has risen since this good run; may be repeated",
    )
    add_online_option(parser)
    add_env_option(parser)
    parser.add_argument("--server", metavar="URL", help="ask that errorkb, with $ERRORKB_TOKEN")
    parser.add_argument(
        "--mask",
        action=argparse.BooleanOptionalAction,
        help="hide secrets (default: in markdown and github output)",
    )


@contextmanager
def opened(names: Sequence[str]) -> Iterator[list[LogInput]]:
    with ExitStack() as stack:
        yield [_open(name, stack) for name in names]


def _open(name: str, stack: ExitStack) -> LogInput:
    if name == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed; give a file")
        if not sys.stdin.isatty():
            return LogInput("", sys.stdin.buffer)
        end = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"
        print(f"Paste a log, then press {end} on an empty line.", file=sys.stderr)
        return LogInput.of(sys.stdin.buffer.read())
    if Path(name).is_dir():
        from errorkb.logs.files.folders import folder_input

        return folder_input(name)
    try:
        return LogInput(name, stack.enter_context(Path(name).open("rb")))
    except OSError as error:
        is_text = isinstance(error, FileNotFoundError) and " " in name
        hint = "; to match a message, pipe it in or use `errorkb search`" if is_text else ""
        raise InputError(f"cannot read {name}: {error.strerror}{hint}") from error


@dataclass(frozen=True)
class Asker:
    server: str | None
    repo: str | None
    baseline: Sequence[str]
    lookup: LookupOptions = OFFLINE
    # Those of the logs read so far. None where the output is not masked.
    secrets: set[str] | None = None
    deployment: str | None = None
    follows: bool = False

    @classmethod
    def of(cls, options: dict[str, Any]) -> "Asker":
        is_posted = options["format"] in ("markdown", "github")
        is_masked = is_posted if options["mask"] is None else options["mask"]
        baseline = options["baseline"] or ()
        secrets: set[str] | None = set() if is_masked else None
        lookup, deployment = lookup_options(options), options["deployment"]
        return cls(
            options["server"],
            options["repo"],
            baseline,
            lookup,
            secrets,
            deployment,
            options.get("follow", False),
        )

    def ask(self, logs: Sequence[LogInput], limit: int) -> Reply:
        if self.secrets is None:
            return self._news(logs, limit)
        from errorkb.logs.redaction.whole_log import secrets_of

        logs = [rereadable(log) for log in logs]
        reply = self._news(logs, limit)
        self.secrets.update(secrets_of(logs))
        return reply

    def _news(self, logs: Sequence[LogInput], limit: int) -> Reply:
        if not self.baseline:
            return self._reply(logs, limit, self.lookup)
        return self._usual.news_in(self._reply(logs, 0, self.lookup)).limited(limit)

    def familiar(self) -> Familiar:
        return Familiar(lambda message: self._reply([LogInput.of(message)], 1).findings)

    @cached_property
    def _usual(self) -> Baseline:
        with opened(self.baseline) as logs:
            return Baseline(self._reply(logs, 0), self.familiar())

    def _reply(
        self, logs: Sequence[LogInput], limit: int, lookup: LookupOptions = OFFLINE
    ) -> Reply:
        # To tell what is new, every text of an error must be seen.
        variants = MOST_VARIANTS if self.baseline or self.follows else None
        if self.server:
            from errorkb.cli.diagnosing import remote

            return remote.ask(
                self.server, logs, self.repo, limit, lookup, self.deployment, variants
            )
        open_catalog()
        from errorkb.catalog.diagnosis import DEFAULT_VARIANTS, diagnose
        from errorkb.catalog.serializers.reply import build_reply

        with with_progress(lookup) as shown:
            return build_reply(
                diagnose(
                    logs,
                    repo=self.repo,
                    limit=limit,
                    lookup=shown,
                    deployment=self.deployment,
                    variants=variants or DEFAULT_VARIANTS,
                )
            )


def write_reply(
    reply: Reply,
    options: dict[str, Any],
    stream: TextIO,
    terminal: Terminal,
    secrets: set[str] | None,
) -> None:
    form = options["format"]
    if form == "github":
        reply = with_relative_frames(reply)
    if secrets is not None:
        from errorkb.report.masking import masked

        reply = masked(reply, secrets)
    document = describe_reply(reply, full=options["full"])
    match form:
        case "json":
            text = json.dumps(reply.as_json(), indent=2 if stream.isatty() else None)
            print(json_without_commands(text), file=stream)
        case "markdown":
            stream.write(without_commands(as_markdown(document)))
        case "github":
            stream.write(as_annotations(reply))
            if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
                with Path(summary).open("a", encoding="utf-8") as file:
                    file.write(as_markdown(document))
        case _:
            terminal.write_document(document)
    stream.flush()
