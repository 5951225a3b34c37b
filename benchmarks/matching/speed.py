"""Bytes to findings, against a bare Hyperscan scan and a Python `re` loop.

    python -m benchmarks.matching.speed HOME [--million]

HOME is an ERRORKB_HOME with packages scanned. Times are CPU seconds, the best of three runs,
each with a newly opened index and so with nothing cached.
"""

import argparse
import random
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.matching.data import catalog_entries, log_of, loggable, padded
from errorkb.logs import LogInput
from errorkb.logs.decoding import BLOCK_BYTES
from errorkb.matcher import Entry, Index, Matcher, Options, write_index
from errorkb.patterns import to_regex

_MB = 1_000_000
_MESSAGES_IN_LOG = 300
_RE_SAMPLE = 5000
_RE_LINES = 100


def cpu_seconds(work: Callable[[], object], runs: int = 3) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(runs))


def diagnose(path: Path, log: bytes) -> None:
    Matcher([Index.open(path)]).diagnose([LogInput.of(log)], Options())


def bare_scan(index: Index, log: bytes) -> None:
    for start in range(0, len(log), BLOCK_BYTES):
        index.hits(log[start : start + BLOCK_BYTES])


def re_seconds_per_record_and_byte(entries: Sequence[Entry], log: bytes) -> float:
    """Times a sample of the patterns and lines, since the cost of one pair is constant."""
    sample = random.Random(3).sample(entries, min(_RE_SAMPLE, len(entries)))
    patterns = [re.compile(to_regex(entry.template)) for entry in sample]
    lines = log[:_MB].decode(errors="ignore").splitlines()[:_RE_LINES]
    seconds = cpu_seconds(lambda: [p.search(line) for line in lines for p in patterns], runs=1)
    return seconds / len(patterns) / sum(map(len, lines))


def compare(name: str, path: Path, log: bytes, re_seconds_per_byte: float) -> None:
    bare = cpu_seconds(partial(bare_scan, Index.open(path), log))
    ours = cpu_seconds(partial(diagnose, path, log))
    print(
        f"  {name:<42} {len(log) / _MB / ours:6.1f} MB/s; bare scan {len(log) / _MB / bare:4.0f}"
        f" MB/s; ratio {bare / ours:.3f}; {re_seconds_per_byte * len(log) / ours:,.0f} times re"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--million", action="store_true", help="1,000,000 records only")
    args = parser.parse_args()
    entries = catalog_entries(args.home)
    errors = loggable(entries)
    recurring = random.Random(4).sample(errors, min(_MESSAGES_IN_LOG, len(errors)))
    logs = {
        f"100 MB, 1% errors of {len(recurring)} messages": log_of(100 * _MB, recurring, 0.01),
        "100 MB, 1% errors, nearly all different": log_of(100 * _MB, errors, 0.01),
        f"10 MB, all errors of {len(recurring)} messages": log_of(10 * _MB, recurring, 1),
    }
    re_cost = re_seconds_per_record_and_byte(entries, next(iter(logs.values())))
    for size in (1_000_000,) if args.million else (len(entries), max(len(entries), 150_000)):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "index")
            building = cpu_seconds(partial(write_index, padded(entries, size), path), runs=1)
            print(
                f"{size:,} records ({size - len(entries):,} synthetic): {building:.1f} s to make "
                f"and index, {path.stat().st_size / _MB:.0f} MB, "
                f"opens in {1000 * cpu_seconds(partial(Index.open, path)):.0f} ms"
            )
            for name, log in logs.items():
                compare(name, path, log, re_cost * size)


if __name__ == "__main__":
    main()
