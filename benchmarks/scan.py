"""The speed, memory and reach of `errorkb scan`, each time into a new catalog.

    python -m benchmarks.scan corpus SOURCE... [--cases FILE]
    python -m benchmarks.scan ratio SOURCE

Give archives or folders, so that no download is timed.
"""

import argparse
import ast
import tempfile
import time
from pathlib import Path

from benchmarks import scan_reach
from benchmarks.cost import Cost, cost_of
from benchmarks.match_data import catalog_entries
from errorkb.scanner.sources import ProjectTable, open_source


def bare_parse(source: str, cache: Path) -> Cost:
    with open_source(source, cache=cache, projects=ProjectTable.load()) as package:
        texts = [file.location.read_bytes() for file in package.files if file.path.endswith(".py")]
    started, before = time.perf_counter(), time.process_time()
    for text in texts:
        ast.parse(text)
    return Cost(time.perf_counter() - started, time.process_time() - before, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("corpus", "ratio"))
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--cases", type=Path, help="JSON Lines with in_corpus, fragment and where")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        cost = cost_of(home, "scan", *options.sources)
        print(f"scan: {cost}")
        if options.measure == "ratio":
            bare = bare_parse(options.sources[0], home)
            print(f"bare ast.parse: {bare}")
            print(f"ratio: {cost.seconds / bare.seconds:.2f} in time, ", end="")
            print(f"{cost.cpu_seconds / bare.cpu_seconds:.2f} in CPU over all processes")
        elif options.cases:
            scan_reach.coverage(catalog_entries(home), options.cases)


if __name__ == "__main__":
    main()
