"""pre-commit's hooks."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, starting_at

FORMAT = ToolFormat("pre-commit")

# `mypy......................Passed`
_HOOK = r"(?P<name>\S.*?)\.{2,}+(?:\(no files to check\))?(?:Passed|Failed|Skipped)$"


@FORMAT.on(r"\.\.Failed", _HOOK)
def _hook_fails(at: Cursor, found: Found) -> None:
    facts = at.after(only=r"- (?:hook id|exit code|duration|files were modified)")
    if not facts:
        return
    output = at.after(until=rf"{_HOOK}|pre-commit hook\(s\) made changes")[len(facts) :]
    name = found["name"].strip()
    at.step_failed(f"hook {name}", at.line.number, output)
    if modified := starting_at("- files were modified", facts):
        text = f"{name}: files were modified by this hook"
        said = [modified[0]._replace(text=text), *output[:6]]
        at.report(ReportKind.SUMMARY, said, facts)
    at.claim(facts)


# The changes are source code, whatever words they hold.
@FORMAT.on("All changes made by hooks:", "All changes made by hooks:")
def _changes(at: Cursor, found: Found) -> None:
    at.claim(at.after())
