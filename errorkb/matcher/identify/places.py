"""Compares a record's sites with a log's stack frames, and with the file that a logger names."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from errorkb.ecosystems import scanned_path
from errorkb.logs.events import Frame
from errorkb.matcher import weights
from errorkb.matcher.index.entry import Place

_MOST_JAVA_FOLDERS = 3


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
    path = frame_path(frame)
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
    return f"/{top_folder(place)}/" in frame_path(frame)


def distance(place: Place, frames: Sequence[Frame], source: str) -> int:
    """Lines from the place to the nearest frame in its file; a near release is a better guess."""
    lines = [
        frame.line for frame in frames[-weights.FRAMES_COMPARED :] if frame_agreement(place, frame)
    ]
    if source and agreement(place, (), source):
        lines.append(int(source.rpartition(":")[2]))
    return min((abs(line - place.line) for line in lines), default=0)


def top_folder(place: Place) -> str:
    """What every path in the package starts with: `vllm`, `@scope/name` or `org/apache/kafka`."""
    if "/" in place.package and place.path.startswith(f"{place.package}/"):
        return place.package
    folders = place.path.split("/", _MOST_JAVA_FOLDERS)
    if ":" in place.package:
        # A Java package is about as deep as its Maven group, though often spelt differently.
        depth = place.package.partition(":")[0].count(".") + 1
        return "/".join(folders[:-1][: max(2, depth)]) or folders[0]
    return "/".join(folders[:2]) if place.path.startswith("@") else folders[0]


def bare_function(name: str) -> str:
    return name.rpartition(".")[2]


@lru_cache(maxsize=4096)
def frame_path(frame: Frame) -> str:
    """Starts with a slash, and ends as the path of the scanned file does."""
    return "/" + scanned_path(frame.path, frame.function).lstrip("/")
