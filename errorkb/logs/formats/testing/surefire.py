"""JUnit and TestNG under Maven's Surefire and Failsafe."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, first_fit, fit, starting_at, up_to, without

FORMAT = ToolFormat("surefire")

_ERROR = r"(?:[\d:.,]++ )?\[ERROR\](?: |$)"


# `[ERROR] shop.ShopTest.addsUp -- Time elapsed: 0.1 s <<< FAILURE!`, and under it the exception
@FORMAT.on(
    "<<< (?:FAILURE|ERROR)!",
    rf"(?:{_ERROR})?(?:Tests run: |(?P<test>.+?) ++(?:-- )?Time elapsed: .*<<< )",
)
def _test_fails(at: Cursor, found: Found) -> None:
    if not found["test"]:
        at.claim()
        return
    lines = at.after(until=r"(?:[\d:.,]++ )?\[(?:INFO|ERROR|WARNING)\]|.*<<< |Running |Results :")
    stack = starting_at(r"at \S", lines)
    lines = lines[: len(lines) - len(stack) + len(up_to("$", stack))]
    at.remember("reported")
    at.report_test(found["test"], lines)


# `[ERROR] Failures: `, and under it a line for each test: `[ERROR]   ShopTest.addsUp:4 expected…`
@FORMAT.on(
    r"\] (?:Failures|Errors): |Failed tests:|Tests in error:",
    rf"{_ERROR}(?:Failures|Errors):$|Failed tests:|Tests in error:",
)
def _summary(at: Cursor, found: Found) -> None:
    lines = at.after(until=rf"(?:{_ERROR})?Tests run: ", limit=500)
    total = at.after(limit=len(lines) + 1)[len(lines) :]
    if not first_fit(rf"(?:{_ERROR})?Tests run: ", total):
        return
    at.claim([*lines, *total])
    for line in without(_ERROR, lines) if not at.recall("reported") else ():
        if entry := fit(r"(?P<test>[\w.$]++\S*?)(?::\d\S*+|:)? (?:» )?(?=\S)", line):
            at.report(ReportKind.TEST, [line], [line], start=entry.end(), test=entry["test"])
