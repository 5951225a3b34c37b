"""Each template, rendered with sample values, should find its own template first.

    python -m benchmarks.matching.templates HOME REPO... [--show]

Every record of HOME competes. A message is logged as its site would log it, with no stack.
"""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.matching.data import catalog_entries, rendered
from errorkb.logs import LogInput
from errorkb.matcher import Entry, Index, Matcher, MatchType, Options
from errorkb.vocabulary import Origin

_MIN_LITERAL = 20
_TEAM_TEMPLATES = 2000
_TEAM_LINES = 100_000


def logged(entry: Entry, chance: random.Random) -> str:
    place, message = entry.places[0], rendered(entry.template, chance)
    if place.error_class and place.kind != "log":
        return f"{place.error_class}: {message}"
    return f"{place.severity.upper()} 01-08 09:41:50 {message}"


def round_trip(matcher: Matcher, entries: Sequence[Entry], repo: str, *, show: bool) -> None:
    by_id, chance = {entry.id: entry for entry in entries}, random.Random(1)
    own = {
        entry.template.key: entry
        for entry in entries
        if entry.repo == repo
        and entry.has_message
        and entry.template.literal_length >= _MIN_LITERAL
    }
    right = 0
    for key, entry in own.items():
        log = logged(entry, chance)
        findings = matcher.diagnose([LogInput.of(log)], Options()).findings[:1]
        found = [by_id[i] for f in findings for i in (f.record_id, *f.other_record_ids) if i]
        if any(other.template.key == key for other in found):
            right += 1
        elif show:
            print(f"  {log!r:.200}", *(f"{e.template.spell()!r:.200}" for e in found[:1]))
    print(f"{repo}: {right:,} of {len(own):,} templates, {right / max(1, len(own)):.2%}")


def team_counts(entries: Sequence[Entry]) -> None:
    """Real one-line templates, imported as a team's own, on INFO lines of one large log."""
    chance = random.Random(2)
    distinct = {e.template.key: e for e in entries if e.has_message and _is_one_line(e)}
    chosen = chance.sample(list(distinct.values()), min(_TEAM_TEMPLATES, len(distinct)))
    lines = chance.choices(chosen, [1 / rank for rank in range(1, len(chosen) + 1)], k=_TEAM_LINES)
    log = "".join(
        f"2026-01-08 09:41:{n % 60:02},{n % 1000:03} INFO [pool-{n % 7}] shop.app: "
        f"{rendered(entry.template, chance)}\n"
        for n, entry in enumerate(lines)
    )
    matcher = Matcher([Index.build(map(_as_imported, chosen))])
    findings = matcher.diagnose([LogInput.of(log)], Options(limit=0)).findings
    counted = Counter({f.record_id: f.count for f in findings if f.match_type is MatchType.PATTERN})
    expected: Counter[str | None] = Counter(entry.id for entry in lines)
    wrong = max((expected - counted).total(), (counted - expected).total())
    print(
        f"{len(chosen):,} imported templates: {1 - wrong / len(lines):.2%} of {len(lines):,} lines"
    )


def _is_one_line(entry: Entry) -> bool:
    return entry.template.has_words and all(text.isprintable() for text in entry.template.literals)


def _as_imported(entry: Entry) -> Entry:
    place = replace(entry.places[0], kind="", error_class="")
    return Entry(entry.id, "acme/shop", entry.template, (place,), origin=Origin.IMPORTED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("repos", nargs="+", metavar="repo")
    parser.add_argument("--show", action="store_true", help="print each miss")
    args = parser.parse_args()
    entries = catalog_entries(args.home)
    matcher = Matcher([Index.build(entries)])
    for repo in args.repos:
        round_trip(matcher, entries, repo, show=args.show)
    team_counts(entries)


if __name__ == "__main__":
    main()
