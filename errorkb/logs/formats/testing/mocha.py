"""Mocha, and Playwright, which numbers its failures in the same way."""

import re

from errorkb.logs.formats.testing.javascript import report_javascript_test
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, first_fit, fit, up_to
from errorkb.logs.jobs.output import OutputLine

FORMAT = ToolFormat("mocha")

# `  1) shop`
_NUMBERED = r"\d++\) (?P<title>.+)"


# `  3 failing`, and then each failure
@FORMAT.on(" failing", r"\d++ failing$")
def _failures(at: Cursor, found: Found) -> None:
    at.remember("failures")
    at.tests_end(passed=False)


# Playwright: `  1) [chromium] › cart.spec.ts:5:1 › adds up`
@FORMAT.on(r"  \d+\) ", _NUMBERED)
def _test_fails(at: Cursor, found: Found) -> None:
    is_playwright = re.search(r"\.[cm]?[jt]sx?:\d+:\d+ › ", found["title"])
    if not (is_playwright or at.recall("failures")):
        return
    # A message's own further lines are not indented.
    lines = at.after(until=rf"(?<=\s){_NUMBERED}|\d++ (?:failed|passed|passing|flaky)\b", limit=300)
    frames = [n for n, line in enumerate(lines) if fit(r"at \S", line)]
    lines = lines[: frames[-1] + 1] if frames else at.indented()
    titles = [] if is_playwright or found["title"].endswith(":") else _titles(lines)
    test = " ".join([found["title"], *(line.text.strip() for line in titles)]).rstrip(":─ ")
    report_javascript_test(at, test, lines, len(titles))


# `  31 passing (20ms)`
@FORMAT.on(r" passing \(", r"\d++ passing \(")
def _total(at: Cursor, found: Found) -> None:
    at.forget("failures")
    if not first_fit(r"\d++ failing", at.after(limit=3)):
        at.tests_end(passed=True)


def _titles(lines: list[OutputLine]) -> list[OutputLine]:
    """The names of the inner suites and of the test, of which the last ends in a colon."""
    return lines[: len(up_to(r".*:$", lines[:10])) + 1]
