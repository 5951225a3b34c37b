"""Latency, memory and linearity, through the real server and command line.

    python -m benchmarks.matching.limits HOME [--gigabytes 1]

HOME is an ERRORKB_HOME with packages scanned.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.harness.processes import direct_session, served
from benchmarks.matching.data import catalog_entries, log_lines, log_of, loggable, traceback
from benchmarks.matching.real_logs import seconds
from benchmarks.matching.speed import cpu_seconds
from errorkb.logs import LogInput
from errorkb.matcher import Entry, Index, Matcher, Options
from errorkb.vocabulary import Origin

_MB = 1_000_000
_ERRORKB = (sys.executable, "-m", "errorkb")
_PASTES = 100
_LAST_LINE = "MemoryError: the very last line"


def pastes(errors: Sequence[Entry], error_share: float = 0.05) -> Iterator[str]:
    """200 lines each: routine lines, errors, and two tracebacks. No two have the same errors."""
    chance, lines = random.Random(5 + error_share), log_lines(errors, error_share)
    while True:
        traces = [
            f"{line}\n" for _ in range(2) for line in traceback(chance.choice(errors), chance)
        ]
        yield "".join([*islice(lines, 200 - len(traces)), *traces])


def over_http(home: Path, errors: Sequence[Entry]) -> None:
    with served(home) as node, direct_session() as session:

        def post(log: str) -> None:
            session.post(f"{node.url}/api/match", json={"log": log}).raise_for_status()

        for share in (0.01, 0.05):
            logs = islice(pastes(errors, share), _PASTES + 1)
            times = [1000 * seconds(partial(post, log)) for log in logs][1:]
            median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"200 lines, {share:.0%} errors, by HTTP: median {median:.0f}, p95 {p95:.0f} ms")


def match_command(chunks: Iterable[bytes]) -> tuple[str, float]:
    """The first finding's text, and the process's peak memory in MB."""
    # The peak comes from /proc, because `ru_maxrss` would count this process's memory too.
    command = [*_ERRORKB, "match", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.writelines(chunks)
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.stdin.close()
        text = json.load(process.stdout)["findings"][0]["text"]
    return text, int(status.partition("VmHWM:")[2].split()[0]) / 1000


def from_cold(errors: Sequence[Entry]) -> None:
    times = [seconds(partial(match_command, [log.encode()])) for log in islice(pastes(errors), 5)]
    print(f"200-line paste by a cold `errorkb match`: median {statistics.median(times):.2f} s")


def streamed(errors: Sequence[Entry], gigabytes: float) -> None:
    piece = log_of(100 * _MB, errors, 0.01)
    start = time.perf_counter()
    text, peak = match_command([*[piece] * round(10 * gigabytes), _LAST_LINE.encode()])
    print(
        f"{gigabytes:g} GB streamed: {time.perf_counter() - start:.0f} s, peak {peak:.0f} MB;"
        f" the last line is {'first' if text in _LAST_LINE else 'NOT first'}"
    )


def linearity(entries: Sequence[Entry], errors: Sequence[Entry]) -> None:
    hostile = Entry(
        "hostile",
        "acme/a",
        errors[0].template,
        errors[0].places,
        regex="(a+)+$",
        origin=Origin.IMPORTED,
    )
    corpus, with_hostile = Matcher([Index.build(entries)]), Matcher([Index.build([hostile])])
    anchor = max(errors[0].template.literals, key=len).encode()[:40]
    one_line = log_of(10 * _MB, errors[:300], 0.01).replace(b"\n", b" ")
    logs = {
        "a 10 MB single line": (corpus, one_line),
        "a million repeats of one anchor on one line": (corpus, anchor * 1_000_000),
        "a million repeats of one anchor on as many lines": (corpus, (anchor + b"\n") * 1_000_000),
        "(a+)+$ on 10 MB of a, then !": (with_hostile, b"a" * 10 * _MB),
    }
    for name, (matcher, log) in logs.items():
        quarter, whole = (_cost(matcher, part + b"!") for part in (log[: len(log) // 4], log))
        print(f"{name}: {whole:.2f} s, {whole / quarter:.1f} times the cost of a quarter")


def _cost(matcher: Matcher, log: bytes) -> float:
    return cpu_seconds(lambda: matcher.diagnose([LogInput.of(log)], Options()), runs=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--gigabytes", type=float, default=1)
    args = parser.parse_args()
    entries = catalog_entries(args.home)
    errors = loggable(entries)
    over_http(args.home, errors)
    from_cold(errors)
    streamed(errors, args.gigabytes)
    linearity(entries, errors)


if __name__ == "__main__":
    main()
