import argparse
from typing import Any

from errorkb import environment
from errorkb.catalog.advice.generation.endpoint import Endpoint
from errorkb.catalog.advice.generation.explaining import explain, unexplained
from errorkb.catalog.releases import find_project
from errorkb.cli.base import CatalogCommand, whole_number
from errorkb.errors import InputError
from errorkb.report.cards import visible
from errorkb.text import shorten

_MOST_PARALLEL = 64


class Command(CatalogCommand):
    help = (
        "Have a language model write advice where there is none. It is sent source excerpts, "
        "never logs. Run it again to go on from where it stopped."
    )
    examples = ("errorkb explain --url http://127.0.0.1:30000/v1 --model qwen --repo vllm",)

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--url", help="an OpenAI-compatible base address (ERRORKB_LLM_URL)")
        parser.add_argument("--model", help="the model's name there (ERRORKB_LLM_MODEL)")
        parser.add_argument("--repo", help="only this project or package")
        parser.add_argument("--limit", type=whole_number, default=0, metavar="N", help="0 is all")
        parser.add_argument(
            "--parallel", type=whole_number, default=1, metavar="N", help="requests at a time"
        )

    def handle(self, *args: Any, repo: str | None, limit: int, **options: Any) -> None:
        endpoint = _endpoint(options["url"], options["model"])
        keys = unexplained(find_project(repo) if repo else None)[: limit or None]
        parallel = max(1, min(options["parallel"], _MOST_PARALLEL))
        written = 0
        for number, attempt in enumerate(explain(keys, endpoint, parallel=parallel), start=1):
            written += not attempt.problem
            outcome = f"skipped: {attempt.problem}" if attempt.problem else "written"
            line = f"{attempt.view.id} {shorten(attempt.view.record.message, 50)}: {outcome}"
            self.stderr.write(visible(f"{number:,}/{len(keys):,} {line}"), style_func=str)
        self.stdout.write(f"{written:,} explained, {len(keys) - written:,} skipped")
        if keys and not written:
            raise InputError("no advice was written; the lines above say why")


def _endpoint(url: str | None, model: str | None) -> Endpoint:
    url = url or environment.text("ERRORKB_LLM_URL")
    model = model or environment.text("ERRORKB_LLM_MODEL")
    if not (url and model):
        raise InputError(
            "no model is configured: give --url and --model, or set ERRORKB_LLM_URL and "
            "ERRORKB_LLM_MODEL"
        )
    return Endpoint(url, model, environment.text("ERRORKB_LLM_KEY"))
