"""Request bodies, within limits that DRF's own parsers do not apply."""

import codecs
import json
from collections.abc import Iterator, Mapping
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

from errorkb.api.json_log import copy_string, log_start
from errorkb.errors import TooLargeError

_MOST_BYTES = 1 << 20
_LOG_KEPT_IN_MEMORY = 4 << 20


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        head = stream.read(_MOST_BYTES + 1)
        try:
            if len(head) > _MOST_BYTES:
                return self.parse_large(head, stream)
            return _loads(head.decode(json.detect_encoding(head), "replace"))
        except RecursionError as error:
            raise ParseError("the JSON is nested too deeply") from error
        except ValueError as error:
            raise ParseError(f"the body is not valid JSON: {error}") from error

    def parse_large(self, head: bytes, stream: IO[bytes]) -> Any:
        raise TooLargeError(f"the request is over the limit of {_MOST_BYTES:,} bytes")


class LogJSONParser(BoundedJSONParser):
    """Only the `log` may be large, and it is then given as a file."""

    def parse_large(self, head: bytes, stream: IO[bytes]) -> Any:
        chunks = chain([head], iter(lambda: stream.read(_MOST_BYTES), b""))
        pieces = codecs.iterdecode(chunks, json.detect_encoding(head), "replace")
        text = next(pieces, "")
        if not text.lstrip().startswith("{") or (start := log_start(text)) is None:
            raise ParseError('expected a JSON object such as {"log": "…"}, with only the log large')
        log = SpooledTemporaryFile(_LOG_KEPT_IN_MEMORY)  # noqa: SIM115
        try:
            rest = copy_string(chain([text[start:]], pieces), log)
            fields = _loads(f'{text[:start]}"{_bounded(rest, pieces)}')
        except BaseException:
            log.close()
            raise
        log.seek(0)
        return fields | {"log": log}


def _bounded(text: str, pieces: Iterator[str]) -> str:
    for piece in pieces:
        if len(text := text + piece) > _MOST_BYTES:
            raise TooLargeError(f"the request has over {_MOST_BYTES:,} bytes beside its log")
    return text


def _loads(text: str) -> Any:
    # Not strict, because logs pasted into JSON by hand hold raw tabs and line ends.
    return json.loads(text, strict=False)
