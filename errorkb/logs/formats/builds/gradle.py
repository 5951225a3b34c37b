"""Gradle, and the tests that it runs."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.frames import frame_of
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE, PLACE
from errorkb.logs.jobs.cursor import Cursor, first_fit, fit

FORMAT = ToolFormat("gradle")

_POINTS_ELSEWHERE = (
    r"> (?:There were failing tests|Compilation (?:failed|error)|Process '.*' finished with non-"
    r"|.*See log for more details)"
)


# `ShopTest > addsUp() FAILED`, with the exception indented under it
@FORMAT.on(" FAILED", r"(?!> Task )(?P<test>\S.* > .+) FAILED(?: \([\d.]++m?s\))?$")
def _test_fails(at: Cursor, found: Found) -> None:
    lines = at.indented()
    # By default there is no message: `java.lang.IllegalStateException at ShopTest.java:4`
    short = rf"(?:Caused by: )?(?P<name>[\w.$]++) at {PLACE}$"
    places = [place for line in lines if (place := fit(short, line))]
    if places:
        said = [line for line in lines if fit(short, line)]
        frames = [frame_of(places[0])]
        at.report(ReportKind.TEST, said, lines, frames=frames, test=found["test"])
    else:
        at.report_test(found["test"], lines)


# `> Task :api:test FAILED`
@FORMAT.on(" FAILED", r"(?:> Task )?(?P<task>:\S++) FAILED$")
def _task_fails(at: Cursor, found: Found) -> None:
    at.step_failed(f"task {found['task']}")
    at.claim()


# `* What went wrong:`
@FORMAT.on("What went wrong:", r"\* What went wrong:$")
def _build_fails(at: Cursor, found: Found) -> None:
    lines = at.after(until=r"\* (?:Try|Exception is|Get more help)|BUILD FAILED|={20}", limit=200)
    where = at.nearest_before(rf"\w++ file '(?P<path>.+)' line: {LINE}", 3)
    kind = ReportKind.SUMMARY if first_fit(_POINTS_ELSEWHERE, lines) else ReportKind.VERDICT
    at.report(kind, lines, lines, frames=[frame_of(where)] if where else [])


# What follows the explanation only repeats it, or says how to see more.
@FORMAT.on(r"\* Try:|\* Exception is:", r"\* (?:Try|Exception is):$")
def _advice(at: Cursor, found: Found) -> None:
    at.claim(
        at.after(until=r"\* (?:Get more|What went|Where)|BUILD FAILED|={20}|\d++: Task failed")
    )


@FORMAT.on(
    "FAILURE: Build |BUILD FAILED in |tests completed, |: Task failed with an",
    r"FAILURE: Build |BUILD FAILED in |\d++ tests completed, |\d++: Task failed with an",
)
def _remark(at: Cursor, found: Found) -> None:
    if fit("BUILD FAILED|FAILURE: ", at.line) and not at.has_reported:
        at.step_failed("")
    at.claim()


@FORMAT.on("BUILD SUCCESSFUL", "BUILD SUCCESSFUL")
def _build_passes(at: Cursor, found: Found) -> None:
    at.step_passed()
