"""rustc and Clippy."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.frames import frame_of
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE
from errorkb.logs.jobs.cursor import Cursor, first_fit, starting_at, without

FORMAT = ToolFormat("rustc")

# The excerpt and the notes under a message.
_BODY = r"(?<=\s)\S|\d++ *+[|+~-]|\.\.\.|(?:help|note)\b"


# The message is the line before the place: ` --> src/lib.rs:3:5`
@FORMAT.on(r"--> [^\s:]+\.rs:\d", rf"--> (?P<path>.+?):{LINE}:\d++$")
def _diagnostic(at: Cursor, found: Found) -> None:
    head, lines = at.before(1), at.after(only=_BODY, until=r"(?:error|warning)[:\[]", limit=200)
    error = first_fit(r"error(?:\[\w++\])?: ", head)
    if error:
        # The label beside the carets often says more than the message: `^^^ expected `u32``
        label = without(r"\| [\s|_-]*+\^++ ", starting_at(r"\| [\s|_-]*+\^++ \S", lines)[:1])
        frames = [frame_of(found)]
        said = [*head, *label]
        at.report(ReportKind.DIAGNOSTIC, said, [*head, *lines], start=error.end(), frames=frames)
    else:
        # A warning's excerpt is source code, whatever words it holds.
        at.claim(lines)


@FORMAT.on(
    "aborting due to|rustc --explain|have detailed explanations",
    "error: aborting due to|For more information about|Some errors have detailed",
)
def _remark(at: Cursor, found: Found) -> None:
    if at.has_reported:
        at.claim()
