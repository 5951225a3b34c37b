"""Mixed load on one `errorkb serve` while a scan runs, on a copy of the catalog in ERRORKB_HOME."""

import argparse
import itertools
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import requests

from benchmarks.harness.processes import Node, direct_session, postgres

_MIX = {"match": 30, "paste": 10, "search": 25, "record page": 15, "record": 15, "edit": 5}
_CHATTER = "".join(f"INFO 12-25 05:00:01 [loader.py:88] Loaded shard {n}\n" for n in range(199))
_MOST_SECONDS, _MOST_CLIENTS = 300, 128

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Sample:
    kind: str
    # 0 where the connection failed.
    status: int
    seconds: float


def _request(kind: str, record: Record, number: str) -> tuple[str, str, dict[str, Any]]:
    message = record["errorMessage"]
    log = f"{_CHATTER}{record['errorClass'] or 'ERROR'}: {message}\n"
    edit = {"repo": "load/test", "message": f"probe {number} failed", "documentation": "A probe."}
    choices: dict[str, tuple[str, str, dict[str, Any]]] = {
        "match": ("POST", "/api/match", {"data": log.encode()}),
        "paste": ("POST", "/", {"data": {"log": log}}),
        "search": ("GET", "/api/search", {"params": {"q": " ".join(message.split()[:4])}}),
        "record page": ("GET", f"/{record['repo']}/{record['slug']}/", {}),
        "record": ("GET", f"/api/errors/{record['id']}", {}),
        "edit": ("POST", "/api/errors", {"json": edit}),
    }
    return choices[kind]


def _client(seed: int, url: str, token: str, records: list[Record], end: float) -> list[Sample]:
    """Sends requests one after another, without a pause."""
    chance = random.Random(seed)
    samples: list[Sample] = []
    with direct_session(token) as session:
        while (start := time.monotonic()) < end:
            (kind,) = chance.choices(list(_MIX), list(_MIX.values()))
            method, path, body = _request(kind, chance.choice(records), f"{seed}x{len(samples)}")
            try:
                status = session.request(method, url + path, timeout=90, **body).status_code
            except requests.RequestException:
                status = 0
            samples.append(Sample(kind, status, time.monotonic() - start))
    return samples


def _some_records(node: Node) -> list[Record]:
    pages = node.ask("GET", "/api/errors").json()["count"] // 50 or 1
    chosen = random.Random(0).sample(range(1, pages + 1), min(pages, 10))
    replies = (node.ask("GET", f"/api/errors?page={page}").json() for page in chosen)
    return [record for reply in replies for record in reply["results"]]


def _keep_scanning(node: Node, source: str, end: float) -> int:
    """Returns how many scans were published."""
    for number in itertools.count():
        scan = node.start("scan", source, "--repo", "load/scanned", "--release", f"0.{number}")
        try:
            if scan.wait(max(end - time.monotonic(), 0)):
                raise SystemExit(f"FAILED: the scan ended badly\n{node.log()[-2000:]}")
        except subprocess.TimeoutExpired:
            break
    return number


def _report(samples: list[Sample], seconds: float) -> None:
    times = defaultdict(list)
    for sample in samples:
        times[sample.kind].append(sample.seconds * 1000)
    for kind, taken in {**times, "all": [t for ts in times.values() for t in ts]}.items():
        p95 = sorted(taken)[int(len(taken) * 0.95)]
        print(f"{kind:12} {len(taken):6,}  p50 {statistics.median(taken):5.0f}  p95 {p95:5.0f} ms")
    print(f"{len(samples) / seconds:.0f} requests a second")


def _measure(node: Node, options: argparse.Namespace) -> bool:
    token = node.run("token", "create", "load-test", "--new", "editor")
    node.serve()
    records, start = _some_records(node), time.monotonic()
    end = start + options.seconds
    with ThreadPoolExecutor(options.clients) as pool:
        clients = [
            pool.submit(_client, seed, node.url, token, records, end)
            for seed in range(options.clients)
        ]
        scans = _keep_scanning(node, options.source, end)
    samples = [sample for client in clients for sample in client.result()]
    _report(samples, time.monotonic() - start)
    failed = sorted((s.kind, s.status) for s in samples if not 200 <= s.status < 300)
    locked = node.log().count("database is locked")
    print(f"{scans} scans published; {len(failed)} replies not 2xx; {locked} 'database is locked'")
    if failed or locked:
        print(set(failed), node.log()[-3000:], sep="\n")
    return not (failed or locked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a folder or archive, scanned again and again meanwhile")
    parser.add_argument("--postgresql", action="store_true", help="on a throwaway cluster")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--clients", type=int, default=32)
    options = parser.parse_args()
    if not (0 < options.seconds <= _MOST_SECONDS and 0 < options.clients <= _MOST_CLIENTS):
        parser.error(f"at most {_MOST_SECONDS} seconds and {_MOST_CLIENTS} clients")
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(TemporaryDirectory()))
        database = cleanup.enter_context(postgres()).url if options.postgresql else "sqlite"
        node, backup = Node(cleanup, folder / "home", database), str(folder / "backup")
        subprocess.run([sys.executable, "-m", "errorkb", "backup", backup], check=True)
        print(node.run("restore", backup))
        sys.exit(not _measure(node, options))


if __name__ == "__main__":
    main()
