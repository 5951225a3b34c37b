"""Untrusted text as HTML. Everything is escaped here, and only our own tags are added."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from errorkb.catalog.models import ErrorRecord
from errorkb.reply import LoggedValue, ReplyFinding
from errorkb.text import shorten

_CODE = re.compile(r"`([^`\n]+)`")
_JOINT = re.compile(r"/|\.(?=\w{4})|(?<=[a-z])_|::")
# {length}, ${name}
_HOLE = re.compile(r"\$?\{[^{}\n]{1,200}\}")
_LEAD_CHARACTERS = 8
_LONGEST_VALUE = 240
_LONGEST_HOLE = 60
_LONGEST_LITERAL = 2000


def prose(text: str) -> SafeString:
    """Advice, in which backticks mark code."""
    return mark_safe(_CODE.sub(r"<code>\1</code>", escape(text)))


def breakable(name: str) -> SafeString:
    """A path or dotted name that wraps between its parts."""
    return mark_safe(_JOINT.sub(r"\g<0><wbr>", escape(name)))


def marked_message(record: ErrorRecord, limit: int | None = None) -> SafeString:
    """A record's message with its holes marked; with a limit, about that many characters of it."""
    return _joined(_template_pieces(record, limit))


def marked_holes(message: str, limit: int) -> SafeString:
    """Like `marked_message`, for a message as a reply spells it."""
    return mark_safe(_HOLE.sub(r"<var>\g<0></var>", escape(_clipped(message, limit))))


def marked_values(finding: ReplyFinding) -> SafeString:
    """What the log said, with the values that filled the message's holes marked."""
    pieces, position = [], 0
    for value, start in _placed_values(finding):
        shown = _clipped(value.value, _LONGEST_VALUE)
        pieces.append(escape(_clipped(finding.text[position:start], _LONGEST_LITERAL)))
        pieces.append(format_html('<mark title="{}">{}</mark>', value.name, shown))
        position = start + len(value.value)
    return _joined([*pieces, escape(_clipped(finding.text[position:], _LONGEST_LITERAL))])


def _placed_values(finding: ReplyFinding) -> Iterator[tuple[LoggedValue, int]]:
    """Finds each value by the words before its hole, since "4" may also stand elsewhere."""
    message = finding.record.error_message if finding.record else ""
    position = 0
    for value in finding.values:
        words, hole, rest = message.partition(f"{{{value.name}}}")
        lead = words.removesuffix("$")[-_LEAD_CHARACTERS:] if hole else ""
        message = rest if hole else message
        for before in (lead, ""):
            if value.value and (found := finding.text.find(before + value.value, position)) >= 0:
                yield value, found + len(before)
                position = found + len(before + value.value)
                break


def rewording(before: str, after: str) -> SafeString:
    """The difference between two wordings, with removed and added words marked."""
    old, new = (shorten(text, _LONGEST_LITERAL).split() for text in (before, after))
    pieces = []
    for change, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if change in ("delete", "replace"):
            pieces.append(format_html("<del>{}</del>", " ".join(old[a:b])))
        if words := " ".join(new[c:d]):
            pieces.append(format_html("{}" if change == "equal" else "<ins>{}</ins>", words))
    return mark_safe(" ".join(pieces))


def _template_pieces(record: ErrorRecord, limit: int | None) -> Iterator[str]:
    opening = "{" if record.template.spell("python") == record.message else "${"
    room = limit or len(record.message)
    for part in record.template.parts:
        if room <= 0:
            yield "…"
            return
        if isinstance(part, str):
            yield escape(_clipped(part, room))
            if len(part) > room:
                return
            room -= len(part)
        else:
            name = shorten(part.name, _LONGEST_HOLE) if limit else part.name
            yield format_html("<var>{}{}}}</var>", opening, name)
            room -= len(name)


def _clipped(text: str, limit: int) -> str:
    """Unlike `shorten`, it keeps the white space at the text's ends."""
    if len(text) <= limit:
        return text
    return (text[:limit].rpartition(" ")[0] or text[:limit]) + "…"


def _joined(escaped: Iterable[str]) -> SafeString:
    return mark_safe("".join(escaped))
