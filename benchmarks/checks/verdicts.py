"""The verdicts on real logs, against a catalog that holds their packages.

ERRORKB_HOME=... python -m benchmarks.checks.verdicts CASES.jsonl...

Each line is an object with an `id` and a `log`.
"""

import argparse
import json
import os
from collections import Counter
from pathlib import Path

import django


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", type=Path)
    paths = parser.parse_args().cases
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "errorkb.settings")
    django.setup()
    from errorkb.catalog.db.setup import ensure_ready
    from errorkb.catalog.diagnosis import diagnose

    ensure_ready()
    counts: Counter[str] = Counter()
    for line in (line for path in paths for line in path.read_text().splitlines() if line):
        case = json.loads(line)
        counts["logs"] += 1
        for position, answer in enumerate(diagnose(case["log"]).answers):
            if verdict := answer.verdict:
                which = "later findings" if position else "first findings"
                counts[f"{which} {verdict.verdict}"] += 1
                counts[f"{which} with a suggestion"] += bool(verdict.remedies.suggestions)
                print(f"{case['id']}: {answer.finding.text[:150]}\n  {verdict.as_json()}")
    for label, count in sorted(counts.items()):
        print(f"{label}: {count}")


if __name__ == "__main__":
    main()
