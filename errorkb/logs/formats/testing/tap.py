"""TAP, as Node's own test runner prints it, and tape and Bats."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.frames import frame_of
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE
from errorkb.logs.jobs.cursor import Cursor, first_fit, starting_at, up_to, without

FORMAT = ToolFormat("tap")


# `not ok 1 - adds up`, and under it a YAML block or comments
@FORMAT.on(r"not ok \d", r"not ok \d++ (?:- )?(?P<test>(?:(?!# (?:TODO|SKIP)).)*+)$")
def _test_fails(at: Cursor, found: Found) -> None:
    lines = at.indented() or at.after(only="# (?!Subtest)")
    if first_fit("failureType: 'subtestsFailed'", lines):
        at.claim(lines)
        return
    error = up_to(r"(?:code|name|stack|expected): ", starting_at("error: ", lines))
    said = [
        line._replace(text=line.text.strip(" '")) for line in without(r"error: (?:\|-)?", error)
    ]
    places = starting_at("stack: ", lines) or lines
    place = first_fit(rf"(?:.*['( ])?(?P<path>(?!node:)[^\s'(]+?):{LINE}:\d", places)
    frames = [frame_of(place)] if place else []
    at.report(ReportKind.TEST, said or [at.line, *lines], lines, frames=frames, test=found["test"])
