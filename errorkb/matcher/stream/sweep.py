"""One pass over one log."""

from errorkb.logs import LogInput
from errorkb.logs.decoding import LINE_BYTES, DamagedInputError, cut_point, decode, read_blocks
from errorkb.logs.events import Event
from errorkb.logs.lines.terminal_wrap import unwrapped
from errorkb.logs.parser import EventParser
from errorkb.matcher.identify.event_errors import recognise
from errorkb.matcher.identify.log_context import HEAD_CHARACTERS, LogContext
from errorkb.matcher.identify.occurrence import Occurrence
from errorkb.matcher.index.index_set import IndexSet
from errorkb.matcher.stream.repeats import Likeness, Repeat, Repeats
from errorkb.matcher.stream.tally import ErrorGroup, Tally
from errorkb.matcher.stream.triage import Hit, hit_lines, idle_lines

# Up to this size every line but idle ones is read; beyond it, only those near a hit.
THOROUGH_BYTES = 1 << 18
THOROUGH_LINES = 2000
_MAX_UNLEARNED = 1000
_LONG_LINES = f"Lines longer than {LINE_BYTES:,} bytes were read in pieces."


class Sweep:
    def __init__(self, index_set: IndexSet, tally: Tally, log_context: LogContext) -> None:
        self._index_set = index_set
        self._tally = tally
        self._log_context = log_context
        self._is_thorough = True
        self._reader = EventParser(self._take)
        self._repeats = Repeats(index_set)
        # Lines with the reader, by number, whose like can be counted once it has read them.
        self._unlearned: dict[int, Likeness] = {}
        # A repeat is held for a line, as what follows may need it: a traceback, say.
        self._held: tuple[Repeat, int, bytes, Likeness] | None = None
        self._last_fed = 0
        self.lines = 0
        self.notes: dict[str, None] = {}

    def read(self, log: LogInput, max_bytes: int | None) -> None:
        self._tally.start_log()
        size, block = 0, b"\n"
        try:
            for block in read_blocks(log, max_bytes):
                self._read_block(block, size)
                size += len(block)
        except DamagedInputError as error:
            if not size:
                raise
            self.notes[f"Only the first {self.lines:,} lines were read: {error}."] = None
        self._reader.flush()
        self._count_repeats()
        self.lines += not block.endswith(b"\n")

    def _read_block(self, block: bytes, offset: int) -> None:
        if offset < HEAD_CHARACTERS:
            self._log_context.add_head(block[:HEAD_CHARACTERS].decode(errors="replace"))
        if len(block) > LINE_BYTES and not block.endswith(b"\n"):
            self.notes[_LONG_LINES] = None
        is_small = offset + len(block) <= THOROUGH_BYTES
        if is_small and self.lines + block.count(b"\n") <= THOROUGH_LINES:
            self._read_thoroughly(block)
        else:
            self._is_thorough = False
            self._read_hits(block)
        if self._repeats.is_full:
            self._count_repeats()

    def _read_thoroughly(self, block: bytes) -> None:
        lines = [decode(line) for line in block.removesuffix(b"\n").split(b"\n")]
        idle = idle_lines(self._index_set, block)
        for position, line in unwrapped(lines):
            number = self.lines + position + 1
            if position in idle and not self._reader.is_busy(number):
                self._reader.flush()
            else:
                self._reader.feed(number, line)
        self.lines += block.count(b"\n")

    def _read_hits(self, block: bytes) -> None:
        position, number = 0, self.lines + 1
        for start, end, hits in hit_lines(self._index_set, block):
            if position < start:
                position, number = self._read_while_busy(block, position, number, start)
                number += block.count(b"\n", position, start)
            self._read_hit(number, block[start:end], hits)
            position, number = end + 1, number + 1
        position, number = self._read_while_busy(block, position, number, len(block))
        self.lines = number - 1 + block.count(b"\n", position) - (position > len(block))

    def _read_while_busy(
        self, block: bytes, position: int, number: int, limit: int
    ) -> tuple[int, int]:
        while position < limit and self._reader.is_busy(number):
            end = block.find(b"\n", position)
            end = len(block) if end < 0 else end
            self._feed(number, block[position:end])
            position, number = end + 1, number + 1
        return position, number

    def _read_hit(self, number: int, line: bytes, hits: frozenset[Hit]) -> None:
        if number > self._last_fed + 1:
            self._reader.flush()
        likeness = None if self._reader.is_busy(number) else self._repeats.likeness(line, hits)
        if likeness and (repeat := self._repeats.find(likeness)):
            self._release_held()
            self._held = (repeat, number, line, likeness)
            return
        if self._held and self._held[1] == number - 1:
            self._feed(number - 1, self._held[2])
            self._held = None
        self._release_held()
        if len(self._unlearned) > _MAX_UNLEARNED:
            self._unlearned.clear()
        if self._feed(number, line) == 1 and likeness:
            self._unlearned[number] = likeness

    def _release_held(self) -> None:
        if self._held:
            repeat, number, line, likeness = self._held
            repeat.add(number, line, likeness)
            self._held = None

    def _feed(self, number: int, line: bytes) -> int:
        """Returns how many lines the reader made of it."""
        self._last_fed, start, made = number, 0, 0
        while len(line) - start > LINE_BYTES:
            self.notes[_LONG_LINES] = None
            cut = cut_point(line, start, start + LINE_BYTES)
            made += self._reader.feed(number, decode(line[start:cut]))
            start = cut
        return made + self._reader.feed(number, decode(line[start:]))

    def _take(self, event: Event) -> None:
        self._log_context.add_frames(event.frames)
        occurrences = recognise(self._index_set, event, thorough=self._is_thorough)
        groups = self._tally.add(event, occurrences)
        if self._unlearned and not (event.chain or event.frames):
            self._learn(event, occurrences, groups)

    def _learn(
        self, event: Event, occurrences: list[Occurrence], groups: list[list[ErrorGroup]]
    ) -> None:
        """Only from lines that meant what they did without their neighbours."""
        for occurrence, counted in zip(occurrences, groups, strict=True):
            likeness = self._unlearned.pop(occurrence.line.number, None)
            if likeness and occurrence.end_line == occurrence.line.number:
                self._repeats.keep(likeness, occurrence, counted)
        for line in event.lines if not occurrences else ():
            if likeness := self._unlearned.pop(line.number, None):
                self._repeats.keep(likeness, None, [])

    def _count_repeats(self) -> None:
        self._release_held()
        for repeat in self._repeats.drain():
            self._tally.add_unread(
                repeat.groups, repeat.count, repeat.last, repeat.variants.values()
            )
