"""GNU make."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor

FORMAT = ToolFormat("make")


# `make[1]: *** [Makefile:3: docs] Error 2`
@FORMAT.on(
    r": \*\*\* \[",
    r"\w*make(?:\.exe)?(?:\[\d++\])?: \*\*\* \[(?:.*: )?(?P<target>.*)\] "
    r"(?P<how>Error \d++$|[A-Z])",
)
def _target_fails(at: Cursor, found: Found) -> None:
    # Each make that ran the failed one then says the same.
    if not at.nearest_before(r"\w*make\S*: \*\*\* \[", 4):
        at.step_failed(f"make {found['target']}")
    if found["how"].startswith("Error"):
        at.claim()


# `make: *** No rule to make target 'docs'.  Stop.`, `Makefile:3: *** missing separator.  Stop.`
@FORMAT.on(r"\.  Stop\.", r"\S++ \*\*\* (?=.*\.  Stop\.$)")
def _stops(at: Cursor, found: Found) -> None:
    at.report(ReportKind.VERDICT, [at.line], start=found.end())


@FORMAT.on(
    "recipe for target|not remade because|Waiting for unfinished jobs",
    r"\S++ (?:recipe for target|Target .* not remade because|\*\*\* Waiting for unfinished jobs)",
)
def _remark(at: Cursor, found: Found) -> None:
    at.claim()
