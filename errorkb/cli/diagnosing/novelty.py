"""Telling new problems from familiar ones, for --baseline and --follow."""

import re
from collections.abc import Callable, Iterable, Iterator

from errorkb.report.cards import Json

# Numbers, addresses, ids and temporary names differ from run to run.
_VARYING = re.compile(
    r"\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}|0x[0-9a-f]+|[0-9a-f]{6,}|tmp\w{6,})\b|\d+", re.I
)


class Familiar:
    def __init__(self, diagnose: Callable[[str], list[Json]]) -> None:
        self._diagnose = diagnose
        self._identities: set[tuple[str, ...]] = set()

    def learn(self, findings: Iterable[Json]) -> None:
        for finding in findings:
            for occurrence in (finding, *finding.get("variants", [])):
                self._identities.add(_identity(finding, occurrence["text"]))

    def new_among(self, findings: Iterable[Json]) -> Iterator[Json]:
        """At most one for each finding, since a new error may be grouped behind a familiar one."""
        for finding in findings:
            occurrences = (finding, *finding.get("variants", []))
            new = [o for o in occurrences if _identity(finding, o["text"]) not in self._identities]
            if new:
                own = finding if new[0] is finding else self._by_itself(finding, new[0])
                yield own | {"variants": new[1:]}

    def _by_itself(self, finding: Json, variant: Json) -> Json:
        """The finding's values, check and advice are about its first text, not this one."""
        message = ": ".join(filter(None, (finding["errorClass"], variant["text"])))
        unknown: Json = {"record": None, "matchType": "unknown", "values": [], "check": None}
        alone = next(iter(self._diagnose(message)), finding | unknown)
        kept = {key: finding[key] for key in ("role", "severity", "errorClass", "failure")}
        place = {
            "file": variant["file"] or None,
            "line": variant["line"],
            "endLine": variant["line"],
        }
        return alone | kept | place | {"text": variant["text"], "count": 1, "userFrame": None}


def _identity(finding: Json, text: str) -> tuple[str, ...]:
    if finding["record"] and finding["role"] in ("warning", "info"):
        return (finding["record"]["id"],)
    # One record can be many problems: "No module named 'a'" is not "No module named 'b'".
    return (finding["errorClass"] or "", _VARYING.sub("#", " ".join(text.split())))
