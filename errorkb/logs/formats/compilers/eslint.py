"""ESLint, and Biome."""

from errorkb.logs.events import Frame, ReportKind
from errorkb.logs.formats.frames import frame_of
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE
from errorkb.logs.jobs.cursor import Cursor, starting_at, without

FORMAT = ToolFormat("eslint")

_PROBLEM = r"\d++:\d++ ++(?:error|warning) "


# `  1:5  error  'mug' is never used  no-unused-vars`, under the file's name
@FORMAT.on(r"\d  +error  ", rf"{LINE}:\d++ ++error ++")
def _error(at: Cursor, found: Found) -> None:
    name = at.nearest_before(r"(?<!\s)(?P<path>\S.*\.\w++)$", 500)
    frames = [Frame(name["path"], int(found["line"]))] if name else []
    at.report(ReportKind.DIAGNOSTIC, [at.line], start=found.end(), frames=frames)


# `  1:12  warning  Missing semicolon  semi`
@FORMAT.on(r"\d  +warning  ", r"\d++:\d++ ++warning ")
def _warning(at: Cursor, found: Found) -> None:
    at.remember("warning")
    at.claim()


# `✖ 4 problems (3 errors, 1 warning)`
@FORMAT.on(r"problems? \(\d", r"✖ \d++ problems? \(")
def _total(at: Cursor, found: Found) -> None:
    at.claim(at.indented())


@FORMAT.on("ESLint found too many warnings", "ESLint found too many warnings")
def _too_many_warnings(at: Cursor, found: Found) -> None:
    warning = at.recall("warning")
    at.report(ReportKind.DIAGNOSTIC, [at.line, *filter(None, [warning])])


# Biome: `src/cart.ts:2:1 lint/suspicious/noDebugger ━━━━━`, then `  × This is …`
@FORMAT.on(" ━━━━━━", rf"(?P<path>[^\s:]++)(?::{LINE}:\d++)? (?:lint/|format|parse|assist/).* ━")
def _biome(at: Cursor, found: Found) -> None:
    lines = at.indented()
    if said := starting_at("[×✖] ", lines)[:1]:
        at.report(ReportKind.DIAGNOSTIC, without(". ", said), lines, frames=[frame_of(found)])
    else:
        at.claim(lines)
