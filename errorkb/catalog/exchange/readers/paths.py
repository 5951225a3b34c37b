"""What an import's files and dataset folders hold, read and checked without the database."""

import hashlib
import json
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from errorkb.catalog.exchange.archive_writer import ARCHIVE_NAME
from errorkb.catalog.exchange.readers import archive, shared_fields
from errorkb.catalog.exchange.readers.fields import Fields
from errorkb.catalog.exchange.readers.json_stream import read_values
from errorkb.catalog.exchange.readers.schema2 import ImportedRecord, read_record
from errorkb.catalog.ingest.drafts import SiteDraft, advice_row
from errorkb.errors import InputError
from errorkb.vocabulary import Origin


class PreparedRecord(NamedTuple):
    """A schema 2 record, with all that can be worked out before it is stored."""

    repo: str
    sha: str
    analyzed_at: datetime
    draft: SiteDraft
    advice_row: dict[str, Any]
    note: str


@dataclass(frozen=True, slots=True)
class ProjectFacts:
    repo: str
    # Fields of `Project`.
    facts: dict[str, object]


@dataclass(frozen=True, slots=True)
class ArchiveEnd:
    path: Path


# An archive's lines come as they are, header first: checking them needs the database.
Item = PreparedRecord | ProjectFacts | Fields | ArchiveEnd


def read_paths(paths: Iterable[Path]) -> Generator[Item, None, None]:
    """A record that is given twice alike comes once."""
    reader = _Reader()
    for path in paths:
        if path.is_dir():
            yield from reader.folder(path)
        elif not (yield from reader.file(path)):
            raise InputError(f"{path} holds no records")


def listed_repos(dataset: Path) -> list[str]:
    return [_project_facts(given).repo for given in _objects(_plain_or_packed(dataset, "repos"))]


class _Reader:
    def __init__(self) -> None:
        self._seen: dict[str, int] = {}

    def file(self, path: Path) -> Generator[Item, None, int]:
        """Returns how many values it held."""
        count, is_archive = 0, False
        for count, given in enumerate(_objects(path), start=1):
            is_archive |= count == 1 and archive.is_header(given)
            if item := given if is_archive else self._new_record(given):
                yield item
        if is_archive:
            yield ArchiveEnd(path)
        return count

    def folder(self, path: Path) -> Iterator[Item]:
        root = next((r for r in (path, path / "data") if _is_dataset(r)), None)
        if not root:
            raise InputError(f"{path} is not a dataset: it has no manifest.json or {ARCHIVE_NAME}")
        if (root / ARCHIVE_NAME).exists():
            yield from self.file(root / ARCHIVE_NAME)
            return
        promised, found = _verified_manifest(root).get("errors"), 0
        for project in map(_project_facts, _objects(_plain_or_packed(root, "repos"))):
            yield project
            found += yield from self.file(_plain_or_packed(root, f"repos/{project.repo}"))
        if promised is not None and promised != found:
            raise InputError(f"{root}: the manifest counts {promised} records, the files {found}")

    def _new_record(self, given: Fields) -> PreparedRecord | None:
        if "record" in given.data:
            given = Fields(given.data["record"], given.place)
        record = read_record(given)
        uid, content = record.draft.record.uid, hash(record.draft.fields["imported_json"])
        if uid not in self._seen:
            self._seen[uid] = content
            return _prepared(record)
        if self._seen[uid] != content:
            given.fail("id", f"an earlier record in this import is also {uid}, and differs")
        return None


def _prepared(record: ImportedRecord) -> PreparedRecord:
    draft = record.draft.with_words()
    advice = advice_row(draft.record.template, Origin.IMPORTED, record.advice)
    return PreparedRecord(record.repo, record.sha, record.analyzed_at, draft, advice, record.note)


def _project_facts(given: Fields) -> ProjectFacts:
    return ProjectFacts(
        shared_fields.read_repo(given, "repo"),
        {
            "description": given.text("description", default=""),
            "language": given.text("language", default="", limit=64),
            "stars": given.number("stars"),
            "default_branch": given.text("defaultBranch", default="", limit=255),
        },
    )


def _objects(path: Path) -> Iterator[Fields]:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    with stream:
        for number, (line, value) in enumerate(read_values(stream, str(path)), start=1):
            yield Fields(value, f"{path}, record {number} (line {line})")


def _is_dataset(folder: Path) -> bool:
    return (folder / "manifest.json").exists() or (folder / ARCHIVE_NAME).exists()


def _plain_or_packed(root: Path, stem: str) -> Path:
    plain, packed = root / f"{stem}.json", root / f"{stem}.json.gz"
    return packed if packed.exists() and not plain.exists() else plain


def _verified_manifest(root: Path) -> dict[str, object]:
    """Check the files that the manifest lists, and return its counts."""
    path = root / "manifest.json"
    manifest = Fields(next((given.data for given in _objects(path)), None), str(path))
    for name, listed in Fields(manifest.data.get("files"), f"{path}, files").data.items():
        entry = Fields(listed, f"{path}, file {json.dumps(name)}")
        file = root / entry.text("path").lstrip("/").removeprefix("data/")
        if not (file.resolve().is_relative_to(root.resolve()) and file.is_file()):
            entry.fail("path", "names no file in the dataset")
        with file.open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != entry.text("sha256"):
                raise InputError(f"{file} does not match its SHA-256 in the manifest")
    return Fields(manifest.data.get("counts", {}), f"{path}, counts").data
