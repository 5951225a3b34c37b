"""Lines to events. Each worker's lines are followed apart, so interleaving does no harm."""

import re
from collections.abc import Callable
from itertools import count

from errorkb.logs import frames
from errorkb.logs.events import Event, Frame, Line, Link
from errorkb.logs.headers import read_header
from errorkb.logs.lines.extractor import Undresser
from errorkb.logs.pytest_output import PytestOutput
from errorkb.logs.signposts import follow_signpost
from errorkb.logs.streams import Stream
from errorkb.logs.traces import BOX_SIDES, Trace

_MAX_STREAMS = 1024
# How many lines of other workers may pass before a failure's next line.
_PATIENCE = 10
_TRACE_START = re.compile(r"(?:Exception Group )?Traceback \((?:most recent call|innermost) last\)")


class Reader:
    """Feed it every line, or only those that matter and the ones after while it `is_busy`."""

    def __init__(self, emit: Callable[[Event], None]) -> None:
        self._emit = emit
        self._undresser = Undresser()
        self._pytest = PytestOutput()
        self._chain_numbers = count(1)
        self._streams: dict[str, Stream] = {}
        self._unflushed: dict[Stream, None] = {}
        self._previous = self._new_stream("")
        self._busy_until = 0

    def feed(self, number: int, text: str) -> int:
        """Returns how many lines the text held."""
        lines = 0
        for line in self._undresser.lines(number, text):
            lines += 1
            stream = self._streams.get(line.worker) or self._new_stream(line.worker)
            self._read(stream, line)
            if stream.draft or stream.trace or line.start:
                self._previous = stream
            self._unflushed[stream] = None
            if stream.expects_more:
                self._busy_until = number + (_PATIENCE if line.worker else 1)
        return lines

    def is_busy(self, number: int) -> bool:
        """Whether this line may belong to something that is still being read."""
        in_report = self._pytest.is_in_report(number)
        return number <= self._busy_until or in_report or self._undresser.in_prompt

    def flush(self) -> None:
        """Lines are about to be skipped, or the log is at its end."""
        for stream in self._unflushed:
            stream.flush()
        self._unflushed.clear()

    def _new_stream(self, worker: str) -> Stream:
        if len(self._streams) == _MAX_STREAMS:
            oldest = self._streams.pop(next(iter(self._streams)))
            oldest.flush()
            self._unflushed.pop(oldest, None)
        stream = self._streams[worker] = Stream(self._emit, self._chain_numbers)
        return stream

    def _read(self, stream: Stream, line: Line) -> None:
        body = line.body
        if "Traceback (" in body and (found := _TRACE_START.search(body)):
            self._start_trace(stream, line, body[: found.start()].rstrip())
        elif placed := frames.python_frame(body):
            self._add_python_frame(stream, line, *placed)
        elif frame := frames.leading_frame(body):
            self._trace(stream, line).add(frame, line, listing=True)
        elif body.lstrip().startswith(BOX_SIDES):
            self._read_boxed(stream, line)
        elif not (follow_signpost(stream, line) or self._pytest.take(stream, line)):
            self._read_message(stream, line)

    def _read_message(self, stream: Stream, line: Line) -> None:
        body, trace = line.body, stream.trace
        may_end_trace = bool(trace and trace.frames and not body.startswith("    "))
        if header := read_header(line.text, line.start, ends_traceback=may_end_trace):
            stream.add_exception(line, header)
        elif trace and trace.take_echo(line):
            return
        elif frame := frames.trailing_frame(body):
            stream.add_trailing(frame)
        elif stream.is_warning_source(body):
            stream.flush()
        elif frames.is_source_code(body):
            self._trace(stream, line).take_echo(line)
        elif not frames.is_stack_filler(body, after_exception=bool(stream.raised)):
            self._writer_of(stream, line).add_text(line)

    def _writer_of(self, stream: Stream, line: Line) -> Stream:
        """A line with no prefix continues the message just before it, from any worker."""
        draft = self._previous.draft
        if line.start or stream.expects_more or not draft:
            return stream
        return self._previous if draft.lines[-1].number >= line.number - 1 else stream

    def _start_trace(self, stream: Stream, line: Line, lead: str) -> None:
        if " " in lead.strip(" ╭─-") or lead.endswith("Original"):
            stream.trace = None
            self._read_message(stream, line._replace(text=line.text[: line.start] + lead))
        if (
            stream.raised
            and stream.raised.lines[-1].text.endswith((":", "Original"))
            and stream.raised.lines[-1].body
        ):
            # An exception that quotes another process's traceback.
            stream.tie(Link.CAUSES_PREVIOUS)
        stream.open_trace(line, self._previous)

    def _add_python_frame(self, stream: Stream, line: Line, frame: Frame, offset: int) -> None:
        lead = line.body[:offset]
        if lead.strip() and lead.endswith("  "):
            self._undresser.learn(lead.rstrip())
            line = line._replace(start=line.start + len(lead.rstrip()) + 1)
        self._trace(stream, line).add(frame, line)

    def _read_boxed(self, stream: Stream, line: Line) -> None:
        inside = line.body.strip().strip("".join(BOX_SIDES))
        if stream.trace or frames.numbered_source(inside) or "/" in inside.strip()[:1]:
            self._trace(stream, line).take_boxed(inside, line)
        else:
            stream.add_text(line._replace(text=inside.strip(), start=0))

    def _trace(self, stream: Stream, line: Line) -> Trace:
        return stream.continue_trace(line, self._previous)
