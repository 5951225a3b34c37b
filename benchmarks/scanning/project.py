"""The cost of `scan --project` into an empty catalog, and again when nothing has changed.

Downloads count too, so install the project's dependencies, or scan it once, beforehand.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness.cost import cost_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", metavar="DIR")
    words = ("scan", "--project", parser.parse_args().project)
    with TemporaryDirectory() as home:
        first, again = cost_of(Path(home), *words), cost_of(Path(home), *words)
    print(f"first scan: {first}\nunchanged: {again}")


if __name__ == "__main__":
    main()
