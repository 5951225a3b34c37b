"""The errors that one release adds to, removes from and rewords in another."""

from collections import defaultdict
from dataclasses import dataclass

from errorkb.catalog.models import Release
from errorkb.patterns.likeness import ALIKE, likeness

# Messages in one function of one file need be less alike than messages that only share the file.
_ALIKE_IN_FUNCTION = 65


@dataclass(frozen=True, slots=True)
class ReleaseMessage:
    slug: str
    message: str
    path: str
    function: str
    site_key: str


@dataclass(frozen=True, slots=True)
class Comparison:
    """Each ordered by path. A message that only moved or renamed a hole is in none of them."""

    added: list[ReleaseMessage]
    removed: list[ReleaseMessage]
    reworded: list[tuple[ReleaseMessage, ReleaseMessage]]


def compare(old: Release, new: Release) -> Comparison:
    before, after = _messages(old), _messages(new)
    arrivals: defaultdict[str, list[ReleaseMessage]] = defaultdict(list)
    for key, message in after.items():
        if key not in before:
            arrivals[message.path].append(message)
    removed, reworded = [], []
    for key, message in before.items():
        if key in after:
            continue
        if successor := _successor(message, arrivals[message.path]):
            arrivals[message.path].remove(successor)
            reworded.append((message, successor))
        else:
            removed.append(message)
    added = [message for path in sorted(arrivals) for message in arrivals[path]]
    return Comparison(added, removed, reworded)


def _messages(release: Release) -> dict[str, ReleaseMessage]:
    sites = release.sites.filter(record__has_message=True).order_by("path", "line")
    messages: dict[str, ReleaseMessage] = {}
    for key, *fields in sites.values_list(
        "record__template_key", "record__slug", "record__message", "path", "function", "key"
    ):
        messages.setdefault(key, ReleaseMessage(*fields))
    return messages


def _successor(gone: ReleaseMessage, arrivals: list[ReleaseMessage]) -> ReleaseMessage | None:
    scores = {arrival: likeness(gone.message, arrival.message) for arrival in arrivals}
    alike = [
        arrival
        for arrival, score in scores.items()
        if score >= (_ALIKE_IN_FUNCTION if arrival.function == gone.function else ALIKE)
    ]
    return max(alike, key=scores.__getitem__, default=None)
