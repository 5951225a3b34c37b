"""CTest, and GoogleTest."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.frames import frame_of
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import PLACE
from errorkb.logs.jobs.cursor import Cursor, first_fit, starting_at, up_to

FORMAT = ToolFormat("ctest")


# `2/2 Test #2: adds_up ....***Failed    0.00 sec`, and with --output-on-failure its output
@FORMAT.on(r"\*\*\*(?:Failed|Exception|Timeout|Not Run)", r"\d++/\d++ Test ++#\d++: (?P<test>\S++)")
def _test_fails(at: Cursor, found: Found) -> None:
    output = at.after(until=r"Start ++\d++: |\d++/\d++ Test |\d++% tests passed")
    complaints = starting_at(r"(?i).*\b(?:fail|error|assert|expected)", output)
    if first_fit(r"\[ RUN  ", output):
        at.claim()
    elif any(line.text for line in output):
        at.report_test(found["test"], output, up_to("$", complaints) or output)
    else:
        at.report(ReportKind.SUMMARY, [at.line], test=found["test"])


# `shop_test.cc:12: Failure`
@FORMAT.on(r"\d: Failure", rf"{PLACE}: Failure$")
def _expectation_fails(at: Cursor, found: Found) -> None:
    lines = at.after(until=r"\[ ++(?:FAILED|OK|RUN) ++\]|\S+: Failure$", limit=100)
    run = at.nearest_before(r"\[ RUN ++\] (?P<test>\S++)")
    at.report(
        ReportKind.TEST, lines, lines, frames=[frame_of(found)], test=run["test"] if run else ""
    )


# `50% tests passed, 1 tests failed out of 2`
@FORMAT.on("% tests passed", r"(?P<share>\d++)% tests passed(?:, (?P<failed>[1-9]))?")
def _total(at: Cursor, found: Found) -> None:
    at.tests_end(passed=not found["failed"])


@FORMAT.on("The following tests FAILED:", "The following tests FAILED:")
def _summary(at: Cursor, found: Found) -> None:
    lines = at.after(only=r"\d++ - |Errors while running CTest")
    at.report(ReportKind.SUMMARY, [at.line, *lines], lines)
