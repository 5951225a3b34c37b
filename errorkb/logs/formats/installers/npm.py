"""npm."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, first_fit, fit, without

FORMAT = ToolFormat("npm")

_PREFIX = r"npm (?:error|ERR!)(?: |$)"
# What npm says about any failure.
_ROUTINE = (
    r"$|(?:code|errno|syscall|path|signal|cwd|workspace|location|dest) |command (?:failed|sh |C:)"
    r"|A complete log|For a full report|Log files|\S*_logs[/\\]|This is probably not|Failed at the"
    r"|Exit status|in workspace|at location|Command failed: git|\S+@\S+ [\w:-]+: `"
)
_SCRIPT_FAILED = r"code (?:ELIFECYCLE|\d++)$|Lifecycle script|Test failed|command failed"


# `npm error code ERESOLVE`, and every line after it with that prefix
@FORMAT.on("npm (?:error|ERR!)", _PREFIX)
def _error(at: Cursor, found: Found) -> None:
    block = [at.line, *at.after(only=f"{_PREFIX}|$")]
    lines = without(_PREFIX, block)
    said = [line for line in lines if not fit(_ROUTINE, line)]
    # Most lines repeat a short name for the error: `notarget No matching version`
    said = without(r"(?:notarget|enoent|network|404|403|401) ++", said)
    if not first_fit(_SCRIPT_FAILED, lines):
        at.report(ReportKind.VERDICT if said else ReportKind.SUMMARY, said or lines, block)
        return
    # Before npm 7, the script's output came before npm's lines, and not among them.
    is_older = first_fit("code ELIFECYCLE", lines)
    output = [line for line in said if not (is_older or fit(_SCRIPT_FAILED, line))]
    path = first_fit(r"path .*?(?:.*node_modules[/\\](?P<package>.+)|(?P<folder>[^/\\]++))$", lines)
    name = f"the script of {path['package'] or path['folder']}" if path else ""
    at.claim(block)
    if output:
        at.read_again([line for line in lines if line in output or not line.text])
        at.step_failed(name, at.line.number, output)
    else:
        at.step_failed(name)
