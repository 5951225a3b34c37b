"""Occurrences, counted by error in bounded memory."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from errorkb.logs.events import ChainLink, Event
from errorkb.matcher.fit.value_guess import without_digits
from errorkb.matcher.identify.occurrence import Occurrence
from errorkb.matcher.results import MatchType

MAX_UNKNOWN_GROUPS = 10_000
MAX_VARIANTS = 20
_OPEN_CHAINS = 256
_MAX_CHAIN = 32
_VARIANT_CHARACTERS = 1000

Chain = list[tuple["ErrorGroup", ChainLink]]


class Sighting(NamedTuple):
    log: int
    line: int
    # Bytes are a line that was counted without being read; it is read if it is ever shown.
    content: str | bytes


@dataclass(eq=False, slots=True)
class ErrorGroup:
    """One error, however often it occurs."""

    # The occurrence that tells the most.
    example: Occurrence
    log: int
    line: int
    end_line: int
    worker: str
    first_seen: str
    # Its content is the time.
    last: Sighting
    count: int = 0
    # Its texts, by what is left of them without digits.
    variants: dict[bytes, Sighting] = field(default_factory=dict)
    # The chain in which it first appears with other errors, the innermost first.
    chain: Chain = field(default_factory=list)
    # The errors that it first quoted.
    inner: list["ErrorGroup"] = field(default_factory=list)


class Tally:
    def __init__(self) -> None:
        self.groups: dict[str, ErrorGroup] = {}
        # Occurrences of unknown errors that there was no room for.
        self.dropped = 0
        self._unknown: dict[bool, list[str]] = {False: [], True: []}
        self._chains: OrderedDict[int, Chain] = OrderedDict()
        self._log = -1

    def start_log(self) -> None:
        self._log += 1
        self._chains.clear()

    def add(self, event: Event, occurrences: list[Occurrence]) -> list[list[ErrorGroup]]:
        """Returns, for each occurrence, its group and those of the errors that it quotes."""
        linked = _linked(event, occurrences)
        counted = []
        for occurrence in occurrences:
            chain = self._chain(event.chain) if occurrence is linked else []
            counted.append(self._count(occurrence, chain))
            if occurrence is linked:
                _join(chain, counted[-1][0], event.link)
        return counted

    def add_unread(
        self,
        groups: Sequence[ErrorGroup],
        count: int,
        last: tuple[int, bytes],
        variants: Iterable[tuple[int, bytes]],
    ) -> None:
        """Count lines like one that was counted towards these groups."""
        for group in groups:
            group.count += count
            self.dropped += count * (self.groups.get(group.example.key) is not group)
            if (self._log, last[0]) > group.last[:2]:
                group.last = Sighting(self._log, *last)
        for number, line in variants:
            if len(groups[0].variants) < 2 * MAX_VARIANTS:
                groups[0].variants[line] = Sighting(self._log, number, line)

    def _count(self, occurrence: Occurrence, chain: Chain) -> list[ErrorGroup]:
        group = self.groups.get(occurrence.key) or self._new_group(occurrence)
        # An exception is often logged and then printed, or raised again as it is.
        if not any(group is member or group in member.inner for member, _ in chain):
            group.count += 1
        self._note(group, occurrence)
        inner = [self._count(quoted, chain) for quoted in occurrence.inner]
        group.inner = group.inner or [groups[0] for groups in inner if groups[0] is not group]
        return [group, *(other for groups in inner for other in groups)]

    def _note(self, group: ErrorGroup, occurrence: Occurrence) -> None:
        """Workers' events end in any order, so the first to arrive may not be the first."""
        line = occurrence.line
        position = (self._log, line.number)
        if position < (group.log, group.line):
            group.line, group.end_line, group.worker = line.number, occurrence.end_line, line.worker
            group.first_seen = line.time or group.first_seen
            group.example = max(occurrence, group.example, key=_richness)
        elif occurrence.message.raised:
            group.example = max(group.example, occurrence, key=_richness)
        if line.time and position > group.last[:2]:
            group.last = Sighting(*position, line.time)
        if len(group.variants) <= MAX_VARIANTS:
            text = occurrence.text[:_VARIANT_CHARACTERS].strip()
            group.variants.setdefault(without_digits(text), Sighting(*position, text))

    def _new_group(self, occurrence: Occurrence) -> ErrorGroup:
        line = occurrence.line
        if not occurrence.entries:
            keys = self._unknown[occurrence.message.raised]
            # The newest makes room, so that both the first errors and the very last are kept.
            if len(keys) == MAX_UNKNOWN_GROUPS:
                self.dropped += self.groups.pop(keys.pop()).count
            keys.append(occurrence.key)
        last = Sighting(self._log, line.number, line.time)
        place = (self._log, line.number, occurrence.end_line)
        group = self.groups[occurrence.key] = ErrorGroup(
            occurrence, *place, line.worker, line.time, last
        )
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
