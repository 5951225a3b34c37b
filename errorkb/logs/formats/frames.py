"""Recognises the lines of a stack trace, with the patterns of every runtime."""

import re
from urllib.parse import unquote

from errorkb.ecosystems import package_at
from errorkb.logs.events import Frame
from errorkb.logs.formats.runtimes import TRACE_FORMATS
from errorkb.logs.formats.runtimes.python import CLASSIC_FRAME
from errorkb.logs.formats.trace_format import PatternSet

_LEADING = PatternSet(p for each in TRACE_FORMATS for p in each.leading_frames)
_TRAILING = PatternSet(p for each in TRACE_FORMATS for p in each.trailing_frames)
_FILLER = PatternSet(p for each in TRACE_FORMATS for p in each.filler)
_FUNCTION_LINES = PatternSet(p for each in TRACE_FORMATS for p in each.function_lines)
_STACK_LINES = PatternSet(p for each in TRACE_FORMATS for p in each.stack_lines)
_SOURCE_CODE = PatternSet(p for each in TRACE_FORMATS for p in each.source_code)
_LIBRARY_FUNCTIONS = PatternSet(p for each in TRACE_FORMATS for p in each.library_functions)
_LIBRARY_PATHS = re.compile("|".join(p for each in TRACE_FORMATS for p in each.library_paths))


def python_frame(body: str) -> tuple[Frame, int] | None:
    """A classic Python frame, and its offset in the line."""
    if '", line ' in body and (found := CLASSIC_FRAME.search(body)):
        return frame_of(found), found.start()
    return None


def leading_frame(body: str) -> Frame | None:
    """Any other frame that is printed before its exception."""
    # Every such frame has one of these, and they are quicker to test than the patterns.
    may_be_one = " in " in body or "File " in body or "Cell " in body or body[-1:].isdigit()
    return frame_of(found) if may_be_one and (found := _LEADING.match(body)) else None


def trailing_frame(body: str) -> Frame | None:
    return frame_of(found) if (found := _TRAILING.match(body)) else None


def is_stack_filler(body: str, *, after_exception: bool = False, in_stack: bool = False) -> bool:
    """Whether it is a line of a stack trace that names no place."""
    if _FILLER.fits(body) or (in_stack and _STACK_LINES.fits(body)):
        return True
    return (after_exception or in_stack) and _FUNCTION_LINES.fits(body)


def is_source_code(body: str) -> bool:
    """Judged by its look alone, because a paste may start in the middle of a trace."""
    return _SOURCE_CODE.fits(body)


def is_third_party(frame: Frame) -> bool:
    path = frame.path.replace("\\", "/")
    # A frame's jar is left out, since the user's own code has one too.
    is_in_library = package_at(path, frame.function) or _LIBRARY_PATHS.search(path)
    return bool(is_in_library) or _LIBRARY_FUNCTIONS.fits(frame.function)


def frame_of(found: re.Match[str]) -> Frame:
    """The frame in a match's `path`, `line`, `function` and `artifact` groups."""
    fields = found.groupdict("")
    path = fields["path"]
    if path.startswith("file://"):
        path = unquote(path.removeprefix("file://"))
    place = (path, int(fields.get("line") or 0), fields.get("function", ""))
    return Frame(*place, artifact=fields.get("artifact", ""))
