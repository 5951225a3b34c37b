"""A package's releases as beads on a line, in stretches that work or fail."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from errorkb.fixes import Fix
from errorkb.reply import ReleaseSpan, ReplyFinding, Timeline
from errorkb.report.releases import span_name, span_state

# A longer run of releases is drawn with this many beads.
_MOST_BEADS = 9


@dataclass(frozen=True, slots=True)
class Beads:
    count: range
    # Empty unless these are the releases that the user may have.
    yours: str


@dataclass(frozen=True, slots=True)
class Stretch:
    # "works", "fails" or "unread"
    tone: str
    state: str
    first: str
    last: str
    releases: int
    beads: Sequence[Beads]


@dataclass(frozen=True, slots=True)
class DrawnTimeline:
    package: str
    stretches: Sequence[Stretch]
    # The fix that moves along this line, unless the page already leads with it.
    fix: Fix | None


def drawn_timelines(finding: ReplyFinding) -> list[DrawnTimeline]:
    timelines = finding.history.timelines if finding.history else ()
    return [
        DrawnTimeline(each.package, _stretches(each), _fix_for(each.package, finding.fixes[1:]))
        for each in timelines
    ]


def _stretches(timeline: Timeline) -> list[Stretch]:
    runs = [list(run) for _, run in groupby(timeline.spans, lambda span: span.works)]
    return [
        Stretch(
            tone={True: "works", False: "fails", None: "unread"}[run[0].works],
            state=span_state(timeline, run[0]),
            first=run[0].first,
            last=run[-1].last,
            releases=sum(span.count for span in run),
            beads=[_beads(span, len(run)) for span in run],
        )
        for run in runs
    ]


def _beads(span: ReleaseSpan, spans_in_stretch: int) -> Beads:
    count = min(span.count, _MOST_BEADS // spans_in_stretch or 1)
    return Beads(range(count), span_name(span) if span.is_yours else "")


def _fix_for(package: str, fixes: Sequence[Fix]) -> Fix | None:
    starts = tuple(package + mark for mark in "<>@")
    return next((fix for fix in fixes if "".join(fix.requirements).startswith(starts)), None)
