"""Travis CI. Each command of a job is a step."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor

FORMAT = ToolFormat("travis")


# `travis_time:start:1a2b3c`, redrawn as `$ npm test`
@FORMAT.on("travis_time:start:", r"\$ (?P<command>.+)")
def _command(at: Cursor, found: Found) -> None:
    at.outline.start(found["command"], at.line.number)
    at.claim()


# `The command "npm test" exited with 1.`, `… failed and exited with 1 during .`
@FORMAT.on("exited with [1-9]", r'The command "(?P<command>.*)" (?:failed and )?exited with [1-9]')
def _command_fails(at: Cursor, found: Found) -> None:
    at.job_failed(found["command"])
    at.claim()


@FORMAT.on(
    "No output has been received in|The job exceeded the maximum",
    "No output has been received in the last|The job exceeded the maximum",
)
def _job_stopped(at: Cursor, found: Found) -> None:
    at.report(ReportKind.VERDICT, [at.line])
    at.job_failed()


@FORMAT.on("Your build exited with 0", r"Done\. Your build exited with 0")
def _job_passes(at: Cursor, found: Found) -> None:
    at.step_passed(1)
