"""Occurrences, counted by error in bounded memory."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from errorkb.logs.events import ChainLink, Event
from errorkb.matcher.identify.occurrence import Occurrence
from errorkb.matcher.results import MatchType
from errorkb.matcher.stream.kinds import without_numbers
from errorkb.matcher.trends.counts import OccurrenceCounts
from errorkb.matcher.trends.summary import Period

MAX_UNKNOWN_GROUPS = 10_000
_OPEN_CHAINS = 256
_MAX_CHAIN = 32
_VARIANT_CHARACTERS = 1000

Chain = list[tuple["ErrorGroup", ChainLink]]


class LogLine(NamedTuple):
    log: int
    line: int


_NOWHERE = LogLine(0, 0)


class Sighting(NamedTuple):
    log: int
    line: int
    text: str


@dataclass(eq=False, slots=True)
class ErrorGroup:
    """One error, however often it occurs."""

    # The occurrence that tells the most.
    example: Occurrence
    log: int
    line: int
    end_line: int
    worker: str
    count: int = 0
    last: LogLine = _NOWHERE
    counts: OccurrenceCounts = field(default_factory=OccurrenceCounts)
    # Its texts, by what is left of them without numbers.
    variants: dict[bytes, Sighting] = field(default_factory=dict)
    # The chain in which it first appears with other errors, the innermost first.
    chain: Chain = field(default_factory=list)
    # It made room for another unknown error.
    is_dropped: bool = False
    # The errors that it first quoted.
    inner: list["ErrorGroup"] = field(default_factory=list)


class Counted(NamedTuple):
    occurrence: Occurrence
    # Its own and those of the errors that it quotes, unless its chain has counted them already.
    groups: list[ErrorGroup]


class Tally:
    def __init__(self, most_variants: int) -> None:
        self.most_variants = most_variants
        self.period = Period()
        self.groups: dict[str, ErrorGroup] = {}
        # Occurrences of unknown errors that there was no room for.
        self.dropped = 0
        self._unknown: dict[bool, list[str]] = {False: [], True: []}
        self._chains: OrderedDict[int, Chain] = OrderedDict()
        self._log = -1

    def start_log(self) -> None:
        self._log += 1
        self._chains.clear()

    def add(self, event: Event, occurrences: list[Occurrence], time: str = "") -> list[Counted]:
        """`time` stands in where an occurrence's own line has none."""
        linked = _linked(event, occurrences)
        counted = [Counted(occurrence, []) for occurrence in occurrences]
        for occurrence, groups in counted:
            chain = self._chain(event.chain) if occurrence is linked else []
            group, line = self._group(occurrence, chain, groups), occurrence.line
            self.count(groups, line.number, line.worker, line.time or time)
            if occurrence is linked:
                _join(chain, group, event.link)
        return counted

    def count(self, groups: Sequence[ErrorGroup], line: int, worker: str, time: str) -> None:
        """Counts one line towards each of these groups."""
        for group in groups:
            group.count += 1
            if (self._log, line) > group.last:
                group.last = LogLine(self._log, line)
            group.counts.add(self._log, line, worker, time)
            self.dropped += group.is_dropped

    def _group(self, occurrence: Occurrence, chain: Chain, counted: list[ErrorGroup]) -> ErrorGroup:
        """Its group. Those that it counts towards are added to `counted`."""
        group = self.groups.get(occurrence.key) or self._new_group(occurrence)
        # An exception is often logged and then printed, or raised again as it is.
        if not any(group is member or group in member.inner for member, _ in chain):
            counted.append(group)
        self._note(group, occurrence)
        if occurrence.inner:
            inner = [self._group(quoted, chain, counted) for quoted in occurrence.inner]
            group.inner = group.inner or [each for each in inner if each is not group]
        return group

    def _note(self, group: ErrorGroup, occurrence: Occurrence) -> None:
        """Workers' events end in any order, so the first to arrive may not be the first."""
        line = occurrence.line
        position = (self._log, line.number)
        if position < (group.log, group.line):
            group.line, group.end_line, group.worker = line.number, occurrence.end_line, line.worker
            group.example = max(occurrence, group.example, key=_richness)
        elif occurrence.message.raised and occurrence is not group.example:
            group.example = max(group.example, occurrence, key=_richness)
        # The example's own text is one of them, and one more shows that some were left out.
        if len(group.variants) <= self.most_variants + 1:
            text = occurrence.text[:_VARIANT_CHARACTERS].strip()
            group.variants.setdefault(without_numbers(text.encode()), Sighting(*position, text))

    def _new_group(self, occurrence: Occurrence) -> ErrorGroup:
        line = occurrence.line
        if not occurrence.entries:
            keys = self._unknown[occurrence.message.raised]
            # The newest makes room, so that both the first errors and the very last are kept.
            if len(keys) == MAX_UNKNOWN_GROUPS:
                newest = self.groups.pop(keys.pop())
                newest.is_dropped = True
                self.dropped += newest.count
            keys.append(occurrence.key)
        place = (self._log, line.number, occurrence.end_line)
        group = self.groups[occurrence.key] = ErrorGroup(occurrence, *place, line.worker)
        return group

    def _chain(self, number: int) -> Chain:
        if number not in self._chains and len(self._chains) == _OPEN_CHAINS:
            self._chains.popitem(last=False)
        return self._chains.setdefault(number, [])


def _linked(event: Event, occurrences: list[Occurrence]) -> Occurrence | None:
    """The one that takes the event's place in its chain."""
    if not event.chain or not occurrences:
        return None
    if event.link is not ChainLink.ANNOUNCES:
        return occurrences[0]
    is_last = occurrences[-1].end_line >= event.lines[-1].number - 4
    return occurrences[-1] if is_last or event.lines[0].opens else None


def _join(chain: Chain, group: ErrorGroup, link: ChainLink) -> None:
    if len(chain) == _MAX_CHAIN or any(group is member for member, _ in chain):
        return
    if link is ChainLink.CAUSES_PREVIOUS:
        chain.insert(0, (group, link))
    else:
        is_announced = bool(chain) and chain[-1][1] is ChainLink.ANNOUNCES
        chain.insert(len(chain) - is_announced, (group, link))
    for member, _ in chain if len(chain) > 1 else ():
        member.chain = member.chain or chain


def _richness(occurrence: Occurrence) -> tuple[bool, bool, bool]:
    message = occurrence.message
    return message.raised, occurrence.match_type is MatchType.PATTERN, bool(message.frames)
