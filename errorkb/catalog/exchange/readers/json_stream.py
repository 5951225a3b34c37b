"""The JSON values in a file, one at a time, each with its line.

One object, an array and JSON Lines are all read the same way, in memory bounded by one record.
"""

import codecs
import json
import re
from collections.abc import Iterator
from typing import BinaryIO

from errorkb.errors import InputError, TooLargeError
from errorkb.logs import open_text

LARGEST_VALUE = 8 * 1024 * 1024

_CHUNK = 256 * 1024
_BETWEEN_VALUES = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder()


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("errorkb.cp1252", _as_windows_text)


def read_values(stream: BinaryIO, name: str) -> Iterator[tuple[int, object]]:
    reader = _Reader(open_text(stream), name)
    while first := reader.peek():
        if first == "[":
            yield from reader.items()
        else:
            yield reader.value()


class _Reader:
    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._stream = stream
        self._name = name
        self._decoder = codecs.getincrementaldecoder("utf-8")("errorkb.cp1252")
        self._text = ""
        self._position = 0
        self._line = 1

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            space = _BETWEEN_VALUES.match(self._text, self._position)
            self._advance(space.end() if space else self._position)
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def items(self) -> Iterator[tuple[int, object]]:
        self._position += 1
        while self.peek() != "]":
            if not self.peek():
                raise self._fault(self._line, "the file ends inside an array")
            yield self.value()
            if self.peek() == ",":
                self._position += 1
            elif self.peek() not in ("]", ""):
                raise self._fault(self._line, "expected , or ] after a record")
        self._position += 1

    def value(self) -> tuple[int, object]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                self._recover_from(error)
            except (RecursionError, ValueError) as error:
                raise self._fault(self._line, "a value is too deeply nested or too long") from error
            else:
                line = self._line
                self._advance(end)
                return line, value

    def _recover_from(self, error: json.JSONDecodeError) -> None:
        """Read on if the value is merely incomplete."""
        line = self._line + self._text.count("\n", self._position, error.pos)
        cut_short = error.msg.startswith("Unterminated") or len(self._text) - error.pos < 16
        if cut_short and len(self._text) - self._position > LARGEST_VALUE:
            limit = f"{LARGEST_VALUE // 2**20} MB"
            raise TooLargeError(f"{self._name}, line {self._line}: a record is over {limit}")
        if not (cut_short and self._read_more()):
            raise self._fault(line, error.msg.removesuffix(" at").removesuffix(" starting").lower())

    def _read_more(self) -> bool:
        # Doubling keeps the repeated attempts at one long value linear.
        data = self._stream.read(max(_CHUNK, len(self._text) - self._position))
        self._text = self._text[self._position :] + self._decoder.decode(data, final=not data)
        self._position = 0
        return bool(data)

    def _advance(self, end: int) -> None:
        self._line += self._text.count("\n", self._position, end)
        self._position = end

    def _fault(self, line: int, problem: str) -> InputError:
        return InputError(f"{self._name}, line {line}: not valid JSON: {problem}")
