"""apt."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, fit, starting_at, without

FORMAT = ToolFormat("apt")


# `E: Unable to locate package libpigment-dev`
@FORMAT.on("E: [A-Z][a-z]+[ -]", "E: (?=[A-Z][a-z])")
def _error(at: Cursor, found: Found) -> None:
    more = at.after(only="E: ", limit=40)
    unmet = at.before(40, only=r"(?<=\s)\S|The following packages have unmet")[::-1]
    unmet = starting_at("The following packages have unmet", unmet)
    if unmet:
        at.report(ReportKind.VERDICT, [*unmet, *without("E: ", [at.line])], [*unmet, *more])
    else:
        # dpkg has already said why.
        kind = ReportKind.SUMMARY if fit("E: Sub-process", at.line) else ReportKind.VERDICT
        at.report(kind, [at.line], more, start=found.end())
