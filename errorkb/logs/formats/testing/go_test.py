"""`go test`, with or without -v, and testify's assertions."""

import re

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.frames import frame_of
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE
from errorkb.logs.jobs.cursor import Cursor, first_fit, fit, starting_at, up_to, without
from errorkb.logs.jobs.output import OutputLine

FORMAT = ToolFormat("go-test")

# `    shop_test.go:10: Total(1) = 2, want 1`
_LOGGED = rf"(?P<path>[\w./-]+\.go):{LINE}:(?: |$)"
_MARK = r"--- (?:FAIL|PASS|SKIP): |=== (?:RUN|CONT|NAME|PAUSE|FAIL)"
_COMPLAINT = r"(?i).*\b(?:want|expect|got|error|fail|mismatch|should|unable|cannot|not)"


# `--- FAIL: TestTotal/one (0.00s)`, and gotestsum's `=== FAIL: shop TestTotal (0.00s)`
@FORMAT.on("[-=] FAIL: ", r"(?:--- FAIL:|=== FAIL: \S++) (?P<test>\S++) \(")
def _test_fails(at: Cursor, found: Found) -> None:
    test = found["test"]
    lines = at.indented(until=_MARK)
    output = lines if first_fit(r"\S", lines) else _verbose_output(at, test)
    following = at.after(limit=len(lines) + 1)[len(lines) :]
    if first_fit("panic: ", following):
        at.report_test(test, at.after(until=r"FAIL\b|exit status", limit=400))
    elif first_fit(_LOGGED, output):
        _report(at, test, output)
    elif first_fit(rf"--- FAIL: {re.escape(test)}/", at.indented()):
        at.claim()
    else:
        at.report(ReportKind.SUMMARY, [at.line, *output], lines, test=test)


# `FAIL<TAB>example.org/shop<TAB>0.005s`
@FORMAT.on("FAIL\t", r"FAIL\t(?P<package>\S++)")
def _package_fails(at: Cursor, found: Found) -> None:
    at.step_failed(f"testing {found['package']}", at.outline.boundary + 1)
    at.claim([*at.before(2, only=r"FAIL$|exit status \d"), *at.after(only="FAIL$", limit=1)])


# `ok  <TAB>example.org/shop<TAB>0.004s`
@FORMAT.on("ok  \t", "ok  \t")
def _package_passes(at: Cursor, found: Found) -> None:
    at.step_passed()


def _verbose_output(at: Cursor, test: str) -> list[OutputLine]:
    """With -v, a test's lines are printed as it runs, under its name."""
    lines: list[OutputLine] = []
    run: list[OutputLine] = []
    for line in at.before(1000, until=rf"=== RUN ++{re.escape(test)}$|FAIL\t|ok  \t"):
        if fit(rf"=== (?:CONT|NAME) ++{re.escape(test)}$", line):
            lines += run
        run = [] if fit(_MARK, line) else [*run, line]
    return [line for line in reversed([*lines, *run]) if line.indent]


def _report(at: Cursor, test: str, output: list[OutputLine]) -> None:
    """t.Log and t.Error print alike, so the failure is the first that complains, or the last."""
    starts = [n for n, line in enumerate(output) if fit(_LOGGED, line)]
    entries = [output[a:b] for a, b in zip(starts, [*starts[1:], len(output)], strict=True)]
    asserted = [entry for entry in entries if first_fit("Error Trace:", entry)]
    complaining = [entry for entry in entries if first_fit(_COMPLAINT, entry)]
    entry = (asserted or complaining or entries[-1:])[0]
    place = fit(_LOGGED, entry[0])
    if asserted:
        said = without(r"Error:\s*+", up_to("Test:", starting_at("Error:", entry)))
    else:
        said = without(_LOGGED, entry)
    at.report(ReportKind.TEST, said, output, frames=[frame_of(place)] if place else [], test=test)
