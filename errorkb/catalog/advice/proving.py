"""Running the bundled proofs, and judging them by what errorkb makes of their output."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from errorkb.catalog.ingest.bundled import record_of
from errorkb.catalog.ingest.entries import BundledEntry
from errorkb.catalog.ingest.proofs import ProofCase
from errorkb.catalog.known_projects import bundled_table
from errorkb.proofs.environments import ProofEnvironment
from errorkb.proofs.notation import ProofError, failing_version, fixed_version
from errorkb.proofs.sandbox import ProgramRun, Sandbox

# From a log to the findings of its reply.
Diagnoser = Callable[[str], Sequence[Mapping[str, Any]]]


@dataclass(frozen=True, slots=True)
class ProofResult:
    case: ProofCase
    # Empty if the proof held.
    problem: str
    # The output that shows the problem.
    output: str = ""
    # What it ran on: "Django 5.2.7". Empty if that could not be installed, which disproves nothing.
    release: str = ""


def records_by_case(entries: Iterable[BundledEntry]) -> dict[ProofCase, set[str]]:
    """Each declared proof, with the ids of the records whose advice it stands for."""
    table = bundled_table()
    records: defaultdict[ProofCase, set[str]] = defaultdict(set)
    for entry in entries:
        for case in entry.proof_cases:
            records[case].add(record_of(entry, table).uid)
    return dict(records)


class Prover:
    def __init__(self, folder: Path, diagnose: Diagnoser, jobs: int = 1) -> None:
        self._folder = folder
        self._diagnose = diagnose
        self._jobs = jobs

    def prove(self, cases: Mapping[ProofCase, Collection[str]]) -> Iterator[ProofResult]:
        """`cases` gives each proof's record ids. Each environment is installed once."""
        for environment in {case.environment.key: case.environment for case in cases}.values():
            its_own = {case: ids for case, ids in cases.items() if case.environment == environment}
            yield from self._prove_in(environment, its_own)

    def _prove_in(
        self, environment: ProofEnvironment, cases: Mapping[ProofCase, Collection[str]]
    ) -> Iterator[ProofResult]:
        try:
            sandbox = Sandbox(environment, self._folder)
        except ProofError as error:
            yield from (
                ProofResult(case, f"the environment is unusable: {error}") for case in cases
            )
            return
        with ThreadPoolExecutor(self._jobs) as pool:
            yield from pool.map(lambda case: self._result(sandbox, case, cases[case]), cases)

    def _result(self, sandbox: Sandbox, case: ProofCase, ids: Collection[str]) -> ProofResult:
        try:
            run = sandbox.run(failing_version(case.text))
            problem = self._fault_of_failing(case, ids, run)
            if not problem:
                run = sandbox.run(fixed_version(case.text))
                problem = self._fault_of_fixed(ids, run)
        except ProofError as error:
            return ProofResult(case, str(error), release=sandbox.release)
        return ProofResult(case, problem, run.output if problem else "", sandbox.release)

    def _fault_of_fixed(self, ids: Collection[str], run: ProgramRun) -> str:
        if run.status:
            return f"the fixed version exits with {run.status}"
        if any(_record_id(finding) in ids for finding in self._diagnose(run.output)):
            return "the fixed version still gives the message"
        return ""

    def _fault_of_failing(self, case: ProofCase, ids: Collection[str], run: ProgramRun) -> str:
        if not run.status and case.must_exit_badly:
            return "the failing version exits with 0"
        findings = self._diagnose(run.output)
        for finding in findings:
            if _record_id(finding) in ids:
                shown = finding["record"]["variant"] or ""
                return "" if shown == case.variant else f"it gets the {shown or 'general'!r} advice"
        found = (findings[0]["record"] or {}).get("errorMessage") if findings else None
        return f"the failing version is matched to {found!r}"


def _record_id(finding: Mapping[str, Any]) -> str | None:
    asserted = finding["record"] and finding["matchType"] != "fuzzy"
    return finding["record"]["id"] if asserted else None
