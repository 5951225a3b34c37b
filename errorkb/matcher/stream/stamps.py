"""Takes the time and the worker from a line that is counted without being read."""

from string import ascii_letters, digits

from errorkb.logs.decoding import LINE_BYTES, decode
from errorkb.logs.events import Line
from errorkb.logs.lines.extractor import LineExtractor

_WORD = (ascii_letters + digits).encode()
_TO_LAYOUT = bytes.maketrans(_WORD, b"0" * len(_WORD))
_MOST_LAYOUTS = 256
_LEAST_WIDTH = 8


def first_line_in(raw: bytes) -> Line:
    return next(LineExtractor().lines(0, decode(raw[:LINE_BYTES])), Line(0, ""))


class Stamps:
    """Lines whose words have the same lengths have them in one place."""

    __slots__ = ("_is_stamped", "_layouts", "_width")

    def __init__(self, *, is_stamped: bool = True) -> None:
        self._is_stamped = is_stamped
        # The time's place, then the places of the worker's words.
        self._layouts: dict[bytes, list[slice]] = {}
        self._width = _LEAST_WIDTH

    def of(self, raw: bytes) -> tuple[str, str]:
        if not self._is_stamped:
            return "", ""
        if places := self._layouts.get(raw[: self._width].translate(_TO_LAYOUT)):
            time, *worker = [raw[place].decode(errors="replace") for place in places]
            return time, " ".join(worker)
        line = first_line_in(raw)
        self._learn(line, raw)
        return line.time, line.worker

    def _learn(self, line: Line, raw: bytes) -> None:
        time = raw.find(spelt := line.time.encode())
        places = [slice(time, time + len(spelt)), *(_place(w, raw) for w in line.worker.split())]
        if any(place.start < 0 for place in places) or len(self._layouts) == _MOST_LAYOUTS:
            return
        # One more character shows where the last word ends.
        if (width := max(place.stop for place in places) + 1) > self._width:
            self._layouts.clear()
            self._width = width
        self._layouts[raw[: self._width].translate(_TO_LAYOUT)] = places


def _place(word: str, raw: bytes) -> slice:
    """Where the word stands by itself, so that worker `3` is not found in `13:05`."""
    spelt = word.encode()
    start = raw.find(spelt)
    while start > 0 and raw[start - 1 : start].isalnum():
        start = raw.find(spelt, start + 1)
    return slice(start, start + len(spelt))
