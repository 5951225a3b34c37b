"""What a message's class and stack say for or against a wording, in letters of evidence."""

import builtins
from typing import NamedTuple

from errorkb.matcher.fit.literal_walk import walk
from errorkb.matcher.fit.message import Message
from errorkb.matcher.identify import places
from errorkb.matcher.index.entry import Place
from errorkb.matcher.index.wording import Wording, bare_class

_GENERIC_CLASSES = frozenset(dir(builtins)) | {"Error", "RangeError", "panic"}
_SCRIPTS = (".py", ".js", ".cjs", ".mjs", ".ts", ".jsx", ".tsx")
_AT_SITE, _FOREIGN = 24, -14


class Context(NamedTuple):
    points: int
    class_agrees: bool
    site_agrees: bool = False
    # The stack never enters the package.
    is_foreign: bool = False


def context_of(wording: Wording, message: Message, error_class: str) -> Context:
    name = bare_class(error_class)
    class_agrees = name in wording.classes
    if class_agrees:
        by_class = 4 if name in _GENERIC_CLASSES else 12
    else:
        by_class = _other_class_points(wording, error_class)
    if (message.frames or message.source) and _site_agrees(wording, message):
        return Context(by_class + _AT_SITE, class_agrees, True)
    by_stack = _stack_points(wording, message)
    if by_stack != _FOREIGN and _is_echoed(wording, message.statement):
        by_stack = _AT_SITE // 2
    return Context(by_class + by_stack, class_agrees, is_foreign=by_stack == _FOREIGN)


def _other_class_points(wording: Wording, error_class: str) -> int:
    """A library may pass its message on in another class of its own."""
    if not error_class:
        return 0
    folders = (places.top_folder(entry.places[0]) for entry in wording.entries)
    if not wording.is_platform and error_class.lower().startswith(tuple(folders)):
        return 8
    if "." in error_class and not (wording.is_platform or wording.is_written):
        # The class names its own package, and that is not the wording's.
        return -10
    return -6 if wording.classes else 0


def _is_echoed(wording: Wording, statement: str) -> bool:
    """The raising statement spells it, though its file has been renamed since."""
    return bool(statement and wording.weight) and walk(wording.literals, statement) is not None


def _site_agrees(wording: Wording, message: Message) -> bool:
    return any(
        places.agreement(place, message.frames, message.source)
        for entry in wording.entries
        for place in entry.places
    )


def _stack_points(wording: Wording, message: Message) -> int:
    """A stack that ends somewhere else tells against a record, more so if it never visits it."""
    if not message.frames or wording.is_platform or wording.is_written:
        return 0
    firsts = [entry.places[0] for entry in wording.entries]
    visited = [p for p in firsts if any(places.is_within_package(p, f) for f in message.frames)]
    if any(_is_off_stack(place, message) for place in visited or firsts):
        return 4 if visited else -4
    return -4 if visited else _FOREIGN


def _is_off_stack(place: Place, message: Message) -> bool:
    """Native code has no frames in Python's stack, and a stored message has none anywhere."""
    if place.path.endswith(_SCRIPTS):
        return place.kind in ("definition", "return")
    return message.frames[-1].path.endswith(".py")
