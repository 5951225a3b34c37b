"""uv, whose errors start with `error:` or, in older releases, with `×`."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, starting_at, without
from errorkb.logs.jobs.output import OutputLine

FORMAT = ToolFormat("uv")

# `  cause: …`, `  ╰─▶ …`
_CAUSE = r"(?:cause:|Caused by:|[├╰]─▶|│) ?"


# `error: No solution found when resolving dependencies`
@FORMAT.on("No solution found when resolving", "(?:error:|×) (?=No solution found)")
def _conflict(at: Cursor, found: Found) -> None:
    lines = _explanation(at)
    at.report(ReportKind.VERDICT, [at.line, *without(_CAUSE, lines)], lines, start=found.end())


# ``error: Failed to build `glaze==1.0` ``, and under it the build's output
@FORMAT.on(
    "Failed to (?:download and )?build `", r"(?:error:|×) Failed to [a-z ]++`(?P<name>[^\s`]++)"
)
def _build_fails(at: Cursor, found: Found) -> None:
    lines = _explanation(at)
    output = starting_at(r"\[std(?:out|err)\]", lines)
    if output:
        hint = starting_at("(?:hint|help): ", output)
        at.claim([*lines[: len(lines) - len(output)], *hint])
        at.step_failed(f"building {found['name']}", at.line.number, output)
    else:
        at.report(ReportKind.VERDICT, [at.line, *without(_CAUSE, lines)], lines)


def _explanation(at: Cursor) -> list[OutputLine]:
    return at.after(only=r"$|(?<=\s)\S|hint: ")
