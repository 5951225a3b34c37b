"""Whether a reading is more than chance.

Evidence is counted in letters of literal text. A long wording is enough by itself; a short one
needs the whole message, its class or a frame to agree, and any of those can also count against it.
"""

import re
from typing import NamedTuple

from errorkb.matcher.fit.literal_walk import walk
from errorkb.matcher.fit.message import Message
from errorkb.matcher.fit.template_match import Reading
from errorkb.matcher.identify.stack_evidence import Context, context_of
from errorkb.matcher.index.wording import HOLE, Wording, bare_class
from errorkb.vocabulary import Origin, Severity

_ENOUGH = 24
_ENOUGH_IF_PARTIAL = 30
_ENOUGH_IF_CUT = 22
_ENOUGH_AT_SITE = 14
# Where a reading starts or stops.
_AT_END, _AT_PUNCTUATION, _MID_SENTENCE, _MID_WORD = 5, 1, -11, -24
_OPENS_MESSAGE = re.compile(r"""(?<=[:|\]>"'`=(,;])|(?<=[:|\])>.,;-] )|(?<=\s\s)|[:\[(]""")
_CLOSES_MESSAGE = re.compile(r"""\s*+(?:[.!,;:"'`)\]}(\[{|]|- )|(?<=[.!:\n])|\s\s""")
_QUOTES = str.maketrans('"\u2018\u2019\u201c\u201d', "'" * 5, "`")
_PROSE = re.compile(r"(?<![^\s(])[A-Za-z][a-z']++(?=[,.:]? )")
# Libraries hold copies of their runtime's messages, and the runtime is the likelier source.
_FOR_PLATFORM = 7
_PER_HIDDEN_WORD = 3
_MOST_FOR_HIDDEN_WORDS = 12


class Verdict(NamedTuple):
    reading: Reading
    # Orders the readings of one message.
    strength: float
    is_whole: bool
    context: Context


def judge(reading: Reading, message: Message) -> Verdict | None:
    wording = reading.wording
    if not wording.entries:
        return None
    before = message.text[message.start : max(message.start, reading.start)].strip(" \t\"'")
    error_class = message.error_class
    if before.endswith(":") and bare_class(before[:-1]) in wording.classes:
        # A class whose name does not look like one.
        before, error_class = "", before[:-1]
    context = context_of(wording, message, error_class)
    if reading.is_exact:
        shape, is_whole = _shape_points(reading, message, before)
        strength = reading.weight + len(wording.text) / 100 + shape
        is_enough = _is_enough(reading, shape + _trust(wording, message), is_whole, context)
    else:
        lacking = min(8, 0.1 * (wording.weight - reading.weight))
        strength, is_whole = 0.9 * reading.weight - 0.4 * reading.extra - lacking, False
        # Nothing in the message is left over, as when it was only cut short.
        strength += _AT_END * (reading.extra == 0)
        is_enough = _is_enough_of(reading, context)
    strength += (
        context.points / 3
        + _FOR_PLATFORM * (wording.is_platform and reading.is_exact)
        + 0.5 * wording.is_written
    )
    return Verdict(reading, strength, is_whole, context) if is_enough else None


def _is_enough(reading: Reading, points: int, is_whole: bool, context: Context) -> bool:
    if not reading.weight:
        return is_whole and context.class_agrees
    if is_whole and points > 0 and reading.weight >= _ENOUGH:
        return True
    return reading.weight + points + context.points >= _ENOUGH


def _is_enough_of(reading: Reading, context: Context) -> bool:
    """For a partial reading: how much of the wording it has, and how little besides."""
    found, whole = reading.weight, reading.wording.weight
    if found < _ENOUGH_AT_SITE:
        return False
    recall, precision = found / whole, found / (found + reading.extra)
    recall_before_cut = found / (whole - reading.cut_off)
    if context.site_agrees:
        return precision >= 0.4 and max(recall, precision) >= 0.6
    if precision == recall_before_cut == 1 and found + min(0, context.points) >= _ENOUGH_IF_CUT:
        return True
    if found + min(context.points, 6) - reading.extra / 4 < _ENOUGH_IF_PARTIAL:
        return False
    is_part = precision >= 0.95 and (recall >= 0.25 or found >= 40)
    is_reworded = recall_before_cut >= 0.6 and precision >= 0.7
    is_added_to = recall >= 0.95 and precision >= 0.5
    is_long = found >= 60 and max(recall, precision) >= 0.6
    return is_part or is_reworded or is_added_to or is_long


def _shape_points(reading: Reading, message: Message, before: str) -> tuple[int, bool]:
    """For reaching both ends of the message, without hiding its words in holes."""
    text = message.text
    after = text[reading.end : message.line_end(reading.end)].strip(" .!\"'")
    opening = _edge_points(before, text, reading.start, _OPENS_MESSAGE)
    closing = _edge_points(after, text, reading.end, _CLOSES_MESSAGE)
    if reading.wording.is_fragment and min(opening, closing) > _MID_WORD:
        opening, closing = max(opening, -2), max(closing, -1)
    if (
        reading.is_loose
        and reading.weight < _ENOUGH_IF_PARTIAL
        and not _is_verbatim(reading.wording, message)
    ):
        opening -= 8
    hidden = min(_MOST_FOR_HIDDEN_WORDS, _PER_HIDDEN_WORD * _hidden_words(reading, message))
    return opening + closing - hidden, opening == closing == _AT_END


def _edge_points(beyond: str, text: str, edge: int, boundary: re.Pattern[str]) -> int:
    if 0 < edge < len(text) and text[edge - 1 : edge + 1].replace("_", "a").isalnum():
        return _MID_WORD
    if not beyond:
        return _AT_END
    return _AT_PUNCTUATION if boundary.match(text, edge) else _MID_SENTENCE


def _hidden_words(reading: Reading, message: Message) -> int:
    wording, hidden = reading.wording, 0
    for position, span in enumerate(reading.holes if not wording.regex else ()):
        value = message.text[span[0] : min(span[1], span[0] + 200)] if span else ""
        if "\n" in value.strip() and not message.raised and "\n" not in wording.text:
            return _MOST_FOR_HIDDEN_WORDS
        before, after = wording.literals[position : position + 2]
        if " " not in value or _sets_off(before):
            continue
        if position == len(reading.holes) - 1 and not after:
            hidden += min(2, len(_PROSE.findall(value.partition(": ")[0])))
        else:
            hidden += len(_PROSE.findall(value)) + (not position and not before)
    return hidden


def _sets_off(literal: str) -> bool:
    """A hole after a colon or in quotes is meant to hold anything."""
    return literal.rstrip(" ").endswith((":", "'", '"', "=", "(", "\n"))


def _is_verbatim(wording: Wording, message: Message) -> bool:
    """But for the kind of quotes, Markdown's code marks and a last full stop."""
    text, spelt = message.text.translate(_QUOTES), wording.text.translate(_QUOTES).rstrip(".")
    return walk(spelt.split(HOLE), text) is not None


def _trust(wording: Wording, message: Message) -> int:
    """For who wrote it down, and for how likely the line is to be an error at all."""
    if wording.is_written:
        return _ENOUGH if wording.regex else 10 if message.raised and not wording.classes else 16
    advised = 12 if wording.is_platform else 6 if Origin.BUNDLED in wording.origins else 0
    is_routine = message.level == Severity.INFO and not message.raised
    is_misplaced = is_routine and wording.severity != Severity.INFO
    return max(advised, 6 * message.is_detail) - 12 * is_misplaced
