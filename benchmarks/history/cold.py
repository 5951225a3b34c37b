"""What `errorkb match --online` costs from an empty data folder, and then again offline."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from errorkb.history.lookup import HistoryLookup
from errorkb.history.options import LookupOptions
from errorkb.history.releases.budget import LookupBudget
from errorkb.logs import LogInput
from errorkb.matcher import Matcher, Options


def seconds_to_match(log: Path, home: str, flag: str) -> float:
    command = [sys.executable, "-m", "errorkb", "match", "--json", flag, str(log)]
    start = time.monotonic()
    subprocess.run(
        command, env=os.environ | {"ERRORKB_HOME": home}, check=True, capture_output=True
    )
    return time.monotonic() - start


def megabytes_fetched(log: Path) -> float:
    """By the lookup, index pages included. A scan of the release that raised comes on top."""
    found = Matcher([]).diagnose([LogInput.of(log.read_bytes())], Options())
    budget = LookupBudget(600)
    with TemporaryDirectory() as home:
        lookup = HistoryLookup(
            Path(home), LookupOptions(online=True), budget, found.opening.lower()
        )
        lookup.explain(found.findings)
    return budget.bytes_fetched / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path, metavar="LOG")
    rows = []
    for log in parser.parse_args().logs:
        with TemporaryDirectory() as home:
            cold, again = (
                seconds_to_match(log, home, flag) for flag in ("--online", "--no-online")
            )
        rows.append((cold, megabytes_fetched(log), again))
        print(log.name, "{:.1f} s, {:.1f} MB; again {:.2f} s".format(*rows[-1]), flush=True)
    medians = map(median, zip(*rows, strict=True))
    print("median {:.1f} s, {:.1f} MB; again {:.2f} s".format(*medians))


if __name__ == "__main__":
    main()
