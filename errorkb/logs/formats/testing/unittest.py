"""Python's unittest, and Django's and nose's runners, which print the same."""

from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, first_fit, starting_at, up_to

FORMAT = ToolFormat("unittest")

_RULE = "={70}$"


# A rule, and under it `FAIL: test_total (shop.ShopTest.test_total)`
@FORMAT.on("={70}", _RULE)
def _test_fails(at: Cursor, found: Found) -> None:
    if title := first_fit(r"(?:FAIL|ERROR)(?: \[[\d.]++s\])?: (?P<test>.+)", at.after(limit=1)):
        lines = at.after(until=rf"{_RULE}|Ran \d++ tests? in")
        trace = up_to(r"-{20}|Stdout:$|Stderr:$", starting_at("-{70}$", lines)[1:])
        at.report_test(title["test"], lines, trace)


# `Ran 3 tests in 0.006s`, and under it `OK` or `FAILED (failures=1)`
@FORMAT.on(r"Ran \d+ tests? in ", r"Ran \d++ tests? in ")
def _total(at: Cursor, found: Found) -> None:
    lines = at.after(only=r"$|OK\b|FAILED \(", limit=2)
    at.claim(lines)
    at.tests_end(passed=bool(first_fit("OK", lines)))
