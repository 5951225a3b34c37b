"""Remembers what each passage of a log came to, so that one like it is counted and not read.

A passage is one line, or all the lines of one failure: the line that announces it, its traces and
their messages. Two are alike if their lines are of the same kinds.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from errorkb.matcher.index.index_set import IndexSet
from errorkb.matcher.stream.kinds import LineKind, LineKinds
from errorkb.matcher.stream.stamps import Stamps
from errorkb.matcher.stream.tally import ErrorGroup
from errorkb.matcher.stream.triage import Hits

_MOST_NODES = 200_000


class CountedLine(NamedTuple):
    """The errors that one line of a passage counts towards."""

    offset: int
    groups: Sequence[ErrorGroup]
    stamps: Stamps
    # The line that gives the time, if this one has none. It may lie before the passage.
    time_offset: int | None


class LogPassage(NamedTuple):
    length: int
    outcomes: tuple[CountedLine, ...]
    # Its first line is surely no part of an exception's message before it.
    starts_afresh: bool
    # Its first line starts an exception, which an error line before it may announce.
    starts_raised: bool = False
    # The lines after it may be more of its exception.
    ends_raised: bool = False


class PassageNode:
    """In a tree whose paths are the kinds of a passage's lines."""

    __slots__ = ("following", "passage")

    def __init__(self) -> None:
        self.following: dict[LineKind, PassageNode] = {}
        self.passage: LogPassage | None = None


class Repeats:
    def __init__(self, index_set: IndexSet) -> None:
        self.kinds = LineKinds(index_set)
        self.root, self._nodes = PassageNode(), 0

    @property
    def is_full(self) -> bool:
        return self.kinds.is_full or self._nodes > _MOST_NODES

    def find(
        self, lines: Sequence[bytes], marked: Mapping[int, Hits], start: int, end: int
    ) -> LogPassage | None:
        """The longest known passage that starts at this position."""
        kind_of = self.kinds.of
        node = self.root.following.get(kind_of(lines[start], marked[start]))
        longest = None
        while node:
            longest, start = node.passage or longest, start + 1
            if not node.following or start == end:
                break
            node = node.following.get(kind_of(lines[start], marked.get(start, ())))
        return longest

    def is_second_of_its_kind(self, line: bytes, hits: Hits) -> bool:
        """If so, the first may be in an event that is still open, and so not yet learnt."""
        kind = self.kinds.of(line, hits)
        kind.meetings += 1
        return kind.meetings == 2

    def following(self, node: PassageNode, line: bytes, hits: Hits) -> PassageNode:
        """The node that this line leads to, which is added if it is new."""
        kind = self.kinds.of(line, hits)
        if kind not in node.following:
            node.following[kind] = PassageNode()
            self._nodes += 1
        return node.following[kind]
