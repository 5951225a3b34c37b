"""The time and memory of `errorkb import` on a dataset, against only parsing its JSON.

    python -m benchmarks.catalog.importing DATASET HOME [--postgresql] [--pgbouncer]

`benchmarks.catalog.synthetic` makes a dataset. HOME is a new data folder, which is kept.
"""

import argparse
import json
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.harness.cost import cost_of
from benchmarks.harness.processes import postgres


def main(dataset: Path, home: Path, on_postgresql: bool, is_pooled: bool) -> None:
    with ExitStack() as cleanup:
        database = "sqlite"
        if on_postgresql or is_pooled:
            cluster = cleanup.enter_context(postgres())
            database = cleanup.enter_context(cluster.pooled()) if is_pooled else cluster.url
        cost = cost_of(home, "import", str(dataset), database=database)
    started = time.perf_counter()
    for file in dataset.glob("repos/*/*.json"):
        json.loads(file.read_bytes())
    parsing = time.perf_counter() - started
    print(f"import, with the match index: {cost}")
    print(f"{cost.seconds / parsing:.0f} times the parsing alone")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("--postgresql", action="store_true", help="on a throwaway cluster")
    parser.add_argument("--pgbouncer", action="store_true", help="the same, through PgBouncer")
    arguments = parser.parse_args()
    main(arguments.dataset, arguments.home, arguments.postgresql, arguments.pgbouncer)
