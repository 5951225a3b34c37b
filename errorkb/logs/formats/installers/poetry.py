"""Poetry."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor

FORMAT = ToolFormat("poetry")


# `So, because shop depends on werkzeug (<1), version solving failed.`
@FORMAT.on("version solving failed", r".*version solving failed\.$")
def _conflict(at: Cursor, found: Found) -> None:
    reasons = at.before(40, only=r"(?:\(\d++\) )?(?:Because|And because|Thus|So,|and) ")[::-1]
    at.report(ReportKind.VERDICT, [*reasons, at.line], reasons)


# `pyproject.toml changed significantly since poetry.lock was last generated.`
@FORMAT.on("changed significantly since poetry", r"pyproject\.toml changed significantly")
def _stale_lock(at: Cursor, found: Found) -> None:
    at.report(ReportKind.VERDICT, [at.line])
