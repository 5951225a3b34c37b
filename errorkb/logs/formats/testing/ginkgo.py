"""Ginkgo."""

import re

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.frames import frame_of
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import PLACE
from errorkb.logs.jobs.cursor import Cursor, first_fit, starting_at, up_to, without

FORMAT = ToolFormat("ginkgo")

_FAILED = r"\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED)\] "


# `• [FAILED] [0.001 seconds]`, then the spec's name, and `[FAILED] Expected …`
@FORMAT.on(r"\[(?:FAILED|PANICKED|TIMEDOUT)\]", rf"(?:•|\[\w++\]) {_FAILED}(?:- \S++ )?\[")
def _spec_fails(at: Cursor, found: Found) -> None:
    lines = at.after(until="-{30}$")
    # The timeline mentions the failure first, without its message.
    failure = starting_at(rf"{_FAILED}(?!in \[)", lines)
    said = without(_FAILED, up_to(r"In \[.*\] at: ", failure))
    place = first_fit(rf"In \[.*\] at: {PLACE}", failure)
    test = re.sub(r"\[It\] ", "", lines[0].text) if lines else ""
    at.report(ReportKind.TEST, said, lines, frames=[frame_of(place)] if place else [], test=test)


# `Summarizing 1 Failure:`
@FORMAT.on(r"Summarizing \d", r"Summarizing \d++ Failures?:")
def _summary(at: Cursor, found: Found) -> None:
    if at.has_reported:
        at.claim(at.after(until="FAIL$", only=r"$|(?<=\s)\S|Ran \d|FAIL!|--- FAIL"))
