"""This process's matcher, kept in step with the catalog.

The main index is a disposable file named by the catalog's generation. Records edited since go in
a small second index, so that a save is matchable at once.
"""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import connection
from filelock import FileLock

from errorkb.catalog.matching.index_entries import entries
from errorkb.catalog.models import CatalogState, ErrorRecord, Release
from errorkb.logs import LogInput
from errorkb.matcher import Index, IndexFileError, Matcher, Options, write_index

logger = logging.getLogger(__name__)

# A request waits this long for a new index, then answers from the one before.
_PATIENCE_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class _Main:
    index: Index
    path: Path
    indexed_edits: int


@dataclass(frozen=True, slots=True)
class Current:
    matcher: Matcher
    # Package name to the release pinned as deployed.
    deployed: Mapping[str, str]
    main: _Main
    edits: int


class _Keeper:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._current: Current | None = None
        self._builder: threading.Thread | None = None
        self._built: _Main | None = None

    def current(self, state: CatalogState) -> Current:
        with self._lock:
            main = self._main(state)
            held = self._current
            if not held or held.main is not main or held.edits != state.edits:
                held = self._current = _with_edits(main, state)
            return held

    def release_memory(self) -> None:
        if held := self._current:
            held.matcher.release_memory()

    def discard(self) -> None:
        with self._lock:
            if self._current:
                self._current.main.path.unlink(missing_ok=True)
            self._current = self._built = None

    def _main(self, state: CatalogState) -> _Main:
        path = _path(state)
        earlier = self._current.main if self._current else None
        if earlier and earlier.index.is_cut_short:
            earlier = self._built = None
        if earlier and earlier.path == path:
            return earlier
        # Another thread would not see this transaction's rows.
        if earlier and not path.exists() and not connection.in_atomic_block:
            self._build_in_background()
            if self._built and self._built.path == path:
                return self._built
            if not path.exists():
                return earlier
        return _open(state)

    def _build_in_background(self) -> None:
        if not (self._builder and self._builder.is_alive()):
            self._builder = threading.Thread(target=self._build_and_disconnect, daemon=True)
            self._builder.start()
            self._builder.join(_PATIENCE_SECONDS)

    def _build_and_disconnect(self) -> None:
        try:
            self._built = _open(CatalogState.current())
        except Exception:
            logger.exception("Could not build the match index; the previous one stays in use")
        finally:
            connection.close()


_keeper = _Keeper()
current = _keeper.current
discard = _keeper.discard
release_memory = _keeper.release_memory


def build_index() -> None:
    """Compile the main index now, so that no reader has to wait for it."""
    _open(CatalogState.current())


def load() -> None:
    """Readies this process's matcher, so that processes forked from it share its memory."""
    current(CatalogState.current()).matcher.diagnose([LogInput.of("ERROR starting")], Options())


def _open(state: CatalogState) -> _Main:
    path = _path(state)
    with suppress(IndexFileError):
        return _Main(Index.open(path), path, state.indexed_edits)
    try:
        path.parent.mkdir(exist_ok=True)
        return _build_once()
    except OSError as error:
        logger.warning("The match index cannot be saved, so it is built in memory: %s", error)
        return _Main(Index.build(entries()), path, state.indexed_edits)


def _build_once() -> _Main:
    with FileLock(settings.ERRORKB_HOME / "index.lock"):
        # The catalog may have moved on, and another process built its index, while this waited.
        state = CatalogState.current()
        path = _path(state)
        try:
            return _Main(Index.open(path), path, state.indexed_edits)
        except IndexFileError:
            return _Main(_rebuild(path), path, state.indexed_edits)


def _rebuild(path: Path) -> Index:
    for outdated in path.parent.iterdir():
        try:
            outdated.unlink()
        except PermissionError:
            logger.debug("%s is still mapped by another process", outdated)
    write_index(entries(), path)
    return Index.open(path)


def _with_edits(main: _Main, state: CatalogState) -> Current:
    indexes = [main.index]
    hidden: set[str] = set()
    if state.edits > main.indexed_edits:
        indexes.append(Index.build(entries(edited_after=main.indexed_edits)))
        edited = ErrorRecord.objects.filter(edited__gt=0).filter(edited__gt=main.indexed_edits)
        hidden.update(edited.filter(site__isnull=True).values_list("uid", flat=True))
    deployed = Release.objects.scanned().filter(deployed=True).values_list("package", "version")
    return Current(Matcher(indexes, hidden), dict(deployed), main, state.edits)


def _path(state: CatalogState) -> Path:
    return Path(settings.ERRORKB_HOME, "index", f"{state.generation.hex}.index")
