"""Scores the first finding of each log in a file of labelled cases.

    python -m benchmarks.matching.accuracy CASES.jsonl [--url URL]

Each line of the file is an object with these keys:

    log        the log's text; or `file`, its path from the cases' folder
    fragment   a piece of the cause's message, or null for a healthy log
    id         optional: a name to print if the case is missed
    in_corpus  optional: whether the cause's library is scanned. With this key, the fragment must be
               fixed text of the message, and a record that lacks it counts as wrong.
    where      optional: "path:line" of the site, for a cause with no message of its own
    causes     optional: how many causes the log has

The logs go to the catalog in ERRORKB_HOME, or to the server at URL.
"""

import argparse
import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import errorkb
from benchmarks.harness.processes import direct_session

Json = dict[str, Any]

# Releases reword messages, so a long fragment need only be mostly there.
_LONG_FRAGMENT = 20
_SHARE_FOUND = 0.85
_SHORTEST_PIECE = 5
_LINES_APART = 3
_WRITTEN = ("team", "imported", "bundled")


def judge(case: Json, findings: list[Json]) -> dict[str, bool]:
    """Whether the case counts towards each figure that applies to it."""
    causes = [finding for finding in findings if finding["role"] == "cause"]
    if case["fragment"] is None:
        return {"healthy": not causes, "wrong": any(cause["record"] for cause in causes)}
    first = findings[0] if findings else {}
    record = first.get("record") or {}
    is_identified = bool(record) and (
        holds(record["errorMessage"], case["fragment"]) or _is_at(record, case.get("where"))
    )
    is_located = is_identified or holds(first.get("text", ""), case["fragment"])
    is_right = is_identified if "in_corpus" in case else is_located
    is_advised = is_right and record.get("solutions") and record["adviceOrigin"] in _WRITTEN
    marks = {
        "located": is_located,
        "advised": bool(is_advised),
        "wrong": bool(record) and not is_right,
    }
    if case.get("in_corpus"):
        marks["identified"] = is_identified
    if "causes" in case:
        marks["clean"] = len(causes) == case["causes"]
    return marks


def holds(text: str, fragment: str) -> bool:
    text, fragment = ("".join(filter(str.isalnum, each.lower())) for each in (text, fragment))
    if len(fragment) < _LONG_FRAGMENT or fragment in text:
        return fragment in text
    pieces = SequenceMatcher(None, fragment, text, autojunk=False).get_matching_blocks()
    found = sum(piece.size for piece in pieces if piece.size >= _SHORTEST_PIECE)
    return found >= _SHARE_FOUND * len(fragment)


def _is_at(record: Json, where: str | None) -> bool:
    if not (where and record["lineNumber"]):
        return False
    path, _, line = where.rpartition(":")
    is_same_file = Path(path).parts[-2:] == Path(record["filePath"]).parts[-2:]
    return is_same_file and abs(record["lineNumber"] - int(line)) <= _LINES_APART


def read_cases(path: Path) -> Iterator[tuple[Json, bytes]]:
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        try:
            case = {"id": f"line {number}", **json.loads(line)}
            file = path.parent / case["file"] if "file" in case else None
            log = file.read_bytes() if file else case["log"].encode()
            yield case | {"fragment": case["fragment"]}, log
        except KeyError as error:
            raise SystemExit(f"{path}:{number}: the key {error} is missing") from error
        except (OSError, TypeError, ValueError) as error:
            raise SystemExit(f"{path}:{number}: {error}") from error


def findings_of(log: bytes, url: str | None) -> list[Json]:
    if not url:
        return list(errorkb.diagnose(log)["findings"])
    response = direct_session().post(f"{url.rstrip('/')}/api/match", data=log, timeout=300)
    response.raise_for_status()
    return list(response.json()["findings"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", type=Path)
    parser.add_argument("--url")
    args = parser.parse_args()
    figures: dict[str, list[bool]] = {}
    for case, log in read_cases(args.cases):
        findings = findings_of(log, args.url)
        marks = judge(case, findings)
        for name, mark in marks.items():
            figures.setdefault(name, []).append(mark)
        if marks["wrong"] or not marks.get("located", marks.get("healthy")):
            found = findings[0]["text"] if findings else None
            print(f"missed {case['id']}: wanted {case['fragment']!r:.80}, found {found!r:.80}")
    for name, counted in sorted(figures.items()):
        print(f"{name}: {sum(counted)} of {len(counted)} ({sum(counted) / len(counted):.1%})")


if __name__ == "__main__":
    main()
