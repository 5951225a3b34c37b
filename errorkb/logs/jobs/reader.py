"""Finds steps and tools' reports in a log, before its ordinary lines are read.

One RE2 pass looks for the markers of every tool, so a line without one costs no Python at
all. The lines of a report are then blanked, so that each is read only once.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import re2

from errorkb.errors import InputError
from errorkb.logs.events import Event
from errorkb.logs.formats.tool_format import ToolRule
from errorkb.logs.formats.tools import TOOL_FORMATS
from errorkb.logs.jobs.cursor import Cursor, JobState, LineWindow, fit
from errorkb.logs.jobs.output import OutputLine
from errorkb.logs.jobs.steps import JobStep, StepResult
from errorkb.logs.lines.prefixes import read_line

# How far a format can look into the blocks before and after its own.
_BYTES_BEFORE, _BYTES_AFTER = 1 << 16, 1 << 18
# Colours would split a marker: `ESC[1;31m`
_COLOUR = re.compile(rb"\x1b\[[\d;]*+[mK]")
_RULES = [rule for each in TOOL_FORMATS for rule in each.rules]


class JobReader:
    def __init__(self, emit: Callable[[Event], None], is_late: Callable[[], bool] = bool) -> None:
        """Once `is_late`, blocks are handed on as they are."""
        self._is_late = is_late
        self._state = JobState(emit)
        self._before = b""
        self._number = 1

    @property
    def steps(self) -> list[JobStep]:
        return self._state.outline.steps

    def unclaimed(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        """The same blocks, with the lines that it has taken left empty."""
        block = b""
        try:
            for following in blocks:
                if block:
                    yield self._read(block, following[:_BYTES_AFTER])
                block = following
        except InputError:
            if block:
                yield self._read(block, b"")
            raise
        if block:
            yield self._read(block, b"")
        self._state.outline.end(self._number, StepResult.UNKNOWN)

    def _read(self, block: bytes, after: bytes) -> bytes:
        first, claimed, rewritten = self._number, self._state.claimed, self._state.rewritten
        if not self._is_late() and (hits := self._hits(block)):
            window = LineWindow(self._before + block + after, first - self._before.count(b"\n"))
            for number, rules in hits:
                if number not in claimed and not self._is_late():
                    self._apply(rules, window, rewritten.get(number) or window[number])
        self._number += block.count(b"\n")
        self._before = (self._before + block[-_BYTES_BEFORE:])[-_BYTES_BEFORE:]
        return self._edited(block, first) if claimed or rewritten else block

    def _edited(self, block: bytes, first: int) -> bytes:
        state, lines = self._state, block.split(b"\n")
        edits = {number: line.text.encode() for number, line in state.rewritten.items()}
        # A space, so that a last line without a line end is still counted.
        edits.update(dict.fromkeys(state.claimed, b" "))
        for number, text in edits.items():
            if 0 <= number - first < len(lines) and lines[number - first]:
                lines[number - first] = text or b" "
        state.claimed = {number for number in state.claimed if number >= self._number}
        state.rewritten = {n: line for n, line in state.rewritten.items() if n >= self._number}
        return b"\n".join(lines)

    def _hits(self, block: bytes) -> list[tuple[int, list[int]]]:
        """Each line that has a marker: its number, and the rules whose markers it has."""
        plain = _COLOUR.sub(b"", block) if b"\x1b" in block else block
        any_marker, each_marker = _markers()
        hits = []
        position, number = 0, self._number
        while found := any_marker.search(plain, position):
            start = plain.rfind(b"\n", 0, found.start()) + 1
            number += plain.count(b"\n", position, start)
            end = plain.find(b"\n", start)
            position = len(plain) if end < 0 else end
            hits.append((number, sorted(each_marker.Match(plain[start:position]) or ())))
        return hits

    def _apply(self, rules: list[int], window: LineWindow, line: OutputLine) -> None:
        """Run the rules until one takes the line. Each may also fit after a logger's prefix."""
        unfitting = [rule for rule in rules if not self._run(_RULES[rule], window, line, "")]
        if unfitting and (start := read_line(line.number, line.text).start):
            bare = line._replace(text=line.text[start:])
            for rule in unfitting:
                self._run(_RULES[rule], window, bare, line.text[:start])

    def _run(self, rule: ToolRule, window: LineWindow, line: OutputLine, prefix: str) -> bool:
        """Returns whether the rule fitted the line."""
        if line.number in self._state.claimed or not (found := fit(rule.pattern, line)):
            return False
        rule.read(Cursor(self._state, window, line, rule.tool, prefix), found)
        return True


@cache
def _markers() -> tuple[Any, Any]:
    """RE2 compiles these in 2 ms. Hyperscan would scan faster, but takes half a second."""
    markers = [rule.marker.encode() for rule in _RULES]
    each_marker = re2.Set.SearchSet()
    for marker in markers:
        each_marker.Add(marker)
    each_marker.Compile()
    return re2.compile(b"|".join(markers)), each_marker
