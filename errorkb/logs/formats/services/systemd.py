"""systemd, in `systemctl status` and in the journal."""

import re

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor

FORMAT = ToolFormat("systemd")

# What stands before systemd's own lines in the journal.
_JOURNAL = r".*\b(?:systemd|\([\w.-]++\))\[\d++\]: "
# From 200 up, the status is systemd's own, and says why the program could not be started.
_OWN_STATUS = r"status=2\d\d/|code=(?:killed|dumped)"


# `  Process: 8842 ExecStart=/usr/sbin/kilnd (code=exited, status=203/EXEC)`
@FORMAT.on(r"\(code=", r"(?:Process|Main PID): \d++ (?=.*\(code=(?!exited, status=0))")
# `kiln.service: Main process exited, code=exited, status=1/FAILURE`
@FORMAT.on("process exited, code=", rf"{_JOURNAL}(?=\S++ \w++ process exited, code=)")
def _process_exits(at: Cursor, found: Found) -> None:
    is_own = re.search(_OWN_STATUS, at.line.text) and not at.recall("exit")
    at.remember("exit")
    at.report(ReportKind.STATUS if is_own else ReportKind.SUMMARY, [at.line], start=found.end())


# `kiln.service: Failed at step EXEC spawning /usr/sbin/kilnd: No such file or directory`
@FORMAT.on("Failed at step ", r"(?:.*\[\d++\]: )?(?=\S++ Failed at step )")
def _cannot_start(at: Cursor, found: Found) -> None:
    at.remember("exit")
    at.report(ReportKind.STATUS, [at.line], start=found.end())


# `Active: failed (Result: exit-code)`, `kiln.service: Failed with result 'exit-code'.`
@FORMAT.on(
    "Active: failed|Failed with result '|Failed to start |repeated too quickly|failed because",
    rf"(?=Active: failed|Job for \S++ failed because)"
    rf"|{_JOURNAL}(?=\S++ Failed with result|Failed to start |\S++ Start request repeated)",
)
def _unit_fails(at: Cursor, found: Found) -> None:
    advice = at.after(only='See "systemctl', limit=1)
    at.report(ReportKind.SUMMARY, [at.line], advice, start=found.end())
