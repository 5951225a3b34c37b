"""What a runtime's module says about its stack traces."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

# `(?P<path>`
_GROUP_NAME = re.compile(r"\(\?P<\w+>")
# `oven.py:12`, for the patterns that need one.
PLACE = r"(?P<path>[^\s:']++):(?P<line>\d{1,7})"
LINE = r"(?P<line>\d{1,7})"


@dataclass(frozen=True, kw_only=True)
class TraceFormat:
    """Regular expressions, each matched after a line's prefixes and indentation."""

    # Also the name of its folder of sample logs.
    name: str
    # Searched for in raw bytes by Hyperscan. A large log is read only near these.
    markers: tuple[str, ...]
    # What may stand before `SomeError: message`. An `inner` group marks a cause that is printed
    # after its effect, `suppressed` a later failure, and `path` and `line` give a place.
    lead_ins: tuple[str, ...] = ()
    # Other lines that start an exception. Groups: `message`, and any of `name`, `path` and `line`.
    headers: tuple[str, ...] = ()
    # Frames printed before the exception, the innermost last. Groups: `path`, `line`, `function`.
    leading_frames: tuple[str, ...] = ()
    # Frames printed after the exception, the innermost first. The same groups.
    trailing_frames: tuple[str, ...] = ()
    # Lines of a trace that name no place.
    filler: tuple[str, ...] = ()
    # Lines that count as filler only under an exception, as other text may look the same.
    function_lines: tuple[str, ...] = ()
    # Lines that count as filler only right after a frame or other filler.
    stack_lines: tuple[str, ...] = ()
    # Source code that can be told by its look alone.
    source_code: tuple[str, ...] = ()
    # Lines that relate the exceptions around them. signposts.py explains the groups.
    signposts: tuple[str, ...] = ()
    # Searched for in a frame's path, and matched against its function: code that is not the user's.
    library_paths: tuple[str, ...] = ()
    library_functions: tuple[str, ...] = ()


class PatternSet:
    """Many patterns, tried in order by one call, so that a line that fits none costs little."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = list(patterns)
        # Group names repeat between patterns, so each gets a numbered group at its end instead.
        numbered = (
            f"(?:{_GROUP_NAME.sub('(?:', pattern)})(?P<_{number}>)"
            for number, pattern in enumerate(self._patterns)
        )
        self._any = re.compile(rf"\s*+(?:{'|'.join(numbered)})")

    def fits(self, text: str) -> bool:
        return bool(self._any.match(text))

    def match(self, text: str, start: int = 0) -> re.Match[str] | None:
        """The first pattern's match, with its own groups."""
        found = self._any.match(text, start)
        if not (found and found.lastgroup):
            return None
        pattern = self._patterns[int(found.lastgroup[1:])]
        return re.compile(rf"\s*+(?:{pattern})").match(text, start)
