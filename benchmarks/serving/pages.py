"""How long pages take through HTTP, served by `errorkb serve` from the catalog in ERRORKB_HOME.

Requests go one at a time over loopback. No search or record is asked for twice.
"""

import argparse
import os
import random
import statistics
import time
from http.client import HTTPConnection
from urllib.parse import urlencode

import django
from django.conf import settings

from benchmarks.harness.processes import served

# A path, and the body of a form where it is posted.
Request = tuple[str, str | None]

_WARM_UP = 10
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}
_CHATTER = "".join(f"INFO 12-25 05:00:01 [loader.py:88] Loaded shard {n}\n" for n in range(199))


def _workload(samples: int) -> tuple[int, dict[str, list[Request]]]:
    from errorkb.catalog.models import ErrorRecord, Project

    chance = random.Random(1)
    keys = list(ErrorRecord.objects.browsable().values_list("pk", flat=True))
    chosen = ErrorRecord.objects.filter(pk__in=chance.sample(keys, min(samples, len(keys))))
    records = list(chosen.select_related("project"))
    chance.shuffle(records)
    messages = [record.template.render(["7"] * len(record.template.holes)) for record in records]
    largest = Project.objects.order_by("-record_count")[0].get_absolute_url()
    return ErrorRecord.objects.visible().count(), {
        "/healthz, the floor": [("/healthz", None) for _ in records],
        "search, four words": [_search(message, 4, chance) for message in messages],
        "search, one word": [_search(message, 1, chance) for message in messages],
        "record": [(record.get_absolute_url(), None) for record in records],
        "largest project": [(f"{largest}?page={chance.randint(1, 99)}", None) for _ in records],
        "200-line paste": [
            ("/", urlencode({"log": f"{_CHATTER}ValueError: {message}"})) for message in messages
        ],
    }


def _search(message: str, length: int, chance: random.Random) -> Request:
    words = message.split()
    start = chance.randint(0, max(len(words) - length, 0))
    return "/search/?" + urlencode({"q": " ".join(words[start : start + length])}), None


def _milliseconds(connection: HTTPConnection, request: Request) -> float:
    path, body = request
    start = time.perf_counter()
    connection.request("POST" if body else "GET", path, body, _FORM if body else {})
    response = connection.getresponse()
    response.read()
    if response.status != 200:
        raise SystemExit(f"{path} answered {response.status}")
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=300, help="requests of each kind")
    samples = parser.parse_args().samples
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "errorkb.settings")
    django.setup()
    database = settings.ERRORKB_DATABASE_URL or os.environ.get("DATABASE_URL", "sqlite")
    with served(settings.ERRORKB_HOME, database) as node:
        connection = HTTPConnection(node.url.removeprefix("http://"))
        size, workload = _workload(samples + _WARM_UP)
        print(f"{size:,} records; times in ms\n{'':20} {'first':>7} {'median':>7} {'p95':>7}")
        for name, requests in workload.items():
            times = [_milliseconds(connection, request) for request in requests]
            warm = times[_WARM_UP:]
            p95 = statistics.quantiles(warm, n=20)[-1]
            print(f"{name:20} {times[0]:7.1f} {statistics.median(warm):7.1f} {p95:7.1f}")


if __name__ == "__main__":
    main()
