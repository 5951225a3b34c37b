"""Formatters in their checking mode: Black, Ruff, isort, Prettier, rustfmt, gofmt, clang-format."""

import re

from errorkb.logs.events import Frame, ReportKind
from errorkb.logs.formats.frames import frame_of
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE
from errorkb.logs.jobs.cursor import Cursor, without

FORMAT = ToolFormat("formatter")

# A line of a difference: `+price(4)`, `@@ -1,8 +1,10 @@`
_CHANGE = r"$|(?<=\s)\S|[-+]|@@ |\\ No newline|index \w"


# `would reformat shop.py`
@FORMAT.on("ould reformat", r"[Ww]ould reformat:? (?P<path>\S.*)")
# `ERROR: /src/shop.py Imports are incorrectly sorted and/or formatted.`
@FORMAT.on("Imports are incorrectly sorted", r"ERROR: (?P<path>\S+) Imports are incorrectly")
def _file(at: Cursor, found: Found) -> None:
    at.report(ReportKind.DIAGNOSTIC, [at.line], frames=[frame_of(found)])


# `Diff in /src/lib.rs:1:`, `diff cart.go.orig cart.go`
@FORMAT.on("Diff in ", rf"Diff in (?P<path>.+?)(?::| at line ){LINE}:$")
@FORMAT.on(r"\.go\.orig ", r"diff (?:-u )?\S+\.go\.orig (?P<path>\S+)")
def _difference(at: Cursor, found: Found) -> None:
    lines = at.after(only=_CHANGE)
    changed = [line for line in lines if re.match(r"[-+](?![-+]{2} )", line.text)]
    at.report(ReportKind.DIAGNOSTIC, [at.line, *changed[:6]], lines, frames=[frame_of(found)])


# Any other difference is source code, whatever words it holds: `@@ -1,8 +1,10 @@`
@FORMAT.on(r"@@ -\d", r"(?<!\s)@@ -\d")
def _hunk(at: Cursor, found: Found) -> None:
    head, lines = at.before(2, only=r"\+\+\+ |--- ")[::-1], at.after(only=_CHANGE)
    changed = [line for line in lines if line.text.startswith(("-", "+"))]
    if head:
        at.report(ReportKind.SUMMARY, [*head, *changed[:8]], [*head, *lines])


# `[warn] Code style issues found in 2 files.`, under `[warn] cart.js` for each
@FORMAT.on("Code style issues found", r"\[warn\] (?=Code style issues found)")
def _prettier(at: Cursor, found: Found) -> None:
    files = at.before(200, only=r"\[warn\] \S++$")[::-1]
    names = without(r"\[warn\] ", files)
    frames = [Frame(line.text, 0) for line in names[:1]]
    at.report(ReportKind.DIAGNOSTIC, [at.line, *names], files, start=found.end(), frames=frames)
