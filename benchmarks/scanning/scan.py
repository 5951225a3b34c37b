"""The speed, memory and reach of `errorkb scan`, each time into a new catalog.

    python -m benchmarks.scanning.scan corpus SOURCE... [--cases FILE]
    python -m benchmarks.scanning.scan ratio SOURCE [--rounds N]

Give archives or folders, so that no download is timed.
"""

import argparse
import ast
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.harness.cost import Cost, cost_of
from benchmarks.matching.data import catalog_entries
from benchmarks.scanning import reach
from errorkb.scanner.sources import ProjectTable, open_source


def bare_parse(source: str, cache: Path) -> Cost:
    with open_source(source, cache=cache, projects=ProjectTable.load()) as package:
        texts = [file.location.read_bytes() for file in package.files if file.path.endswith(".py")]
    started, before = time.perf_counter(), time.process_time()
    for text in texts:
        ast.parse(text)
    return Cost(time.perf_counter() - started, time.process_time() - before, 0)


def corpus(sources: Sequence[str], cases: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        print(f"scan: {cost_of(Path(folder), 'scan', *sources)}")
        if cases:
            reach.coverage(catalog_entries(Path(folder)), cases)


def ratio(source: str, rounds: int) -> None:
    """Times the two in turns, because a shared machine's speed drifts from minute to minute."""
    ratios = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            cost, bare = cost_of(Path(folder), "scan", source), bare_parse(source, Path(folder))
        ratios.append(cost.seconds / bare.seconds)
        print(f"scan: {cost}\nbare ast.parse: {bare}")
        print(f"ratio: {ratios[-1]:.2f} in time, ", end="")
        print(f"{cost.cpu_seconds / bare.cpu_seconds:.2f} in CPU over all processes")
    print(f"median ratio: {median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("corpus", "ratio"))
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--cases", type=Path, help="JSON Lines with in_corpus, fragment and where")
    parser.add_argument("--rounds", type=int, default=5, help="for ratio")
    options = parser.parse_args()
    if options.measure == "ratio":
        ratio(options.sources[0], options.rounds)
    else:
        corpus(options.sources, options.cases)


if __name__ == "__main__":
    main()
