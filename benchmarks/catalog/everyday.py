"""How often a search in everyday words puts the wanted record first.

    python -m benchmarks.catalog.everyday [QUERIES.tsv]

Each line has a query, then regular expressions for the wanted project and the wanted message,
with tabs between. It searches the catalog in ERRORKB_HOME.
"""

import argparse
import re
from pathlib import Path

from errorkb.cli.startup import open_catalog


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).with_name("everyday-queries.tsv")
    parser.add_argument("queries", type=Path, nargs="?", default=default)
    rows = [line.split("\t") for line in parser.parse_args().queries.read_text().splitlines()]
    open_catalog()
    from errorkb.catalog.search import search

    right = 0
    for query, repo, message in rows:
        views = [hit.view for hit in search(query).hits(20)]
        texts = [f"{view.site.error_class}: {view.record.message}" for view in views]
        places = [
            place
            for place, (view, text) in enumerate(zip(views, texts, strict=True), 1)
            if re.search(repo, view.repo) and re.search(message, text, re.DOTALL)
        ]
        right += places[:1] == [1]
        if places[:1] != [1]:
            found = f"{views[0].repo} {texts[0]!r:.90}" if views else "nothing"
            print(f"{query}: wanted is at {places[:1] or 'none'}; first is {found}")
    print(f"first for {right} of {len(rows)}")


if __name__ == "__main__":
    main()
