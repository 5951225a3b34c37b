"""Compares a record's sites with a log's stack frames, and with the file that a logger names."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from errorkb.logs.events import Frame
from errorkb.matcher import weights
from errorkb.matcher.index.entry import Place


class Agreement(IntEnum):
    """How closely the log points to a site."""

    NONE = 0
    FILE_NAME = 1
    FILE = 2
    FUNCTION = 3
    LINE = 4


def agreement(place: Place, frames: Sequence[Frame], source: str = "") -> Agreement:
    """`source` is a logger's "file.py:12"."""
    best = Agreement.NONE
    for frame in frames[-weights.FRAMES_COMPARED :]:
        best = max(best, frame_agreement(place, frame))
    if source:
        path, _, line = source.rpartition(":")
        if f"/{place.path}".endswith(f"/{path.lstrip('./')}"):
            is_within = place.line <= int(line) <= place.end_line
            best = max(best, Agreement.LINE if is_within else Agreement.FILE_NAME)
    return best


def frame_agreement(place: Place, frame: Frame) -> Agreement:
    path = slashed(frame.path)
    stem = _stem(place.path)
    if stem not in path or _stem(path) != stem:
        return Agreement.NONE
    if not (path.endswith(f"/{place.path}") or f"/{place.path}".endswith(path)):
        # Files move between releases, and source maps name the file that one was built from.
        is_moved = is_within_package(place, frame) and stem not in ("__init__", "index")
        return Agreement.FILE_NAME if is_moved else Agreement.NONE
    if place.line <= frame.line <= place.end_line:
        return Agreement.LINE
    same_function = frame.function and bare_function(frame.function) == bare_function(
        place.function
    )
    return Agreement.FUNCTION if same_function else Agreement.FILE


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def is_within_package(place: Place, frame: Frame) -> bool:
    return f"/{top_folder(place)}/" in slashed(frame.path)


def distance(place: Place, frames: Sequence[Frame], source: str) -> int:
    """Lines from the place to the nearest frame in its file; a near release is a better guess."""
    lines = [
        frame.line for frame in frames[-weights.FRAMES_COMPARED :] if frame_agreement(place, frame)
    ]
    if source and agreement(place, (), source):
        lines.append(int(source.rpartition(":")[2]))
    return min((abs(line - place.line) for line in lines), default=0)


def top_folder(place: Place) -> str:
    parts = place.path.split("/", 2)
    return "/".join(parts[:2]) if place.path.startswith("@") else parts[0]


def bare_function(name: str) -> str:
    return name.rpartition(".")[2]


@lru_cache(maxsize=4096)
def slashed(path: str) -> str:
    return "/" + path.replace("\\", "/").lstrip("/")
