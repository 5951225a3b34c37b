"""Terraform's and OpenTofu's errors."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.frames import frame_of
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE
from errorkb.logs.jobs.cursor import Cursor, starting_at, without

FORMAT = ToolFormat("terraform")


# `│   on outputs.tf line 31, in output "address":`, under `│ Error: …`
@FORMAT.on(r"\.tf line \d", rf"│? *+on (?P<path>\S+\.tf) line {LINE}")
def _error(at: Cursor, found: Found) -> None:
    before = at.before(6, until="╷")[::-1]
    head = starting_at("(?:│ )?Error: ", before)
    if head:
        lines = at.after(only="│", limit=60)
        explanation = [line for line in without("│ ?", lines) if not line.indent]
        said = [*without("(?:│ )?Error: ", head[:1]), *explanation]
        at.report(ReportKind.DIAGNOSTIC, said, [*head, *lines], frames=[frame_of(found)])
