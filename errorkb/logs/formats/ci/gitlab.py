"""GitLab CI. Each command of a job's script is a step."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, fit
from errorkb.logs.jobs.steps import StepResult

FORMAT = ToolFormat("gitlab")


# `Running with gitlab-runner 17.4.0`
@FORMAT.on("Running with gitlab-runner ", "Running with gitlab-runner ")
def _job_starts(at: Cursor, found: Found) -> None:
    at.outline.start("Prepare the job", at.line.number)


# `Executing "step_script" stage of the job script`
@FORMAT.on("stage of the job script", r'Executing "\w++" stage of the job script')
def _script_starts(at: Cursor, found: Found) -> None:
    at.outline.start("script", at.line.number)
    at.remember("command")


# `$ npm test`
@FORMAT.on(r"\$ [\w./]", r"\$ (?P<command>.+)")
def _command(at: Cursor, found: Found) -> None:
    if at.recall("command"):
        at.outline.start(found["command"], at.line.number)
        at.remember("command")
        at.claim()


# These run whether or not the script has failed, and the job's result comes only after them.
@FORMAT.on(
    "Running after_script|Uploading artifacts for |Cleaning up project directory",
    r"Running after_script|Uploading artifacts for \w++ job|Cleaning up project directory",
)
def _script_ends(at: Cursor, found: Found) -> None:
    if at.outline.current:
        lines = at.after(until="Job succeeded")
        last = lines[-1].number + 1 if lines else at.line.number + 1
        if last in at.window.numbers and fit("ERROR: Job failed", at.window[last]):
            at.job_failed()
            at.outline.start("Clean up", at.line.number + 1)
            at.remember("failed")


# `ERROR: Job failed: exit code 1`, `ERROR: Job failed (system failure): …`
@FORMAT.on("ERROR: Job failed", r"ERROR: Job failed(?P<exit>: (?:command terminated with )?exit)?")
def _job_fails(at: Cursor, found: Found) -> None:
    if not at.recall("failed"):
        at.job_failed()
    at.outline.end(at.line.number - 1, StepResult.PASSED)
    if found["exit"]:
        at.claim()
    else:
        at.report(ReportKind.SUMMARY, [at.line], start=len("ERROR: "))


@FORMAT.on("Job succeeded", "Job succeeded$")
def _job_passes(at: Cursor, found: Found) -> None:
    at.outline.end(at.line.number, StepResult.PASSED)
