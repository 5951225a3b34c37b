"""How long `errorkb match` takes from a cold process, with the catalog in ERRORKB_HOME."""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

_RUNS = 11
_MATCH = [sys.executable, "-m", "errorkb", "match"]
_BARE_DJANGO = [
    sys.executable,
    "-c",
    "import django, django.db.models; from django.conf import settings;"
    "settings.configure(); django.setup()",
]
_FAILURE = """\
Traceback (most recent call last):
  File "/opt/site-packages/vllm/config/speculative.py", line 285, in resolve
    raise ValueError(
ValueError: synthetic_acceptance_length must be in [1, 4], got 6.0.
RuntimeError: Engine core initialization failed. See root cause above. Failed core proc(s): {}
"""


def _seconds(command: list[str], log: bytes) -> float:
    start = time.perf_counter()
    subprocess.run(command, input=log, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", nargs="?", type=Path, help="default: 200 lines that end in a crash")
    path = parser.parse_args().log
    chatter = "".join(f"INFO 12-25 05:00:01 [loader.py:88] Loaded shard {n}\n" for n in range(195))
    log = path.read_bytes() if path else (chatter + _FAILURE).encode()
    # The first run may have to create the catalog or its index.
    _seconds(_MATCH, log)
    pairs = [(_seconds(_MATCH, log), _seconds(_BARE_DJANGO, b"")) for _ in range(_RUNS)]
    match, bare = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"errorkb match: {match:.2f} s, the median of {_RUNS} runs")
    print(f"bare Django:   {bare:.2f} s; the ratio is {match / bare:.1f}")


if __name__ == "__main__":
    main()
