"""Docker's image builds."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor

FORMAT = ToolFormat("buildkit")


# `#7 [tools 2/3] RUN make`, `Step 2/3 : RUN make`
@FORMAT.on(r"\d\] [A-Z]{3}|Step \d+/\d+ : ", r"(?:(?P<stage>#\d++) \[.*\d\]|Step \S++ :) [A-Z]{3}")
def _stage_starts(at: Cursor, found: Found) -> None:
    key = found["stage"] or "step"
    started = at.recall(key)
    if not (found["stage"] and started and started.text == at.line.text):
        at.remember(key)
    if not at.recall("build"):
        at.remember("build")
    at.claim()


# `#7 ERROR: process "/bin/sh -c make" did not complete successfully: exit code: 2`
@FORMAT.on(r"\d ERROR: ", r"(?P<stage>#\d++) ERROR: (?P<ran>process |executor failed)?")
def _stage_fails(at: Cursor, found: Found) -> None:
    _fail(at, found["stage"])
    if found["ran"]:
        at.claim()
    else:
        at.report(ReportKind.VERDICT, [at.line], start=found.start("stage") + len(found[0]))
    at.remember("failed")


# `The command '/bin/sh -c make' returned a non-zero code: 2`
@FORMAT.on("returned a non-zero code", "The command '.*' returned a non-zero code")
def _older_stage_fails(at: Cursor, found: Found) -> None:
    _fail(at, "step")
    at.claim()


# The failed stage's last lines are printed again, under ` > [tools 2/3] RUN make:`
@FORMAT.on(r" > \[", r"> \[.*:$")
def _recap(at: Cursor, found: Found) -> None:
    if at.recall("failed"):
        at.claim(at.after(until="-{6}$", limit=200))


# The excerpt of the Dockerfile: `  12 | >>> RUN make`
@FORMAT.on(r" \| >>> ", r"\d++ \| >>> ")
def _excerpt(at: Cursor, found: Found) -> None:
    at.claim([*at.before(10, only=r"\d++ \|"), *at.after(only=r"\d++ \|")])


# `ERROR: failed to solve: failed to read dockerfile`
@FORMAT.on(
    "failed to solve: ",
    r"(?:buildx failed with: )?(?:(?i:error): )?(?:failed to build: )?failed to solve: "
    r"(?P<ran>process |executor failed)?",
)
def _build_fails(at: Cursor, found: Found) -> None:
    if at.recall("failed"):
        at.claim()
    else:
        at.report(ReportKind.SUMMARY if found["ran"] else ReportKind.VERDICT, [at.line])


def _fail(at: Cursor, key: str) -> None:
    started, build = at.recall(key), at.recall("build")
    if started and build and build.number < started.number:
        at.step_passed(build.number, started.number - 1)
    lines = at.before(min(400, at.line.number - started.number - 1) if started else 400)[::-1]
    output = [line for line in lines if key == "step" or line.writer == key]
    name = started.text.removeprefix(key) if started else ""
    at.step_failed(name, started.number if started else None, output)
