"""Whether scanned records hold reported messages. See benchmarks.scanning.scan."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

from errorkb.matcher import Entry

_LONG = 20
_BLOCK = 5
_NEARLY_ALL = 0.85
_NEAR_LINES = 3


def scanned(entries: Sequence[Entry]) -> list[Entry]:
    """Bundled records don't count: they would hide what the scanner misses."""
    return [entry for entry in entries if any(place.kind for place in entry.places)]


def coverage(entries: Sequence[Entry], cases_file: Path) -> None:
    records = scanned(entries)
    print(f"{len(records):,} scanned records")
    texts = {_squeezed(entry.template.spell()) for entry in records}
    places = {
        (_tail(each.path), each.line) for entry in records for each in entry.places if each.kind
    }
    cases = [json.loads(line) for line in cases_file.read_text().splitlines()]
    wanted = [case for case in cases if case["in_corpus"]]
    found: Counter[str] = Counter()
    for case in wanted:
        path, _, line = case["where"].rpartition(":")
        nearby = range(int(line) - _NEAR_LINES, int(line) + _NEAR_LINES + 1)
        if _is_held(_squeezed(case["fragment"]), texts):
            found["text"] += 1
        elif any((_tail(path), number) in places for number in nearby):
            found["place"] += 1
        else:
            print(f"no record for {case['id']}: {case['fragment']!r}")
    print(f"records for {found.total()} of {len(wanted)} cases, {found['place']} by place alone")


def _squeezed(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def _tail(path: str) -> tuple[str, ...]:
    return tuple(path.split("/")[-2:])


def _is_held(fragment: str, texts: set[str]) -> bool:
    """Whether a record has the fragment. Most of a long one will do, as wording changes."""
    if any(fragment in text for text in texts):
        return True
    return len(fragment) >= _LONG and any(
        _shared(fragment, text) >= _NEARLY_ALL * len(fragment) for text in texts
    )


def _shared(fragment: str, text: str) -> int:
    blocks = SequenceMatcher(None, fragment, text, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size >= _BLOCK)
