"""Signposts: lines that are no message, but say how the messages around them are related.

A signpost's pattern has at most one named group:

    cause, context   the exception before it caused the next one, or was being handled
    causes           the lines after it are the causes of the exception before it
    ignored          the program goes on after the next exception
    error_class      an exception's class, whose message is on the next line

With no group, a signpost only ends the message before it.
"""

import re

from errorkb.logs.event_builder import EventBuilder
from errorkb.logs.events import ChainLink, Line
from errorkb.logs.formats.headers import ExceptionHeader
from errorkb.logs.formats.runtimes import TRACE_FORMATS
from errorkb.logs.formats.trace_format import PatternSet

_LINKS = {
    "cause": ChainLink.CAUSED_BY_PREVIOUS,
    "context": ChainLink.WHILE_HANDLING,
    "causes": ChainLink.CAUSES_PREVIOUS,
}
_SEPARATORS = (
    # What people put around a paste: "```text", `<details>`
    r"```\w*+$|~~~$|\"\"\"$|</?(?:details|summary|pre|code)>",
    # A rule, or the edge of a box: `╰────────`
    r"[+╰╭└┌]?[-+─]{5,}+(?! Captured)",
    # A shell's prompt: `(venv) me@host:~$ `, `PS C:\> `, `$ `
    r"(?:\(\S+\) )?(?:[\w.-]++@[\w.-]++[: ]\S*[$#]|PS \S+>|\S++ \w++\$>?|\$)(?: |$)",
)
_SIGNPOSTS = PatternSet((*(p for each in TRACE_FORMATS for p in each.signposts), *_SEPARATORS))
# `    0: bad layout`
_NUMBERED_CAUSE = re.compile(r" {3,}+\d++: ")


def follow_signpost(builder: EventBuilder, line: Line) -> bool:
    """Returns whether the line was a signpost."""
    found = _SIGNPOSTS.match(line.text, line.start)
    if found is None:
        return _follow_numbered_cause(builder, line)
    kind = found.lastgroup
    if kind in _LINKS:
        builder.tie(_LINKS[kind])
    elif kind == "error_class":
        builder.add_exception(line, ExceptionHeader(found[kind], *found.span(kind)))
    else:
        builder.flush()
        builder.ignores_next = kind == "ignored"
    return True


def _follow_numbered_cause(builder: EventBuilder, line: Line) -> bool:
    """In a numbered list of causes, each line is the cause of the one before."""
    found = _NUMBERED_CAUSE.match(line.text, line.start)
    if not (found and builder.lists_causes):
        return False
    builder.add_exception(line, ExceptionHeader("", found.end(), len(line.text), is_inner=True))
    return True
