"""A constant, a local and the raise that uses them are one message, and give one site."""

import ast
from collections.abc import Iterable
from dataclasses import replace

from errorkb.patterns import Template
from errorkb.scanner.python.messages import prose
from errorkb.scanner.python.reports.finder import Found
from errorkb.scanner.python.syntax.place import Function


def without_repeats(found: Iterable[Found]) -> list[Found]:
    """Drops text that is only the stored or partial form of another site's message."""
    kept: list[Found] = []
    guesses: list[Found] = []
    for each in found:
        (guesses if each.is_guess else kept).append(each)
    if not guesses:
        return kept
    # The word pairs of each statement's messages. None holds those of the whole file.
    said: dict[ast.AST | None, set[tuple[str, str]]] = {None: set()}

    def note(each: Found) -> None:
        pairs = set().union(*map(prose.word_pairs, each.report.variants))
        said[None] |= pairs
        said.setdefault(each.place.node, set()).update(pairs)

    for each in kept:
        note(each)
    for each in sorted(guesses, key=_claim):
        known = said.get(None if each.is_stored else each.place.node, set())
        if new := tuple(text for text in each.report.variants if _adds_to(known, text)):
            kept.append(each._replace(report=replace(each.report, variants=new)))
            if not each.is_stored or each.place.enclosing(Function):
                note(kept[-1])
    return kept


def _claim(found: Found) -> tuple[bool, int]:
    longest = max((template.literal_length for template in found.report.variants), default=0)
    return found.is_stored, -longest


def _adds_to(known: set[tuple[str, str]], template: Template) -> bool:
    return not known or not prose.word_pairs(template) <= known
