"""What the program prints on the way: a complaint before it exits, or a deprecation."""

import re
from collections.abc import Callable

from errorkb.preflight.model.failing import guard_fault
from errorkb.preflight.model.objects import Thrown
from errorkb.preflight.model.outcome import FaultKind
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.text import percent_formatted, text_of
from errorkb.preflight.model.values import NO_SOURCES, UNKNOWN, Value

_COMPLAINTS = frozenset({"error", "critical", "fatal", "exception", "error_once"})
_WARNINGS = frozenset({"warn", "warning", "warning_once"})
# "--old is deprecated", "--size has no effect without --cache"
_WORTH_TELLING = re.compile(r"deprecat|no effect|ignored|will be removed|no longer", re.IGNORECASE)


def logged(walk: Walk, method: str, arguments: Callable[[], list[Value]]) -> Value:
    """A call on a logger. The logger's own code is not followed."""
    if walk.is_sure and not walk.trial and method in _COMPLAINTS | _WARNINGS:
        template, *values = arguments() or [""]
        message = percent_formatted(template, tuple(values)) if values else template
        if method in _COMPLAINTS:
            complain(walk, message)
        elif _WORTH_TELLING.search(text_of(message)):
            notice = guard_fault(walk, Thrown(("Warning",), message), NO_SOURCES, with_fixes=False)
            notice.kind = FaultKind.NOTICE
            walk.note(notice)
    return UNKNOWN


def complain(walk: Walk, message: Value) -> None:
    """Keep a message, in case the program exits next."""
    if walk.is_sure and not walk.trial and not (walk.handling and walk.handling.fault):
        fault = guard_fault(walk, Thrown(("SystemExit",), message), NO_SOURCES)
        walk.last_complaint = fault if fault.sources else walk.last_complaint
