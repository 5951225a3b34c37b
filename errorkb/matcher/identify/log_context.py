"""The packages and releases that a log is about, and the site that they point to."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from packaging.version import InvalidVersion, Version

from errorkb.logs.events import Frame
from errorkb.logs.frames import installed_package
from errorkb.matcher.fit.message import Message
from errorkb.matcher.identify import places
from errorkb.matcher.index.entry import Entry, Place
from errorkb.matcher.index.wording import bare_class, is_platform
from errorkb.matcher.results import Options, PackageMention
from errorkb.vocabulary import Origin

# Banners come first, so only the start of each log is kept for them.
HEAD_CHARACTERS = 1 << 18
_MAX_PATHS = 5000
_MAX_MENTIONS_TRIED = 200
_VERSION = re.compile(
    r"(?:(?: [a-z]++){0,2}? version[:=]? *+|[._]+version_*[=:] ?'?|==|[@-]|: ++| ++)v?"
    r"(\d++\.\d++(?:\.\d++)?(?:\.?(?:post|rc|dev)\d++)?)(?![\d.]*+[a-z%]{1,2}\b|\.\d)"
)
# Banners that do not name their package.
_BANNERS = {"vllm": re.compile(r"llm engine \(v(\d++\.\d++\.\d++(?:\.post\d++)?)")}
_ORIGINS = list(Origin)


class Setting:
    """What the logs as a whole say about the deployment."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._head = ""
        self._paths: dict[str, None] = {}
        self.version = lru_cache(None)(self._find_version)
        self.mentions = lru_cache(None)(self._count_mentions)

    def add_head(self, text: str) -> None:
        self._head += text[: 4 * HEAD_CHARACTERS - len(self._head)].lower()

    def add_frames(self, frames: Iterable[Frame]) -> None:
        if len(self._paths) < _MAX_PATHS:
            self._paths.update((frame.path, None) for frame in frames)

    def packages(self) -> tuple[PackageMention, ...]:
        named = dict.fromkeys(filter(None, map(installed_package, self._paths)))
        return tuple(PackageMention(kind, name, self.version(name)) for kind, name in named)

    def choose(self, entries: Sequence[Entry], message: Message) -> tuple[Entry, Place]:
        pairs = [(entry, place) for entry in entries for place in entry.places]
        return (
            max(pairs, key=lambda pair: self._preference(pair[0], pair[1], message))
            if len(pairs) > 1
            else pairs[0]
        )

    def _preference(self, entry: Entry, place: Place, message: Message) -> tuple[object, ...]:
        agreement = places.agreement(place, message.frames, message.source)
        visits = sum(places.is_within_package(place, frame) for frame in message.frames[-8:])
        banner = self.version(place.package)
        return (
            entry.origin == Origin.TEAM,
            bool(agreement),
            is_platform(entry),
            visits,
            bare_class(place.error_class) == bare_class(message.error_class) != "",
            self.mentions(places.top_folder(place)),
            agreement >= places.Agreement.FUNCTION and place.release == banner,
            agreement,
            _closeness(place.release, banner),
            place.release == self._options.deployed.get(place.package),
            -_ORIGINS.index(entry.origin),
            -place.age,
            len(entry.places),
            -places.distance(place, message.frames, message.source),
        )

    def _count_mentions(self, folder: str) -> int:
        in_frames = sum(f"/{folder}/" in places.slashed(path) for path in self._paths)
        return 100 * in_frames + min(99, self._head.count(folder.lower()))

    def _find_version(self, package: str) -> str:
        name = package.lower()
        if name in _BANNERS and (banner := _BANNERS[name].search(self._head)):
            return banner[1]
        position = 0
        for _ in range(_MAX_MENTIONS_TRIED if name else 0):
            if (start := self._head.find(name, position)) < 0:
                break
            position = start + len(name)
            is_whole = not re.match(r"[\w.-]", self._head[start - 1 : start])
            if is_whole and (found := _VERSION.match(self._head, position)):
                return found[1]
        return ""


def _closeness(release: str, wanted: str) -> tuple[int, ...]:
    """Highest for the release itself, then for the one whose numbers are nearest."""
    try:
        ours, theirs = Version(release).release, Version(wanted).release
    except InvalidVersion:
        return (-1000,) if wanted else ()
    return (
        *(-abs(a - b) for a, b in zip((*ours, 0, 0)[:3], (*theirs, 0, 0)[:3], strict=True)),
        release == wanted,
    )
