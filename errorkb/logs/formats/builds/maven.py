"""Maven. Its tests are read by `testing/surefire.py`, and its compiler by `compilers/javac.py`."""

import re

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, first_fit, up_to, without

FORMAT = ToolFormat("maven")

# `[ERROR] `, which some projects put a time before
_ERROR = r"(?:[\d:.,]++ )?\[(?:ERROR|FATAL)\](?: |$)"
_ADVICE = r"(?:-> \[Help|To see the full stack|Re-run Maven|For more information about the err)"
_POINTS_ELSEWHERE = (
    r"There (?:are|was a|were) test failures?|Compilation failure|Command execution failed"
    r"|Failed to run task|Failed during checkstyle|You have \d++ \w++ violation"
    r"|failed with \d++ bugs"
)


@FORMAT.on("Scanning for projects", r"(?:[\d:.,]++ )?\[INFO\] Scanning for projects")
def _build_starts(at: Cursor, found: Found) -> None:
    at.remember("start")


@FORMAT.on(r"\] BUILD SUCCESS", r"(?:[\d:.,]++ )?\[INFO\] BUILD SUCCESS")
def _build_passes(at: Cursor, found: Found) -> None:
    at.step_passed(at.recall_number("start"))


# `[ERROR] Failed to execute goal org.acme:kiln-plugin:1.0:fire (default) on project shop: …`
@FORMAT.on(
    r"Failed to execute goal|problems were encountered while processing the POMs"
    r"|could not be resolved|The build could not read",
    rf"{_ERROR}(?:Failed to execute goal (?:\S+?:(?P<plugin>[\w.-]++):[^\s:]++:(?P<goal>[\w-]++) "
    r"(?:\(.*?\) ?)?)?(?:on project (?P<project>\S+))?: ?|(?:\[ERROR\] )?(?=Some problems were"
    r"|Plugin \S++ or one of|The build could not read))",
)
def _goal_fails(at: Cursor, found: Found) -> None:
    lines = at.after(only=rf"{_ERROR}|@ |$", limit=400)
    explanation = without(_ERROR, up_to(_ERROR + _ADVICE, lines))
    head = at.line._replace(text=at.line.text.removesuffix(" -> [Help 1]"))
    is_summary = re.search(_POINTS_ELSEWHERE, head.text)
    if found["project"]:
        goal = f"{found['plugin']}:{found['goal']} " if found["goal"] else ""
        at.step_failed(f"{goal}in {found['project']}", at.recall_number("start"))
    if is_summary and first_fit(r".*\.(?:java|kt):\[", explanation) and not at.has_reported:
        # With --quiet, this is the only place that shows the compiler's errors.
        at.claim(lines[len(explanation) :])
    else:
        kind = ReportKind.SUMMARY if is_summary else ReportKind.VERDICT
        at.report(kind, [head, *explanation], lines, start=found.end())


@FORMAT.on(
    r"COMPILATION ERROR|\] BUILD FAILURE|\. FAILURE \[",
    r"(?:[\d:.,]++ )?\[\w++\] (?:COMPILATION ERROR|BUILD FAILURE|.*\. FAILURE \[)",
)
def _remark(at: Cursor, found: Found) -> None:
    if "BUILD FAILURE" in found[0] and not at.has_reported:
        at.step_failed("")
    at.claim()
