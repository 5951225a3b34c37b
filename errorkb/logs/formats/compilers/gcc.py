"""gcc, clang, MSVC and the many compilers that print errors as they do."""

from errorkb.logs.formats.compilers.diagnostics import report_diagnostic
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE
from errorkb.logs.jobs.cursor import Cursor

FORMAT = ToolFormat("compiler")

_PATH = r"(?P<path>(?:[A-Za-z]:)?[^\s:()]++)"
# `cart.c:3:12: note: …`, `cart.c: In function 'count':`
_CONTEXT = r"\S+: (?:note: |In |At | ++required )|In file included from|compilation terminated"


# `cart.c:3:12: error: 'mugs' undeclared`
@FORMAT.on(
    r"\d: (?:fatal )?error",
    rf"(?!\S+_test\.go:){_PATH}:{LINE}(?::\d++)?: (?:fatal )?error(?: \w++)?: ",
)
# `cart.cpp(3,12): error C2065: …`, `cart.cu(3): error: …`
@FORMAT.on(
    r"\d\) ?: (?:fatal )?error",
    rf"(?:\d++>)?(?P<path>[^()]++)\({LINE}(?:,\d++)*+\) ?: (?:fatal )?error:? ",
)
def _error(at: Cursor, found: Found) -> None:
    report_diagnostic(at, found, _CONTEXT)


# `2 errors generated.`, `cc1: all warnings being treated as errors`
@FORMAT.on(
    r"errors? generated\.|being treated as errors",
    r"(?:\d++ warnings? and )?\d++ errors? generated|\w++: \w++ warnings being treated as errors",
)
def _remark(at: Cursor, found: Found) -> None:
    if at.has_reported:
        at.claim()
