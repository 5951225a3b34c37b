"""Random pages that have only derived text, each above its source, for a reader to judge.

ERRORKB_HOME=FOLDER python -m benchmarks.checks.derived_pages [--count 100] [--seed 1]
"""

import argparse
import os
import random
from typing import TYPE_CHECKING

import django

if TYPE_CHECKING:
    from errorkb.catalog.records import RecordView

_LINES_ABOVE = 9


def describe(view: "RecordView") -> str:
    advice, site = view.advice(), view.site
    start = site.line - site.excerpt_start
    source = site.excerpt.split("\n")[max(start - _LINES_ABOVE, 0) : start + 2]
    lines = [f"{view.record.file_path}:{site.line} {view.record.message}", advice.meaning]
    lines += [f"- {step}" for step in advice.solutions]
    if view.check:
        lines.append(f"fires: {view.check.examples.fires}; passes: {view.check.examples.passes}")
    return "\n".join([*lines, *(f"    | {line}" for line in source)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "errorkb.settings")
    django.setup()
    from errorkb.catalog.models import ErrorRecord
    from errorkb.catalog.records import get_record
    from errorkb.scanner import SCANNER_VERSION

    scanned = ErrorRecord.objects.filter(site__release__scanner_version=SCANNER_VERSION)
    ids = sorted(scanned.values_list("uid", flat=True))
    random.Random(options.seed).shuffle(ids)
    views = (view for view in map(get_record, ids) if view.written is None)
    for number, view in zip(range(1, options.count + 1), views, strict=False):
        print(f"{number}. {describe(view)}\n")


if __name__ == "__main__":
    main()
