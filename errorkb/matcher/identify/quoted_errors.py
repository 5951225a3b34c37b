"""One message to a known error, with the errors that it quotes."""

import re
from typing import NamedTuple

from errorkb.logs.events import Line
from errorkb.logs.headers import find_header
from errorkb.logs.lines.structured import quoted_messages
from errorkb.matcher.fit.message import Message
from errorkb.matcher.identify.best_match import by_code, identify
from errorkb.matcher.identify.occurrence import Occurrence
from errorkb.matcher.identify.scoring import Verdict
from errorkb.matcher.index.index_set import Library
from errorkb.matcher.results import MatchType
from errorkb.vocabulary import Severity

_MAX_DEPTH = 3
_MAX_TRIED = 3
_TWO_WORDS = re.compile(r"[A-Za-z]{2}[,:]? \S")


class Inner(NamedTuple):
    text: str
    error_class: str = ""
    # The outer message presents it as an error, so it is one even if no record knows it.
    is_presented: bool = True

    def message(self, outer: Message, level: Severity | None) -> Message:
        text, raised = self.text.strip(), outer.raised or bool(self.error_class)
        end = len(text.partition("\n")[0])
        return Message(text, 0, end, level, raised, self.error_class, is_detail=self.is_presented)


def known_error(
    library: Library, message: Message, line: Line, *, thorough: bool, depth: int = 0
) -> Occurrence | None:
    verdicts = identify(library, message, thorough=thorough)
    found = _outermost(message, line, verdicts) if verdicts else None
    if depth < _MAX_DEPTH and (found or thorough):
        found = _with_inner(library, found, message, line, depth + 1)
    if found is None and thorough and (entries := by_code(library, message)):
        return Occurrence(message, line, MatchType.EXACT_CODE, None, entries, end=message.end)
    return found


def quoted_in(text: str) -> list[Inner]:
    found = [Inner(*quoted) for quoted in quoted_messages(text)]
    if header := find_header(text):
        found.append(Inner(text[header.start :], header.error_class))
    return [inner for inner in found if inner.text.strip()]


def _outermost(message: Message, line: Line, verdicts: list[Verdict]) -> Occurrence:
    """The best reading, or one that holds it in a hole: the inner one is then found again."""
    best = verdicts[0]
    for other in verdicts[1:]:
        if other.reading.is_exact and _holds(other, best):
            best = other
    wordings = (verdict.reading.wording for verdict in verdicts)
    entries = [e for w in wordings if w.key == best.reading.wording.key for e in w.entries]
    match_type = MatchType.PATTERN if best.reading.is_exact else MatchType.PARTIAL
    end = message.line_end(best.reading.end)
    return Occurrence(message, line, match_type, best, entries, end=end)


def _holds(outer: Verdict, inner: Verdict) -> bool:
    start, end = inner.reading.start, inner.reading.end
    holes = filter(None, outer.reading.holes)
    return not inner.is_whole and any(a <= start and end <= b + 1 for a, b in holes)


def _with_inner(
    library: Library, outer: Occurrence | None, message: Message, line: Line, depth: int
) -> Occurrence | None:
    """An unknown envelope is dropped, and so is one that was only known by what it holds."""
    level = Severity.WARNING if outer and outer.severity == Severity.WARNING else message.level
    body = message.text[message.start : outer.end if outer else message.end]
    texts = [*quoted_in(body), *(_values(outer) if outer else ())]
    for text in [text for text in texts if text.text.strip() != body.strip()][:_MAX_TRIED]:
        quoted = text.message(message, level)
        inner = known_error(library, quoted, line, thorough=True, depth=depth)
        if inner is None and text.is_presented and outer and outer.is_wrapper and not outer.inner:
            inner = Occurrence(quoted, line, end=len(quoted.text))
        if inner is None or not (text.is_presented or inner.match_type is MatchType.PATTERN):
            continue
        if outer is None or any(outer.key == other.key for other in (inner, *inner.inner)):
            return inner
        if all(inner.key != other.key for other in outer.inner):
            outer.inner.append(inner)
    return outer


def _values(outer: Occurrence) -> list[Inner]:
    """The holes that hold words, the longest first, and what follows the wording."""
    if outer.verdict is None:
        return []
    reading, text = outer.verdict.reading, outer.message.text
    values = sorted((text[a:b] for a, b in filter(None, reading.holes)), key=len, reverse=True)
    found = [Inner(value, is_presented=value.count(" ") > 1) for value in values]
    found += [Inner(text[a:b], is_presented=False) for a, b in reading.changed[-1:]]
    follows_colon = ":" in text[reading.end - 1 : reading.end + 1]
    found.append(Inner(text[reading.end : outer.end].lstrip(":"), is_presented=follows_colon))
    return [inner for inner in found if _TWO_WORDS.search(inner.text)]
