"""For an editor's test box: a template's values in a line, or where the two part ways."""

from dataclasses import dataclass

from rapidfuzz.distance import Prefix

from errorkb.logs.formats.headers import read_header
from errorkb.logs.lines.cleanup import clean
from errorkb.logs.lines.prefixes import read_line
from errorkb.matcher.fit.message import Message
from errorkb.matcher.fit.template_match import fit_exactly, fit_loosely
from errorkb.matcher.index.entry_codec import template_outline
from errorkb.matcher.index.wording import Wording
from errorkb.matcher.results import Value
from errorkb.patterns import Template


@dataclass(frozen=True, slots=True)
class MatchTrace:
    """`text[start:end]` is the part that fits; `text` is the line without colours and markup."""

    matched: bool
    text: str
    start: int
    end: int
    values: tuple[Value, ...] = ()
    # The literal text that was looked for at `end`, and not found.
    expected: str = ""


def trace_match(template: Template, line: str) -> MatchTrace:
    text = "\n".join(map(clean, line.strip().split("\n")))
    first = read_line(1, text.partition("\n")[0])
    header = read_header(first.text, first.start, ends_traceback=False)
    message = Message(text, header.start if header else first.start, len(first.text))
    wording = Wording(f"T{template_outline(template)}", list)
    fit = fit_exactly(wording, message) or fit_loosely(wording, message)
    if fit is None:
        return _departure(wording, message)
    spans = zip(template.holes, filter(None, fit.holes), strict=True)
    values = tuple(Value(hole.name, text[a:b].strip(), a, b) for hole, (a, b) in spans)
    return MatchTrace(True, text, fit.start, fit.end, values)


def _departure(wording: Wording, message: Message) -> MatchTrace:
    text, start, end = message.text, None, message.start
    for literal in wording.literals:
        position, size = _longest_start(literal, text, end)
        start = position if start is None else start
        end = position + size
        if size < len(literal):
            return MatchTrace(False, text, start, end, expected=literal[size:])
    return MatchTrace(False, text, message.start, end)


def _longest_start(literal: str, text: str, start: int) -> tuple[int, int]:
    """Where the most of a literal's beginning stands, and how much of it that is."""
    position, size = start, 0
    while size < len(literal) and (found := text.find(literal[: size + 1], position)) >= 0:
        position, size = found, Prefix.similarity(literal, text[found:])
    is_chance = size < len(literal) and len(literal[:size].strip()) < 3 and position > start
    return (start, 0) if is_chance else (position, size)
