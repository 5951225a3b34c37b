"""What a form posts to be diagnosed."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO, cast
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.http import HttpRequest

from errorkb.errors import InputError
from errorkb.logs import LogInput
from errorkb.logs.files.archives import Unpacker
from errorkb.text import storable

_MOST_FILES = 20
_LONGEST_SEARCH = 300
# A browser takes seconds to lay out more text than this.
_LONGEST_SHOWN = 300_000
_DECODED_AT_ONCE = 1 << 16


@dataclass(frozen=True, slots=True)
class Paste:
    logs: list[LogInput]
    # The text, where it is one short line and so could be a search.
    words: str
    # The page's script saw it being typed, so it may go in a URL.
    typed: bool


def read_paste(request: HttpRequest) -> Paste:
    if request.content_type == "application/x-www-form-urlencoded":
        return _paste(_form_field(request.body, b"log"), [], typed=False)
    files = request.FILES.getlist("file")
    if len(files) > _MOST_FILES:
        raise InputError(f"send at most {_MOST_FILES} files at a time")
    named = [(storable(file.name or "file"), cast(BinaryIO, file)) for file in files]
    _refuse_unless_any_is_a_log(named)
    text = request.POST.get("log", "").encode(errors="replace")
    return _paste(text, named, typed="typed" in request.POST)


def chosen_deployment(request: HttpRequest) -> str:
    if request.content_type == "application/x-www-form-urlencoded":
        return _form_field(request.body, b"deployment").decode(errors="replace")
    return request.POST.get("deployment", "")


def refused_text(request: HttpRequest) -> str:
    """What was in the box when a file was refused, so that it can be put back."""
    is_form = request.content_type == "multipart/form-data"
    text = request.POST.get("log", "") if is_form else ""
    return storable(text) if len(text) <= _LONGEST_SHOWN else ""


def _refuse_unless_any_is_a_log(files: list[tuple[str, BinaryIO]]) -> None:
    """Even with text in the box, since whoever chose a file expects an answer about it."""
    unpacker = Unpacker(settings.ERRORKB_MAX_LOG_BYTES)
    if files and not next(unpacker.logs(LogInput(*file) for file in files), None):
        names = ", ".join(name for name, _ in files)
        raise InputError(f"{names} {'is' if len(files) == 1 else 'are'} empty")
    for _, stream in files:
        stream.seek(0)


def _paste(text: bytes, files: list[tuple[str, BinaryIO]], *, typed: bool) -> Paste:
    has_text = bool(text) and not text.isspace()
    named = [*files, ("pasted text" if files else "", io.BytesIO(text))] if has_text else files
    if not named:
        raise InputError("paste a log, choose a file or type a few words")
    names = _distinct([name for name, _ in named])
    logs = [LogInput(name, stream) for name, (_, stream) in zip(names, named, strict=True)]
    is_short = not files and len(text) <= _LONGEST_SEARCH and b"\n" not in text.strip()
    return Paste(logs, storable(text.decode(errors="replace")).strip() if is_short else "", typed)


def _distinct(names: Sequence[str]) -> list[str]:
    """Numbers the files that share a name, since a finding refers to its file by name."""
    return [
        f"{name} ({position})" if names.count(name) > 1 else name
        for position, name in enumerate(names, 1)
    ]


def _form_field(body: bytes, name: bytes) -> bytes:
    """Django decodes a form all at once, which takes 2 GB for a log of 50 MB."""
    field = re.search(rb"(?:\A|&)%s=([^&]*)" % name, body)
    pieces = _pieces(body, *field.span(1)) if field else ()
    decoded = io.BytesIO()
    decoded.writelines(unquote_to_bytes(piece.replace(b"+", b" ")) for piece in pieces)
    return decoded.getvalue()


def _pieces(body: bytes, start: int, stop: int) -> Iterator[bytes]:
    """Never cuts inside an escape such as %0A."""
    while start < stop:
        end = min(start + _DECODED_AT_ONCE, stop)
        if end < stop and (escape := body.find(b"%", end - 2, end)) >= 0:
            end = escape
        yield body[start:end]
        start = end
