"""`kubectl describe` and `kubectl get events`."""

import re

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, first_fit, up_to

FORMAT = ToolFormat("kubectl")

# These follow from an event before them.
_RETRYING = r"Back-off |Error: (?:ErrImagePull|ImagePullBackOff)"
# `8s`, `2m (x5 over 9m)`
_AGE = r"(?:\d\w*+|<unknown>)(?: \(x\d++ over \w++\))?"


# `  Warning  FailedMount  8s  kubelet  MountVolume.SetUp failed …`
@FORMAT.on(
    " Warning  +[A-Z]",
    rf"(?:Warning  ++[A-Z]\w++ ++{_AGE} ++\S++(?: \S++)?|{_AGE} ++Warning ++\w++ ++\S++)  ++",
)
def _event(at: Cursor, found: Found) -> None:
    is_retrying = re.match(_RETRYING, at.line.text[found.end() :])
    at.report(
        ReportKind.SUMMARY if is_retrying else ReportKind.STATUS, [at.line], start=found.end()
    )


# `Last State:  Terminated`, and under it `Reason:  OOMKilled` and `Exit Code:  137`
@FORMAT.on("State:  +Terminated", r"(?:Last )?State: ++Terminated$")
def _container_ended(at: Cursor, found: Found) -> None:
    lines = at.indented()
    said = up_to("Started:", lines)
    if first_fit(r"Exit Code: ++[1-9]", lines) and not first_fit(r"Traceback|File ", lines):
        is_vague = first_fit("Reason: ++Error$", lines) and not first_fit("Message:", lines)
        at.report(ReportKind.SUMMARY if is_vague else ReportKind.STATUS, said, lines)
