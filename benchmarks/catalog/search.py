"""How often four consecutive words of a message find its record in the top five.

    ERRORKB_HOME=a-scanned-home python -m benchmarks.catalog.search [--records 500]

The words are a run of literal text that at most five records hold, counted by plain comparison
of every message and not by the index under test. DATABASE_URL selects PostgreSQL.
"""

import argparse
import os
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Iterator

import django

_RUN = 4
_FEW = 5
_TOP = 5


def runs_of(literals: tuple[str, ...]) -> Iterator[str]:
    for literal in literals:
        words = literal.split()
        for start in range(len(words) - _RUN + 1):
            run = words[start : start + _RUN]
            if all(re.search(r"\w", word) for word in run):
                yield " ".join(run)


def _plain(run: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", run.lower()))


def main(count: int) -> None:
    from errorkb.catalog.models import ErrorRecord
    from errorkb.catalog.search import search

    records = ErrorRecord.objects.browsable().only("uid", "parts").order_by("uid")
    runs = {record.uid: sorted(set(runs_of(record.template.literals))) for record in records}
    holders = Counter(plain for held in runs.values() for plain in set(map(_plain, held)))
    rare = {uid: [r for r in held if holders[_plain(r)] <= _FEW] for uid, held in runs.items()}
    chance = random.Random(1)
    found, seconds = 0, []
    search("warm up")
    for uid in chance.sample([uid for uid in rare if rare[uid]], count):
        query = chance.choice(rare[uid])
        started = time.perf_counter()
        ids = [hit.view.id for hit in search(query).hits(_TOP)]
        seconds.append(time.perf_counter() - started)
        found += uid in ids
        if uid not in ids:
            print(f"missed {uid}: {query!r}")
    p95 = statistics.quantiles(seconds, n=20)[-1]
    print(f"{found}/{count} in the top {_TOP} among {len(runs):,} records; p95 {p95 * 1000:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=500)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "errorkb.settings")
    django.setup()
    main(parser.parse_args().records)
