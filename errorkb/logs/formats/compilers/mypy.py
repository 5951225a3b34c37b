"""mypy and Pyright."""

from errorkb.logs.formats.compilers.diagnostics import report_diagnostic
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE
from errorkb.logs.jobs.cursor import Cursor

FORMAT = ToolFormat("mypy")


# `shop.py:5: error: Incompatible return value type  [return-value]`, `shop.py:5:12 - error: …`
@FORMAT.on(
    r"\.pyi?:[\d:]*(?: -)? error: ",
    rf"(?P<path>\S+\.pyi?)(?::{LINE})?(?::\d++)*+(?::| -) error: ",
)
def _error(at: Cursor, found: Found) -> None:
    # With --pretty, a message is wrapped, and the error's code ends it.
    code = r"(?!\S+: (?:error|note): )(?<!\s).*\[[a-z-]++\]$"
    report_diagnostic(at, found, rf"\S+: note: |{code}", said=code)
