"""pytest. `logs/pytest_output.py` reads the tracebacks within its reports."""

import re

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, first_fit, up_to

FORMAT = ToolFormat("pytest")

_TITLE = r"_++ (?P<title>\S.*?) _++$"
_SECTION = r"={3,}+ .* ={3,}+$|={20}|-{3,}+ (?:coverage|generated \w++ file)|!{5}"
_COUNTS = r"\d++ (?:failed|passed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun)"


@FORMAT.on("test session starts", "=++ test session starts =")
def _session_starts(at: Cursor, found: Found) -> None:
    at.remember("start")
    at.forget("reported")


# `==== FAILURES ====`
@FORMAT.on(
    "= (?:FAILURES|ERRORS|PASSES|XFAILURES|RERUNS) =", r"=++ (?:(?P<failed>FAILURES|ERRORS)|\w++) ="
)
def _section(at: Cursor, found: Found) -> None:
    at.forget("passes") if found["failed"] else at.remember("passes")
    at.claim()


# `____ test_total ____`, `____ ERROR at setup of test_bowl ____`
@FORMAT.on(r"___ [^\s_]|_ ERROR |_ [Tt]est", _TITLE)
def _test_fails(at: Cursor, found: Found) -> None:
    lines = at.after(until=rf"(?!_ _ ){_TITLE}|{_SECTION}")
    trace = up_to("-{3,}+ Captured ", lines)
    test = re.sub(r"ERROR (?:at \w++ of|collecting) ", "", found["title"])
    if at.recall("passes"):
        at.claim(lines)
    elif first_fit(r"E(?: {3}|$)|Traceback \(", trace) or at.nearest_before("=++ [A-Z]++ =", 1):
        at.remember("reported")
        is_raised = first_fit(r"E(?: {3}|$)|Traceback \(", trace)
        at.report_test(test, lines, [at.line, *trace] if is_raised else trace)


# `FAILED test_shop.py::test_total - assert 5 == 4`
@FORMAT.on(
    r"(?:FAILED|ERROR) (?:\[[\d.]+s\] )?[\w/.\\-]+\.py",
    r"(?:FAILED|ERROR) (?:\[[\d.]++s\] )?(?P<test>\S+\.py(?:::.+?)?)(?: - (?P<message>.+))?$",
)
def _summary_line(at: Cursor, found: Found) -> None:
    if at.recall("reported"):
        # On CI, the whole of a long message is repeated here.
        more = at.after(until=rf"(?:FAILED|ERROR|SKIPPED|XFAIL) |{_SECTION}|{_COUNTS}", limit=200)
        at.claim(more if at.nearest_before("=++ short test summary", 500) else ())
    elif found["message"]:
        at.report_test(found["test"], [], [at.line._replace(text=found["message"])])
    else:
        at.report(ReportKind.SUMMARY, [at.line], test=found["test"])


# `==== 1 failed, 31 passed in 0.71s ====`
@FORMAT.on(
    r"(?:passed|failed|errors?|warnings?|skipped|deselected|rerun) in \d",
    rf"(?:=++ )?(?P<counts>(?:{_COUNTS},? )++)in \d",
)
def _total(at: Cursor, found: Found) -> None:
    at.forget("passes")
    has_failed = re.search(r"\d (?:failed|error)", found["counts"])
    at.tests_end(passed=not (has_failed or at.nearest_before("!{5}", 4)))


# `FAIL Required test coverage of 90% not reached. Total coverage: 88%`
@FORMAT.on("FAIL Required test coverage", "FAIL (?=Required test coverage)")
def _coverage(at: Cursor, found: Found) -> None:
    at.report(ReportKind.VERDICT, [at.line], start=found.end())
