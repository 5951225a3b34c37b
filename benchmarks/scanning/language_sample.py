"""Random records of one language in a project, each above its source, for a reader to judge.

python -m benchmarks.scanning.language_sample SOURCE LANGUAGE [--seed 2] [--count 40]
"""

import argparse
import random
import tempfile
from collections.abc import Iterable
from pathlib import Path

from errorkb.scanner import scan
from errorkb.scanner.languages import language_of
from errorkb.scanner.site import ErrorSite
from errorkb.scanner.sources import ProjectTable, open_source


def records(sites: Iterable[ErrorSite]) -> list[ErrorSite]:
    """The first site of each message in each file."""
    first: dict[tuple[str, str], ErrorSite] = {}
    for site in sites:
        if site.has_message:
            first.setdefault((site.path, site.template.spell(site.language)), site)
    return list(first.values())


def describe(site: ErrorSite) -> str:
    start = site.line - site.excerpt_start
    statement = site.excerpt.split("\n")[start : start + site.end_line - site.line + 1]
    return (
        f"{site.path}:{site.line} {site.kind} {site.error_class}\n"
        f"    {site.template.spell(site.language)!r}\n"
        f"    {' '.join(' '.join(statement).split())}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("language")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--count", type=int, default=40)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as cache,
        open_source(options.source, cache=Path(cache), projects=ProjectTable.load()) as package,
    ):
        files = [file for file in package.files if language_of(file.path) == options.language]
        found = records(scan(files).sites)
    print(f"{len(found)} records in {len(files)} files")
    drawn = random.Random(options.seed).sample(found, min(options.count, len(found)))
    for number, site in enumerate(drawn, start=1):
        print(number, describe(site))


if __name__ == "__main__":
    main()
