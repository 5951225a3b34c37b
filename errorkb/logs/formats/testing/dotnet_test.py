"""xUnit, NUnit and MSTest under `dotnet test`."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.frames import trailing_frame
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, first_fit, up_to

FORMAT = ToolFormat("dotnet-test")


# `  Failed Shop.CartTests.AddsUp [12 ms]`, then `Error Message:` and `Stack Trace:`
@FORMAT.on("  Failed [A-Za-z]", r"Failed (?P<test>\S.*) \[[^\]]++\]$")
def _test_fails(at: Cursor, found: Found) -> None:
    lines = at.after(
        until=r"(?:Failed|Passed|Skipped)[ !]|\[xUnit|Test Run |Results File", limit=300
    )
    if not first_fit("Error Message:", lines[:1]):
        return
    message = up_to("Stack Trace:", lines[1:])
    frames = [frame for line in reversed(lines) if (frame := trailing_frame(line.text))]
    # `System.FormatException : …`
    head = [line._replace(text=line.text.replace(" : ", ": ", 1)) for line in message[:1]]
    like = at.exception_on(head)
    said = [*head, *message[1:]]
    at.report(ReportKind.TEST, said, lines, frames=frames, test=found["test"], like=like)


# `Failed!  - Failed:     1, Passed:    31`
@FORMAT.on("ed!  - Failed: ", "(?:(?P<ok>Passed)|Failed)!  - Failed: ")
def _total(at: Cursor, found: Found) -> None:
    at.tests_end(passed=bool(found["ok"]))
