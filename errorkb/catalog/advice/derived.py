"""An explanation for a record that nobody has written about, from the source's facts alone."""

import re

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.models import ErrorRecord, Site
from errorkb.checks import Explanation, Runnable, Setting
from errorkb.text import shorten

_LONGEST_QUOTE = 400
_MOST_SETTINGS = 4
_MOST_CONTEXT = 3

_DEEDS = {
    "raise": "raises {what}",
    "assert": "fails an assertion",
    "warn": "warns and carries on",
    "log": "logs this",
    "return": "returns this error to its caller",
    "exit": "ends the program",
    "definition": "defines this message, which is given elsewhere",
}
_SENTENCE_END = re.compile(
    r"(?<=[.!?;])(?<!e\.g\.)(?<!i\.e\.)\s+|\n\s*\n|(?<=[a-z]{2}\.)(?=[A-Z][a-z]+ )"
)
_INSTRUCTION = re.compile(
    r"(?:\w+, )?(?:please|try|consider|make sure|ensure|did you|perhaps|to (?:fix|avoid|resolve"
    r"|silence|suppress|enable|disable|use)|you (?:can|should|must|need|may|might|could|have to)"
    r"|either|use|set|pass|install|run|call|check|specify|provide|add|remove|upgrade|update"
    r"|increase|decrease|reduce|lower|enable|disable|switch|see|if .{3,120}, (?:please|use|set"
    r"|pass|try|you))\b(?! (?:of|to|failed|is|was)\b) ",
    re.IGNORECASE,
)
_AN_ERROR = re.compile(r"(?i)\b(?:e|ex|exc\w*|\w*err(?:or)?|traceback\w*)\b")


def explain(record: ErrorRecord, site: Site, check: Runnable | None) -> AdviceText:
    facts = check.explain() if check else None
    return AdviceText(
        meaning=" ".join(_meaning(record, site, facts)),
        triggers=_triggers(site, facts),
        situations=" ".join(_situations(record, site, facts)),
        solutions=(*_instructions(record), *_what_passes(record, facts)),
    )


def _meaning(record: ErrorRecord, site: Site, facts: Explanation | None) -> list[str]:
    who = f"`{site.function}`" if site.function else f"`{record.file_path}`"
    what = f"`{site.error_class}`" if site.error_class else "this error"
    deed = _DEEDS.get(site.kind, "gives {what}").format(what=what)
    sentences = [f"{who} {deed} when {facts.fires_when}." if facts else f"{who} {deed}."]
    if site.wraps and any(_AN_ERROR.search(hole.name) for hole in record.template.holes):
        sentences.append("It quotes another error, which says what went wrong.")
    if facts:
        sentences += filter(None, map(_documentation, facts.settings[:_MOST_SETTINGS]))
    return sentences


def _documentation(setting: Setting) -> str:
    if not setting.doc:
        return ""
    return f"`{setting.name}` is documented as: “{shorten(setting.doc, _LONGEST_QUOTE)}”"


def _triggers(site: Site, facts: Explanation | None) -> str:
    if facts:
        return f"{_sentence(facts.fires_when)} It passes when {facts.passes_when}."
    return _sentence(site.no_check_reason or "its condition was not derived from the source")


def _situations(record: ErrorRecord, site: Site, facts: Explanation | None) -> list[str]:
    where = f"`{site.function}` of " if site.function else ""
    sentences = [f"In {where}`{record.file_path}`."]
    if site.docstring:
        sentences.append(f"It is documented as: “{shorten(site.docstring, _LONGEST_QUOTE)}”")
    if facts and facts.context:
        sentences.append(f"Reached only when {' and '.join(facts.context[-_MOST_CONTEXT:])}.")
    return sentences


def _instructions(record: ErrorRecord) -> list[str]:
    """The sentences of the message that tell its reader what to do."""
    if not record.has_message:
        return []
    sentences = _SENTENCE_END.split(record.template.spell())
    # A first sentence such as "Call failed" states the problem, unless it is the only one.
    candidates = sentences[1:] or [s for s in sentences if s.lower().startswith("please")]
    return [
        f"The message says: “{shorten(sentence, _LONGEST_QUOTE)}”"
        for sentence in candidates
        if _INSTRUCTION.match(sentence)
    ]


def _what_passes(record: ErrorRecord, facts: Explanation | None) -> list[str]:
    """It is a step only if it is about a setting or a value in the message, not inner state."""
    if not facts:
        return []
    shown = {hole.name.rpartition(".")[2] for hole in record.template.holes}
    named = {name.rpartition(".")[2] for name in facts.passes_when.split("`")[1::2]}
    return (
        [f"The check passes when {facts.passes_when}."] if facts.settings or shown & named else []
    )


def _sentence(clause: str) -> str:
    return clause[0].upper() + clause[1:].removesuffix(".") + "."
