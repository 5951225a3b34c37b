"""Extracts the lines that a program wrote from one line of a log, which may hold several."""

import re
from collections.abc import Iterator

from errorkb.logs.events import Line
from errorkb.logs.lines.cleanup import clean
from errorkb.logs.lines.joined import unfold
from errorkb.logs.lines.prefixes import read_line
from errorkb.logs.lines.structured import read_structured, without_user_text

# A container's JSON may hold an application's JSON, which holds an escaped traceback.
_MAX_NESTING = 3
_MAX_LEARNED = 8
_MAX_PROMPT_LINES = 200
# Some loggers print a message, then its context as JSON: `Load failed {"error": "no shelf"}`
_ATTACHED = re.compile(r'(?<=[\w.)]) (?=\{")')
_TO_ZERO = str.maketrans("123456789", "000000000")


class LineExtractor:
    def __init__(self) -> None:
        self._learned: list[str] = []
        self._prompt: Line | None = None
        self._prompt_quote = ""

    @property
    def in_prompt(self) -> bool:
        return self._prompt is not None

    def learn(self, prefix: str) -> None:
        """Whatever stands before a frame is a prefix, even in a shape that we have never seen."""
        shape = prefix.translate(_TO_ZERO)
        if shape not in self._learned:
            self._learned = [shape, *self._learned[: _MAX_LEARNED - 1]]

    def lines(
        self, number: int, text: str, outer: Line | None = None, depth: int = 0
    ) -> Iterator[Line]:
        """Each redrawing of a progress bar is a line, since an error may follow any of them."""
        for piece in text.rstrip("\r").split("\r"):
            line = self._read(number, clean(piece), outer)
            if self._prompt and self._continues_prompt(line, self._prompt):
                continue
            if depth == _MAX_NESTING:
                yield line
            else:
                yield from self._unwrapped(line, depth + 1)

    def _read(self, number: int, text: str, outer: Line | None) -> Line:
        line = read_line(number, text)
        for shape in self._learned:
            end = line.start + len(shape)
            if text[line.start : end].translate(_TO_ZERO) == shape:
                line = read_line(number, text, end)
                break
        if outer is None:
            return line
        return line._replace(
            level=line.level or outer.level,
            worker=" ".join(filter(None, (outer.worker, line.worker))),
            time=line.time or outer.time,
            source=line.source or outer.source,
            opens=line.opens or outer.opens,
        )

    def _unwrapped(self, line: Line, depth: int) -> Iterator[Line]:
        if (
            line.level
            and (attached := _ATTACHED.search(line.text, line.start))
            and read_structured(line.text[attached.end() :])
        ):
            yield line._replace(text=line.text[: attached.start()])
            line = line._replace(start=attached.end())
        record = read_structured(line.body)
        level = (record and record.level) or line.level
        text, self._prompt_quote = without_user_text(line.text, level)
        if text != line.text:
            line = line._replace(text=text)
            record = record and read_structured(line.body)
        if record:
            outer = line._replace(
                level=level, time=record.time or line.time, worker=record.worker or line.worker
            )
            for message in record.messages:
                first, *rest = message.split("\n")
                yield from self.lines(line.number, first, outer._replace(opens=bool(level)), depth)
                yield from self._following(outer, rest, depth)
        elif (unfolded := unfold(line.body)) != [line.body]:
            first, *rest = unfolded
            yield line._replace(text=text[: line.start] + first.rstrip())
            yield from self._following(line, rest, depth)
        else:
            self._prompt = line if self._prompt_quote else None
            yield line

    def _following(self, first: Line, rest: list[str], depth: int) -> Iterator[Line]:
        outer = first._replace(opens=False)
        for text in rest:
            yield from self.lines(first.number, text, outer, depth)

    def _continues_prompt(self, line: Line, prompt: Line) -> bool:
        is_new_record = line.opens and not (line.source and line.source == prompt.source)
        if is_new_record or line.number > prompt.number + _MAX_PROMPT_LINES:
            self._prompt = None
            return False
        if line.worker != prompt.worker:
            return False
        if line.text.count(self._prompt_quote) % 2:
            self._prompt = None
        return True
