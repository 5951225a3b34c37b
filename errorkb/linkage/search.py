"""Which releases of an artifact have a member. What is learnt is kept, and answers offline."""

import hashlib
import json
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from errorkb.ecosystems.base import FetchRequest, Pin
from errorkb.ecosystems.errors import FetchError
from errorkb.ecosystems.fetching import maven_client
from errorkb.ecosystems.fetching.downloads import scratch_folder
from errorkb.ecosystems.maven_versions import maven_key
from errorkb.linkage.class_files import Presence, presence
from errorkb.linkage.members import MissingMember

# Starting Maven takes longer than a download, so each round looks at several releases.
_PER_GAP = 3
_MOST_JARS = 30
# If this many releases across the whole history lack the member, the search gives up.
_MOST_WITHOUT = 12
_LIST_SECONDS = 24 * 3600


class MemberSpan(NamedTuple):
    """A run of releases that have the member, and the releases beside it that do not."""

    first: str
    last: str
    # Empty where the run reaches the oldest, or the newest, release that could be read.
    before: str
    after: str


class MemberSearch:
    def __init__(self, artifact: Pin, member: MissingMember, cache: Path) -> None:
        """The artifact's version is the user's, or empty if it is unknown."""
        self._artifact, self._running = artifact.name, artifact.version
        self._member, self._cache = member, cache
        key = hashlib.sha256(repr((artifact.name, *member)).encode()).hexdigest()
        self._file = cache / "maven" / "members" / f"{key}.json"
        self._listed: list[str] = []
        self._listed_at = 0.0
        self._seen: dict[str, str] = {}
        with suppress(OSError, ValueError):
            self._listed, self._listed_at, self._seen = json.loads(self._file.read_text())

    def look_online(self, progress: Callable[[str], None]) -> None:
        """Raises SourceError. `progress` is called before each run of Maven, and may raise too."""
        with scratch_folder(self._cache) as scratch:
            request = FetchRequest(self._artifact, "", self._cache, scratch, progress)
            if time.time() - self._listed_at > _LIST_SECONDS:
                self._listed, self._listed_at = maven_client.versions(request), time.time()
            while wanted := self._next_to_read():
                self._read([replace(request, version=version) for version in wanted])

    def span(self) -> MemberSpan | None:
        """The run that the user is in, else the next newer, else the newest. None until settled."""
        span = self._span_so_far()
        return span if span and not any(self._gaps(span)) and not self._next_to_read() else None

    def _span_so_far(self) -> MemberSpan | None:
        read = [
            v for v in self._versions() if self._seen.get(v, Presence.UNKNOWN) != Presence.UNKNOWN
        ]
        marks = "".join("+" if self._seen[version] == Presence.PRESENT else "-" for version in read)
        padded = [*read, ""]
        spans = [
            MemberSpan(
                read[run.start()], read[run.end() - 1], padded[run.start() - 1], padded[run.end()]
            )
            for run in re.finditer(r"\++", marks)
        ]
        ahead = [
            s for s in spans if self._running and maven_key(s.last) >= maven_key(self._running)
        ]
        return next(iter(ahead or spans[-1:]), None)

    def _versions(self) -> list[str]:
        """Guava publishes each release twice, as -jre and -android; only one kind is searched."""
        versions = sorted({*self._listed, self._running} - {""}, key=maven_key)
        flavour = _flavour(self._running) or _flavour("".join(versions[-1:]))
        return [version for version in versions if _flavour(version) in ("", flavour)]

    def _next_to_read(self) -> list[str]:
        versions = self._versions()
        unread = [version for version in versions if version not in self._seen]
        landmarks = [v for v in (*versions[:1], self._running, *versions[-1:]) if v in unread]
        if len(self._seen) >= _MOST_JARS:
            return list(dict.fromkeys(landmarks))
        if span := self._span_so_far():
            between = [version for gap in self._gaps(span) for version in _spread(gap)]
        else:
            runs = [
                list(run)
                for is_read, run in groupby(versions, self._seen.__contains__)
                if not is_read
            ]
            between = _spread(unread) if len(runs) == 1 else [run[len(run) // 2] for run in runs]
            between = between if len(self._seen) < _MOST_WITHOUT else []
        return list(dict.fromkeys([*landmarks, *between]))

    def _gaps(self, span: MemberSpan) -> list[list[str]]:
        """The unread releases on either side of a run, among which its ends may really lie."""
        versions = self._versions()
        at = versions.index
        below = versions[at(span.before) if span.before else 0 : at(span.first)]
        above = versions[at(span.last) : at(span.after) if span.after else None]
        return [[version for version in gap if version not in self._seen] for gap in (below, above)]

    def _read(self, requests: Sequence[FetchRequest]) -> None:
        for request, jar in maven_client.fetch_jars(requests).items():
            if isinstance(jar, FetchError):
                raise jar
            found = presence(jar, self._member) if isinstance(jar, Path) else Presence.UNKNOWN
            self._seen[request.version] = found
        draft = requests[0].scratch / "members.json"
        draft.write_text(json.dumps([self._listed, self._listed_at, self._seen]))
        self._file.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(self._file)


def _flavour(version: str) -> str:
    found = re.search(r"[-.](jre\d*|android)$", version)
    return found[1] if found else ""


def _spread(versions: list[str]) -> list[str]:
    """Evenly spaced, so that they cut the rest into equal parts."""
    positions = {len(versions) * step // (_PER_GAP + 1) for step in range(1, _PER_GAP + 1)}
    return [version for position, version in enumerate(versions) if position in positions]
