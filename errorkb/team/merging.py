"""Merges an editor's changes with those that a colleague saved meanwhile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rapidfuzz.distance import Indel


@dataclass(frozen=True, slots=True)
class MergedFields:
    values: dict[str, Any]
    # The fields that both changed, in different ways. A person must look at these.
    contested: list[str]


def merge_fields(
    base: Mapping[str, Any],
    theirs: Mapping[str, Any],
    ours: Mapping[str, Any],
    prose: Sequence[str],
) -> MergedFields:
    """In a contested list or `prose` field, the lines of both are kept. In any other, ours is."""
    values, contested = dict(theirs), []
    for name, value in ours.items():
        if value in (base.get(name), theirs[name]):
            continue
        values[name] = value
        if theirs[name] == base.get(name):
            continue
        contested.append(name)
        if isinstance(value, tuple):
            values[name] = tuple(merge_lines(base[name], theirs[name], value))
        elif name in prose:
            texts = (base[name], theirs[name], value)
            values[name] = "\n".join(merge_lines(*(text.splitlines() for text in texts)))
    return MergedFields(values, contested)


def merge_lines(base: Sequence[str], theirs: Sequence[str], ours: Sequence[str]) -> list[str]:
    """Every line that either added, theirs first, and every old line that neither removed."""
    (their_kept, their_added), (our_kept, our_added) = _edits(base, theirs), _edits(base, ours)
    merged: list[str] = []
    for position in range(len(base) + 1):
        added = their_added.get(position, [])
        merged += added + [line for line in our_added.get(position, []) if line not in added]
        if position in their_kept and position in our_kept:
            merged.append(base[position])
    return merged


def _edits(base: Sequence[str], new: Sequence[str]) -> tuple[set[int], dict[int, list[str]]]:
    """The positions of the lines that stay, and the lines added before each position."""
    kept: set[int] = set()
    added: dict[int, list[str]] = {}
    for change in Indel.opcodes(list(base), list(new)):
        if change.tag == "equal":
            kept.update(range(change.src_start, change.src_end))
        elif change.tag != "delete":
            added.setdefault(change.src_start, []).extend(new[change.dest_start : change.dest_end])
    return kept, added
