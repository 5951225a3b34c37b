"""One message to the wording that explains it best."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from errorkb.logs.events import Frame
from errorkb.matcher.fit.alignment import Aligner
from errorkb.matcher.fit.folding import letters, weigh
from errorkb.matcher.fit.literal_walk import Span
from errorkb.matcher.fit.message import Message
from errorkb.matcher.fit.template_match import Reading, read_in_line, read_loosely
from errorkb.matcher.identify import places
from errorkb.matcher.identify.scoring import Verdict, judge
from errorkb.matcher.index import keys
from errorkb.matcher.index.entry import Entry
from errorkb.matcher.index.index_set import Library
from errorkb.matcher.index.wording import Wording, bare_class
from errorkb.vocabulary import Origin

# A reading that accounts for this share of a message leaves no room for a much better one.
_AMPLE_SHARE = 0.6
_AMPLE_LETTERS = 24
_CODE = re.compile(
    r"(?<![\w.-])(?:[a-z_]++\.[A-Z]\d{3}|[A-Z]{1,8}+-?\d{3,6}|[A-Z][A-Z0-9]*+(?:[_-][A-Z0-9]++)++"
    r"|E[A-Z]{4,}+)(?![\w-])"
)
# A message that runs on may have all its rare words past its first line.
_FURTHER_CHARACTERS = 400
_FURTHER_TRIED = 4
_MAX_CODES = 8
_MAX_HINTS = 3


def identify(library: Library, message: Message, *, thorough: bool) -> list[Verdict]:
    """Every convincing reading, the best first. Each step is tried only if the last fell short."""
    anchored = library.anchored(message.text[: message.end])
    if not (anchored or thorough):
        return []
    readings = {wording: read_in_line(wording, message) for wording in anchored}
    verdicts = _judged(readings.values(), message)
    if _is_settled(verdicts, message) and not _may_run_on(anchored, message):
        return verdicts
    complete, near = library.similar(message.body) if thorough else ([], [])
    if thorough and message.runs_on:
        further = library.similar(message.text[message.start : message.end + _FURTHER_CHARACTERS])
        complete, near = complete + further[0], near + further[1][:_FURTHER_TRIED]
    wordless = library.wordless(bare_class(message.error_class))
    wordings = dict.fromkeys((*anchored, *complete, *near, *wordless))
    loose = {
        wording: (wording not in readings and read_in_line(wording, message))
        or read_loosely(wording, message)
        for wording in wordings
        if not (readings.get(wording) or wording.is_statement)
    }
    verdicts = _best_first(verdicts + _judged(loose.values(), message))
    if not thorough or (
        _is_settled(verdicts, message) and not (message.raised and message.runs_on)
    ):
        return verdicts
    unread = [w for w in dict.fromkeys((*near, *anchored[:8])) if loose.get(w, True) is None]
    return _best_first(verdicts + _partial_verdicts(unread, message, verdicts))


def _partial_verdicts(
    wordings: list[Wording], message: Message, exact: list[Verdict]
) -> list[Verdict]:
    """A difference is no rewording where another record has those very words."""
    aligner = Aligner(message)
    readings = [aligner.read(wording) for wording in wordings if not wording.regex]
    explained = [span for verdict in exact[:1] for span in verdict.reading.literal_spans()]
    return _judged((r for r in readings if r and not _overlap(r.changed, explained)), message)


def _overlap(ours: Sequence[Span], theirs: Sequence[Span]) -> bool:
    return any(min(b, d) - max(a, c) > 2 for a, b in ours for c, d in theirs)


def by_frame(library: Library, message: Message) -> list[Entry]:
    """Sites with no message of their own, such as a bare assert, that the trace ends at."""
    name, statement = bare_class(message.error_class), message.statement
    if message.body.strip() and name != "AssertionError":
        return []
    if not statement and message.body.startswith("assert "):
        # As pytest and bug reports' titles put it.
        statement = message.body.strip()
    frame = message.frames[-1] if message.frames else None
    entries = (
        list(library.named(keys.site_key(places.slashed(frame.path), frame.function)))
        if frame
        else []
    )
    for wording in library.similar(statement)[0]:
        entries += wording.entries if wording.is_statement else ()
    fitting = (e for e in entries if not e.has_message and _is_site_of(e, frame, statement, name))
    return list({entry.id: entry for entry in fitting}.values())


def by_code(library: Library, message: Message) -> list[Entry]:
    """A code has many messages, so a scanned one counts only if numbered or standing alone."""
    for code in _CODE.findall(message.text, 0, message.end)[:_MAX_CODES]:
        entries = [entry for entry in library.named(f"code {code}") if entry.code == code]
        if written := [
            entry for entry in entries if entry.origin in (Origin.TEAM, Origin.IMPORTED)
        ]:
            return written
        is_specific = code[-1].isdigit() and len({entry.template.key for entry in entries}) == 1
        if entries and (is_specific or weigh(message.text[message.start :]) == weigh(code)):
            return entries
    return []


def hints(library: Library, message: Message) -> list[Wording]:
    """Wordings that share much of a message, though not enough to assert."""
    aligner = Aligner(message)
    near = (w for w in library.similar(message.body)[1] if not w.regex and not w.is_statement)
    readings = [r for r in map(aligner.read, near) if r and r.wording.entries and _is_near(r)]
    readings.sort(key=lambda reading: reading.extra / 4 - reading.weight)
    return list({reading.wording.key: reading.wording for reading in readings}.values())[
        :_MAX_HINTS
    ]


def _is_near(reading: Reading) -> bool:
    return reading.weight >= 14 and reading.weight >= 0.3 * min(
        reading.wording.weight, reading.weight + reading.extra
    )


def _judged(readings: Iterable[Reading | None], message: Message) -> list[Verdict]:
    verdicts: Iterator[Verdict | None] = (
        judge(reading, message) for reading in readings if reading
    )
    return _best_first([verdict for verdict in verdicts if verdict])


def _best_first(verdicts: list[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=attrgetter("strength"), reverse=True)


def _is_settled(verdicts: list[Verdict], message: Message) -> bool:
    """The best reaches both ends of the message, and its holes hide no sentence."""
    if not verdicts or not verdicts[0].is_whole:
        return False
    reading = verdicts[0].reading
    values = [message.text[a:b] for a, b in filter(None, reading.holes)]
    spaces = sum(value.count(" ") for value in values)
    # A short wording leaves room for a better one as soon as a hole holds two words.
    allowed = 1 if reading.weight >= _AMPLE_LETTERS else 0
    return spaces <= allowed or reading.weight >= _AMPLE_SHARE * weigh(message.body)


def _may_run_on(wordings: list[Wording], message: Message) -> bool:
    if message.raised:
        return message.runs_on
    return message.end < len(message.text) and any("\n" in wording.text for wording in wordings)


def _is_site_of(entry: Entry, frame: Frame | None, statement: str, error_class: str) -> bool:
    ours, echoed = letters("".join(entry.template.literals)), letters(statement)
    if not any(bare_class(place.error_class) in (error_class, "") for place in entry.places):
        return False
    if frame is None:
        return ours == echoed and len(ours) > 20
    agreement = max(places.frame_agreement(place, frame) for place in entry.places)
    if len(echoed) > len("assert") and statement.startswith(("assert", "raise")):
        # An older Python echoes only the first line of a long statement.
        is_same = ours == echoed or (
            agreement >= places.Agreement.FUNCTION
            and statement.count("(") > statement.count(")")
            and ours.startswith(echoed)
        )
        return is_same and (
            bool(agreement) or (len(ours) > 20 and places.is_within_package(entry.places[0], frame))
        )
    return agreement == places.Agreement.LINE
