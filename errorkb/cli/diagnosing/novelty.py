"""Tells new problems from familiar ones, for --baseline and --follow."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from errorkb.reply import OtherText, ReplyFinding
from errorkb.vocabulary import MatchType, Role

# Numbers, addresses, ids and temporary names differ from run to run.
_VARYING = re.compile(
    r"\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}|0x[0-9a-f]+|[0-9a-f]{6,}|tmp\w{6,})\b|\d+", re.I
)


class Familiar:
    def __init__(self, diagnose: Callable[[str], Sequence[ReplyFinding]]) -> None:
        self._diagnose = diagnose
        self._identities: set[tuple[str, ...]] = set()

    def learn(self, findings: Iterable[ReplyFinding]) -> None:
        for finding in findings:
            self._identities.update(identities(finding))

    def new_among(self, findings: Iterable[ReplyFinding]) -> Iterator[ReplyFinding]:
        """A familiar finding may still have a new text among its variants, which then leads."""
        for finding in findings:
            new = tuple(each for each in finding.variants if self._is_new(finding, each.text))
            # Texts that were too many to list may be new, so they must not pass in silence.
            if self._is_new(finding, finding.text) or (finding.more_variants and not new):
                yield finding.replace(variants=new)
            elif new:
                yield self._by_itself(finding, new[0]).replace(variants=new[1:])

    def _is_new(self, finding: ReplyFinding, text: str) -> bool:
        return _identity(finding, text) not in self._identities

    def _by_itself(self, finding: ReplyFinding, variant: OtherText) -> ReplyFinding:
        """Diagnosed again, since the finding's values, check and advice are for its first text."""
        message = ": ".join(filter(None, (finding.error_class, variant.text)))
        unknown = finding.replace(
            record=None, match_type=MatchType.UNKNOWN, values=(), check=None, fixes=()
        )
        return next(iter(self._diagnose(message)), unknown).replace(
            role=finding.role,
            severity=finding.severity,
            error_class=finding.error_class,
            failure=finding.failure,
            file=variant.file or None,
            line=variant.line,
            end_line=variant.line,
            text=variant.text,
            count=1,
            spread=None,
            user_frame=None,
        )


def identities(finding: ReplyFinding) -> list[tuple[str, ...]]:
    """Of its own text, and then of its variants'."""
    texts = (finding.text, *(variant.text for variant in finding.variants))
    return [_identity(finding, text) for text in texts]


def _identity(finding: ReplyFinding, text: str) -> tuple[str, ...]:
    if finding.record and finding.role in (Role.WARNING, Role.INFO):
        return (finding.record.id,)
    # One record can be many problems: "No module named 'a'" is not "No module named 'b'".
    return (finding.error_class or "", _VARYING.sub("#", " ".join(text.split())))
