"""Ruff, and the Python linters that print as its concise format does: Flake8, Pylint."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.compilers.diagnostics import report_diagnostic
from errorkb.logs.formats.frames import frame_of
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE
from errorkb.logs.jobs.cursor import Cursor

FORMAT = ToolFormat("ruff")


# `shop.py:2:8: F401 'sys' imported but unused`
@FORMAT.on(
    r"\.pyi?:\d+:\d+: ",
    rf"(?P<path>\S+\.pyi?):{LINE}:\d++: (?=[A-Z]++\d{{3,4}}\b|SyntaxError|invalid-syntax)",
)
def _error(at: Cursor, found: Found) -> None:
    report_diagnostic(at, found)


# The message is the line before the place: ` --> shop.py:2:8`
@FORMAT.on(r"--> [^\s:]+\.(?:pyi?|ipynb):", rf"--> (?P<path>\S+?):(?:cell \d++:)?{LINE}:\d++$")
def _error_with_excerpt(at: Cursor, found: Found) -> None:
    head, lines = at.before(1), at.after(until="$", limit=200)
    at.report(ReportKind.DIAGNOSTIC, head, [*head, *lines], frames=[frame_of(found)])
