"""Spring Boot's analysis of why an application did not start."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, starting_at, up_to

FORMAT = ToolFormat("spring")


# `APPLICATION FAILED TO START`, then `Description:` and `Action:`
@FORMAT.on("APPLICATION FAILED TO START", "APPLICATION FAILED TO START$")
def _cannot_start(at: Cursor, found: Found) -> None:
    lines = at.after(until=r"\d{4}-\d\d-\d\d|\[[A-Z]++\]|Process finished|> Task ", limit=60)
    description = up_to("Action:", starting_at("Description:", lines)[1:])
    at.report(ReportKind.VERDICT, description, lines)


# Logged as a warning, although it ends the start. The innermost exception is the last in the line.
@FORMAT.on("cancelling refresh attempt: ", r".*(?:nested exception is|refresh attempt:) ")
def _refresh_cancelled(at: Cursor, found: Found) -> None:
    innermost = [at.line._replace(text=at.line.text[found.end() :])]
    at.report(ReportKind.STATUS, innermost, like=at.exception_on(innermost))
