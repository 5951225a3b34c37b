"""`cargo test`."""

from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, starting_at

FORMAT = ToolFormat("cargo-test")

_TITLE = r"---- (?P<test>.+) stdout ----$"


# `running 3 tests`
@FORMAT.on(r"running \d+ test", r"running \d++ tests?$")
def _run_starts(at: Cursor, found: Found) -> None:
    at.remember("start")


# `---- adds_up stdout ----`
@FORMAT.on(" stdout ----", _TITLE)
def _test_fails(at: Cursor, found: Found) -> None:
    lines = at.after(until=f"{_TITLE}|failures:$|successes:$|test result: ")
    trace = starting_at(r"thread '.*panicked at|Error: |error(?:\[\w++\])?: .*", lines)
    panic = starting_at(r"thread '.*panicked at", lines)
    at.report_test(found["test"], lines, panic or trace or lines)


# `test result: FAILED. 0 passed; 3 failed`
@FORMAT.on("test result: ", r"test result: (?:(?P<ok>ok)|FAILED)\. ")
def _total(at: Cursor, found: Found) -> None:
    at.tests_end(passed=bool(found["ok"]))


@FORMAT.on("test failed, to rerun", r"error: (?:doc)?test failed, to rerun")
def _remark(at: Cursor, found: Found) -> None:
    if at.has_reported:
        at.claim()
