"""Jenkins pipelines and freestyle jobs."""

from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, first_fit

FORMAT = ToolFormat("jenkins")


# `[Pipeline] { (Test)`
@FORMAT.on(r"\[Pipeline\] \{ \(", r"\[Pipeline\] \{ \((?P<stage>.+)\)$")
def _stage_starts(at: Cursor, found: Found) -> None:
    # Jenkins names no stage that failed. It skips those after it, and then runs the post actions.
    is_skipped = first_fit(r'Stage ".*" skipped due to earlier failure', at.after(limit=2))
    if found["stage"] == "Declarative: Post Actions" or is_skipped:
        if at.outline.current and (is_skipped or _ends_in_failure(at)):
            at.job_failed(last_line=at.line.number - 1)
            at.remember("failed")
        at.claim(at.after(only='Stage ".*" skipped', limit=1))
    else:
        at.outline.start(found["stage"], at.line.number)


# `ERROR: script returned exit code 1`, `Build step 'Execute shell' marked build as failure`
@FORMAT.on(
    "script returned exit code|marked build as failure|Finished: FAILURE",
    r"ERROR: script returned exit code|Build step '(?P<step>.*)' marked build as failure"
    r"|Finished: FAILURE$",
)
def _build_fails(at: Cursor, found: Found) -> None:
    if not at.recall("failed"):
        at.job_failed(found["step"] or "")
        at.remember("failed")
    at.claim()


@FORMAT.on("Finished: SUCCESS", "Finished: SUCCESS$")
def _build_passes(at: Cursor, found: Found) -> None:
    at.step_passed(1)


def _ends_in_failure(at: Cursor) -> bool:
    numbers = range(at.line.number, at.window.numbers.stop)[:2000]
    return any(at.window[number].text == "Finished: FAILURE" for number in numbers)
