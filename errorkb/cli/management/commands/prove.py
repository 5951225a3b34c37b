import argparse
import os
import signal
import tempfile
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import errorkb
from errorkb import assets
from errorkb.catalog.advice.proving import ProofResult, Prover, records_by_case
from errorkb.catalog.ingest.entries import read_entries
from errorkb.catalog.ingest.proofs import ProofCase
from errorkb.cli import base
from errorkb.errors import InputError
from errorkb.proofs.ledger import read_ledger, write_ledger
from errorkb.report.cards import visible

# These install in seconds, and need no toolchain but uv.
_QUICK_ENVIRONMENTS = ("python-3.11", "django", "sqlalchemy", "pydantic")
_SAMPLE_FROM_EACH = 4
_SHOWN_LINES = 30


class Command(base.Command):
    help = "Run the bundled advice's proofs, and record those that hold. For errorkb's maintainers."
    examples = (
        "errorkb prove --keep ~/.cache/proofs",
        "errorkb prove --again django/queries.yaml",
        "errorkb prove --sample",
    )

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "only", nargs="*", help="environments, or paths within the bundled advice; default: all"
        )
        parser.add_argument("--again", action="store_true", help="also run those already recorded")
        parser.add_argument(
            "--sample", action="store_true", help="run a few quick ones again, and record nothing"
        )
        parser.add_argument("--keep", type=Path, help="keep the environments in this folder")
        parser.add_argument("--jobs", type=base.whole_number, default=1, help="proofs run at once")

    def handle(self, *args: Any, only: list[str], sample: bool, **options: Any) -> None:
        declared = records_by_case(read_entries(assets.FIXTURES / "advice"))
        recorded = read_ledger()
        ledger = {
            case.digest: recorded[case.digest] for case in declared if case.digest in recorded
        }
        chosen = _named(declared, only)
        if sample:
            chosen = _sample(chosen)
        elif not options["again"]:
            chosen = [case for case in chosen if case.digest not in ledger]
        failed = 0
        # A whole run is long, so what has held is saved even if it is stopped.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            for result in self._results({case: declared[case] for case in chosen}, options):
                self._show(result)
                failed += bool(result.problem)
                _record(result, ledger)
        finally:
            # Not after each proof: a changed ledger makes the matching process load all advice.
            if not sample:
                write_ledger(ledger)
        self.stdout.write(f"proofs: {len(chosen) - failed} passed, {failed} failed")
        if failed:
            raise SystemExit(1)

    def _results(
        self, cases: Mapping[ProofCase, set[str]], options: Mapping[str, Any]
    ) -> Iterable[ProofResult]:
        with tempfile.TemporaryDirectory(prefix="errorkb-proofs-") as temporary:
            folder = Path(options["keep"] or temporary).absolute()
            _use_own_catalog(folder / "catalog")
            prover = Prover(folder, _findings, max(1, options["jobs"]))
            yield from prover.prove(cases)

    def _show(self, result: ProofResult) -> None:
        case = result.case
        verdict = f"FAILED: {result.problem}" if result.problem else "ok"
        self.stdout.write(visible(f"{case.place} [{case.environment.key}] {verdict}"))
        if ending := "\n".join(result.output.splitlines()[-_SHOWN_LINES:]):
            self.stdout.write(visible(textwrap.indent(ending, "    | ")))
        self.stdout.flush()


def _record(result: ProofResult, ledger: dict[str, str]) -> None:
    if not result.problem:
        ledger[result.case.digest] = result.release
    elif result.release:
        ledger.pop(result.case.digest, None)


def _named(cases: Iterable[ProofCase], names: list[str]) -> list[ProofCase]:
    chosen = {case: None for case in cases if not names}
    for name in names:
        found = [c for c in cases if name == c.environment.key or c.place.startswith(name)]
        if not found:
            raise InputError(f"{name!r} is no environment or bundled advice file that has proofs")
        chosen |= dict.fromkeys(found)
    return list(chosen)


def _sample(cases: list[ProofCase]) -> list[ProofCase]:
    """The same on every run, and spread over each environment's files."""
    shuffled = sorted(cases, key=lambda case: case.digest)
    return [
        case
        for key in _QUICK_ENVIRONMENTS
        for case in [each for each in shuffled if each.environment.key == key][:_SAMPLE_FROM_EACH]
    ]


def _use_own_catalog(home: Path) -> None:
    """The process that matches must know the bundled advice, and nothing of the maintainer's."""
    for name in [name for name in os.environ if name.startswith("ERRORKB_")]:
        del os.environ[name]
    os.environ.update(ERRORKB_HOME=str(home), ERRORKB_DATABASE_URL="sqlite")


def _findings(log: str) -> list[dict[str, Any]]:
    return list(errorkb.diagnose(log)["findings"]) if log.strip() else []
