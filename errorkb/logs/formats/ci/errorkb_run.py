"""`errorkb run`, which adds a line to a command's output to say that the command failed."""

from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor

FORMAT = ToolFormat("errorkb-run")


# `errorkb: the command exited with 2.`
@FORMAT.on("errorkb: the command exited", r"errorkb: the command exited with -?[1-9]")
def _command_fails(at: Cursor, found: Found) -> None:
    at.job_failed()
    at.claim()
