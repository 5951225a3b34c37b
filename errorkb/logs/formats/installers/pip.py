"""pip."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, first_fit, up_to, without

FORMAT = ToolFormat("pip")

# `Collecting sklearn`, `Processing ./glaze`, `Building wheel for glaze (setup.py)`
_PACKAGE = (
    r"(?:Collecting|Processing|Obtaining|Building wheel for|Running setup.py \w++ for) (\S++)"
)
_END_OF_OUTPUT = r"\[end of output\]|-{40}$"


# `╰─> [15 lines of output]`, and in older releases `Complete output (6 lines):`
@FORMAT.on(
    r"lines of output\]|Complete output \(",
    r"╰─> \[\d++ lines of output\]|Complete output \(\d++ lines\)",
)
def _build_fails(at: Cursor, found: Found) -> None:
    output = at.after(until=_END_OF_OUTPUT)
    at.claim(at.before(5, only=r"$|[×│] |error: subprocess|ERROR: Command errored|command: |cwd: "))
    package = at.nearest_before(_PACKAGE)
    at.step_failed(f"building {package[1] if package else 'a package'}", at.line.number, output)


# What pip says after a build has failed.
@FORMAT.on(
    "subprocess-exited-with-error|metadata-generation-failed|failed-wheel-build|legacy-install-fail",
    r"error: [a-z-]++$",
)
def _build_remarks(at: Cursor, found: Found) -> None:
    lines = at.after(only=r"$|[×│] |╰─> (?!\[)|note: |hint: ", limit=10)
    if first_fit("╰─> ", lines):
        at.report(ReportKind.SUMMARY, without("[×│] |╰─> ", up_to("note: ", lines)), lines)
    elif first_fit(r"╰─> \[", at.after(limit=len(lines) + 1)):
        # The build's output follows. Without it, as in a short paste, these lines are the error.
        at.claim(lines)


# `ERROR: Failed building wheel for glaze`
@FORMAT.on(
    "Failed building wheel for|Could not build wheels for|Failed to build installable wheels",
    r"(?:ERROR: )++(?=Failed (?:building wheel|to build)|Could not build wheels)",
)
def _wheel_fails(at: Cursor, found: Found) -> None:
    at.report(ReportKind.SUMMARY, [at.line], start=found.end())


@FORMAT.on("This error originates from a subprocess", "note: This error originates")
def _remark(at: Cursor, found: Found) -> None:
    at.claim()


# `ERROR: Cannot install flask==2.2.0 and werkzeug<1 because …`, and why
@FORMAT.on("ERROR: Cannot install ", "ERROR: (?=Cannot install )")
def _conflict(at: Cursor, found: Found) -> None:
    lines = at.after(limit=60)
    end = len(up_to("ERROR: ResolutionImpossible", lines))
    lines = lines[: end + 1] if end < len(lines) else []
    said = [at.line, *up_to("To fix this|Additionally|ERROR: ", lines)]
    at.report(ReportKind.VERDICT, said, lines, start=found.end())


# `ERROR: Could not find a version that satisfies the requirement six==99 (from versions: …)`
@FORMAT.on("Could not find a version that satisfies", "(?:ERROR: )?(?=Could not find a version)")
def _no_version(at: Cursor, found: Found) -> None:
    ignored = at.before(2, only="ERROR: Ignored the following")
    lines = at.after(only="(?:ERROR: )?No matching distribution", limit=1)
    said = [at.line, *without("ERROR: ", lines)]
    at.report(ReportKind.VERDICT, said, [*ignored, *lines], start=found.end())


# `Successfully installed six-1.17.0`. pip may print an ERROR about other packages, and go on.
@FORMAT.on("Successfully installed ", "Successfully installed ")
def _installed(at: Cursor, found: Found) -> None:
    started = at.before(200, until="Installing collected packages")
    if started and len(started) < min(200, at.line.number - 1):
        at.step_passed(started[-1].number)
