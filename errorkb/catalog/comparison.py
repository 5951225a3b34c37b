"""The errors that one release adds to, removes from and rewords in another."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from errorkb.catalog.models import Release
from errorkb.patterns.likeness import ALIKE, likeness

# Messages in one function of one file need be less alike than messages that only share the file.
_ALIKE_IN_FUNCTION = 75
# A short message is like too many others to be followed into another function.
_LONG_ENOUGH_TO_MOVE = 50
# "{self.size}", "${name}", "%s"
_HOLE = re.compile(r"\$?\{[^{}]*\}|%[-\d.]*[a-z]")


@dataclass(frozen=True, slots=True)
class ReleaseMessage:
    slug: str
    message: str
    path: str
    function: str
    site_key: str
    severity: str


@dataclass(frozen=True, slots=True)
class Comparison:
    """Each ordered by path. A message that only moved or renamed a hole is in none of them."""

    added: list[ReleaseMessage]
    removed: list[ReleaseMessage]
    reworded: list[tuple[ReleaseMessage, ReleaseMessage]]


def compare(old: Release, new: Release) -> Comparison:
    return compare_messages(_messages(old), _messages(new))


def compare_messages(
    before: dict[str, ReleaseMessage], after: dict[str, ReleaseMessage]
) -> Comparison:
    """Both are by template key."""
    gone = [message for key, message in before.items() if key not in after]
    arrived = [message for key, message in after.items() if key not in before]
    successors: dict[ReleaseMessage, ReleaseMessage] = {}
    taken = set()
    # The most alike are paired first, so that a poor likeness cannot take a better one's partner.
    for _, old, new in sorted(_candidates(gone, arrived), key=lambda each: -each[0]):
        if old not in successors and new not in taken:
            successors[old] = new
            taken.add(new)
    return Comparison(
        [each for each in arrived if each not in taken],
        [each for each in gone if each not in successors],
        [(each, successors[each]) for each in gone if each in successors],
    )


def _messages(release: Release) -> dict[str, ReleaseMessage]:
    sites = release.sites.filter(record__has_message=True).order_by("path", "line")
    messages: dict[str, ReleaseMessage] = {}
    for key, *fields in sites.values_list(
        "record__template_key",
        "record__slug",
        "record__message",
        "path",
        "function",
        "key",
        "severity",
    ):
        messages.setdefault(key, ReleaseMessage(*fields))
    return messages


def _candidates(
    gone: list[ReleaseMessage], arrived: list[ReleaseMessage]
) -> Iterator[tuple[float, ReleaseMessage, ReleaseMessage]]:
    """Pairs from one file, or from one method of a class that has moved."""
    nearby: defaultdict[str, list[ReleaseMessage]] = defaultdict(list)
    for new in arrived:
        for place in _places(new):
            nearby[place].append(new)
    for old in gone:
        for new in dict.fromkeys(each for place in _places(old) for each in nearby[place]):
            score = likeness(_without_holes(old.message), _without_holes(new.message))
            in_one_function = new.function == old.function
            if score >= (_ALIKE_IN_FUNCTION if in_one_function else ALIKE) and (
                in_one_function or len(old.message) >= _LONG_ENOUGH_TO_MOVE
            ):
                yield score + in_one_function, old, new


def _places(message: ReleaseMessage) -> list[str]:
    return [message.path, *[message.function] * ("." in message.function)]


def _without_holes(message: str) -> str:
    return _HOLE.sub("{}", message)
