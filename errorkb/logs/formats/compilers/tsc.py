"""The TypeScript compiler."""

from errorkb.logs.formats.compilers.diagnostics import report_diagnostic
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE
from errorkb.logs.jobs.cursor import Cursor

FORMAT = ToolFormat("tsc")


# `cart.ts(1,7): error TS2322: …`, `cart.ts:1:7 - error TS2322: …`, `error TS5023: …`
@FORMAT.on(
    r"error TS\d",
    rf"(?:Error: )?(?:(?P<path>\S.*?)[(:]{LINE}[,:]\d++(?:\):| -) )?error (?=TS\d++: )",
)
def _error(at: Cursor, found: Found) -> None:
    report_diagnostic(at, found, r"$|\d++ ", said=r"(?<=\s\s)[A-Z][a-z]++ ")


# `Found 2 errors in the same file, starting at: cart.ts:1`
@FORMAT.on(r"Found \d+ error", r"Found \d++ errors?\b")
def _total(at: Cursor, found: Found) -> None:
    if at.has_reported:
        at.claim()
