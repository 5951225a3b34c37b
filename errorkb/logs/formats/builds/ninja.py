"""Ninja."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, first_fit

FORMAT = ToolFormat("ninja")


# `FAILED: cart.o`, then the command and its output
@FORMAT.on("FAILED: ", r"FAILED: (?:\[code=\d++\] )?(?P<target>\S+)")
def _target_fails(at: Cursor, found: Found) -> None:
    progress = r"\[\d++/\d++\] |ninja: "
    output = at.after(until=f"{progress}|FAILED: ", limit=1000)
    following = at.after(limit=len(output) + 1)[len(output) :]
    if at.nearest_before(progress, 2) or first_fit(progress, following):
        target = found["target"]
        # Older releases print the command on the first line.
        command = [line for line in output[:1] if "." in target and target in line.text]
        at.claim(command)
        at.step_failed(f"ninja {target}", at.line.number, output[len(command) :])


@FORMAT.on("ninja: build stopped", "ninja: build stopped")
def _stops(at: Cursor, found: Found) -> None:
    at.report(ReportKind.SUMMARY, [at.line])
