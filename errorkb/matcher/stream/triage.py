"""Which lines of a large log deserve Python's time: those with an anchor or a marker."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import hyperscan

from errorkb.logs.formats import MARKERS
from errorkb.matcher.index.index_set import IndexSet
from errorkb.matcher.index.literal_scanner import LiteralScanner

# What was hit: an index's position and its anchor, or one of these and a number.
MARKER, UNANCHORED, FOLLOWS = -1, -2, -3
Hit = tuple[int, int]

_MAX_LOOKAHEAD = 4000
# It opens no prompt, and nothing in it is escaped or redrawn, so no other line hides within it.
_ROUTINE = re.compile(rb"(?!.*prompt)(?=.{0,80}?\b(?:INFO|DEBUG)\b)[^\\&{\r\x1b]*+\r?\Z")


def hit_lines(index_set: IndexSet, block: bytes) -> Iterator[tuple[int, int, frozenset[Hit]]]:
    """The start and end of each such line, in order, with what was hit in it."""
    start = end = -1
    found: list[Hit] = []
    for offset, source, number in _hits(index_set, block):
        if offset > end:
            if found:
                yield start, end, frozenset(found)
            start = block.rfind(b"\n", 0, offset) + 1
            end = block.find(b"\n", offset)
            end, found = len(block) if end < 0 else end, []
        found.append((source, number))
    if found:
        yield start, end, frozenset(found)


def idle_lines(index_set: IndexSet, block: bytes) -> set[int]:
    """Lines that need not be read: INFO or DEBUG lines with no hit, between two others."""
    hit = {start for start, _, _ in hit_lines(index_set, block)}
    routine, start = set(), 0
    for position, line in enumerate(block.split(b"\n")):
        if start not in hit and _ROUTINE.match(line):
            routine.add(position)
        start += len(line) + 1
    return {position for position in routine if {position - 1, position + 1} <= routine}


def _hits(index_set: IndexSet, block: bytes) -> list[tuple[int, int, int]]:
    hits = [(end - 1, MARKER, number) for end, number in _markers().hits(block)]
    for position, index in enumerate(index_set.indexes):
        for end, anchor in index.hits(block):
            hits.append((end - 1, position, anchor))
            if lines := index_set.further_lines(position, anchor):
                hits += [(start, FOLLOWS, 0) for start in _line_starts(block, end, lines)]
    for number, wording in enumerate(index_set.unanchored):
        hits += [(start, UNANCHORED, number) for start in _regex_starts(wording.compiled, block)]
    hits.sort()
    return hits


def _line_starts(block: bytes, position: int, lines: int) -> Iterator[int]:
    limit = position + _MAX_LOOKAHEAD
    for _ in range(lines):
        if not 0 < (position := block.find(b"\n", position, limit) + 1) < len(block):
            break
        yield position


def _regex_starts(compiled: Any, block: bytes) -> Iterator[int]:
    position = 0
    while compiled and (found := compiled.search(block, position)) and found.start() < len(block):
        yield found.start()
        position = block.find(b"\n", found.start()) + 1 or len(block)


@cache
def _markers() -> LiteralScanner:
    database = hyperscan.Database()
    expressions = [marker.encode() for marker in MARKERS]
    database.compile(expressions=expressions, ids=list(range(len(expressions))), flags=0)
    return LiteralScanner(database)
