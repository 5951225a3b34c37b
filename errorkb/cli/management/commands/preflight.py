import argparse
import json
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

from errorkb.catalog.launch import preflight as service
from errorkb.cli import base
from errorkb.cli.diagnosing.lookup_options import add_online_option, is_online
from errorkb.errors import InputError
from errorkb.preflight import local_files
from errorkb.preflight.reply import PreflightReply
from errorkb.report.ci_commands import json_without_commands, without_commands
from errorkb.report.markdown import as_markdown
from errorkb.report.preflight import describe_preflight, preflight_annotations

_MOST_COMMANDS = 500


class Command(base.CatalogCommand):
    help = "Check a launch command against the program's own source, without running either."
    examples = (
        "errorkb preflight -- vllm serve Qwen/Qwen3-8B --tensor-parallel-size 3",
        "errorkb preflight launch.sh compose.yaml k8s/deployment.yaml",
        "errorkb preflight --release 0.10.2 --to 0.28.0 launch.sh",
    )

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "files",
            nargs="*",
            metavar="FILE | -- COMMAND",
            help="a script, YAML config, Dockerfile, compose file or Kubernetes manifest",
        )
        parser.add_argument("--release", metavar="V", help="default: the deployed or newest one")
        parser.add_argument("--to", metavar="V", help="say what an upgrade to this release changes")
        parser.add_argument("--repo", metavar="NAME", help="the project or package, if in doubt")
        parser.add_argument(
            "--model-config",
            type=Path,
            metavar="FILE",
            help="the model's config.json (default: from its folder or the Hugging Face cache)",
        )
        output = parser.add_mutually_exclusive_group()
        output.add_argument(
            "--format", choices=["text", "markdown", "github", "json"], default="text"
        )
        output.add_argument(
            "--json", action="store_const", dest="format", const="json", help="the API's reply"
        )
        add_online_option(parser)

    def parse(self, parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
        end = words.index("--") if "--" in words else len(words)
        parsed = parser.parse_intermixed_args(words[:end])
        parsed.words = words[end + 1 :]
        return parsed

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        reply = _ask(files, options.get("words", []), options)
        self._write(reply, options["format"])
        if reply.has_errors:
            sys.exit(1)

    def _write(self, reply: PreflightReply, form: str) -> None:
        if form == "json":
            text = json.dumps(reply.as_json(), indent=2 if self.output.isatty() else None)
            print(json_without_commands(text), file=self.output)
        elif form == "text":
            self.terminal().write_document(describe_preflight(reply))
        else:
            self._write_for_posting(reply, form)

    def _write_for_posting(self, reply: PreflightReply, form: str) -> None:
        from errorkb.report.masking import masked

        reply = masked(reply)
        markdown = as_markdown(describe_preflight(reply))
        self.output.write(
            without_commands(markdown) if form == "markdown" else preflight_annotations(reply)
        )
        if form == "github" and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
            with Path(summary).open("a", encoding="utf-8") as file:
                file.write(markdown)


def _ask(files: list[str], words: list[str], given: dict[str, Any]) -> PreflightReply:
    if bool(files) == bool(words):
        raise InputError("give files, or `--` and a command: errorkb preflight -- COMMAND…")
    path = given["model_config"]
    config = service.model_config_from(local_files.read_text(path), str(path)) if path else None
    options = service.PreflightOptions(
        repo=given["repo"],
        release=given["release"],
        to=given["to"],
        attach=partial(local_files.attachments_for, model_config=config),
        inherited=os.environ if words else {},
        scan=_scan if is_online(given["online"]) else None,
        most_commands=_MOST_COMMANDS,
    )
    if files:
        return service.preflight(dict(map(_named_text, files)), options)
    # One word with spaces in it is a command that was quoted whole.
    reply = (
        service.preflight({"": words[0]}, options)
        if len(words) == 1
        else service.preflight_words(words, options)
    )
    if not reply.commands:
        raise InputError(
            f"no scanned release starts with `{words[0]}`; add one with `errorkb scan`"
        )
    return reply


def _named_text(name: str) -> tuple[str, str]:
    if name == "-":
        return "", local_files.text_from(sys.stdin.buffer)
    return name, local_files.read_text(Path(name))


def _scan(source: str) -> None:
    from errorkb.catalog.ingest.scans import scan_source

    print(f"Scanning {source}", file=sys.stderr)
    scan_source(source)
