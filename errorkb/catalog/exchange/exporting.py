"""Writing the static dataset, and errorkb.jsonl beside it."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from errorkb.catalog.db import bulk
from errorkb.catalog.db.locks import exclusively
from errorkb.catalog.exchange.archive_writer import ARCHIVE_NAME, archive_lines
from errorkb.catalog.exchange.index_rows import index_rows
from errorkb.catalog.models import CatalogState, ErrorRecord, Project
from errorkb.catalog.records import views_of
from errorkb.catalog.serializers import schema2
from errorkb.catalog.serializers.public import record_json, repos_json
from errorkb.errors import InputError
from errorkb.text import counted


@dataclass(frozen=True, slots=True)
class ExportSummary:
    repos: int
    records: int
    dataset_version: str

    def __str__(self) -> str:
        return f"{counted(self.records, 'record')} of {counted(self.repos, 'project')}"


def export(folder: Path, repos: Collection[str] | None = None) -> ExportSummary:
    """Of the whole catalog, or of some projects alone, which leaves out all deployments too."""
    try:
        if repos is not None:
            _check_holds_no_others(folder, repos)
        # No scan or import may publish halfway through.
        with exclusively("ingest"):
            with _replacing(folder / ARCHIVE_NAME) as archive:
                archive.writelines(_compact(line) + "\n" for line in archive_lines(repos))
            for project in Project.objects.visible():
                if repos is None or project.repo in repos:
                    write_repo(folder, project.repo)
            return write_listings(folder, repos)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error


def _check_holds_no_others(folder: Path, repos: Collection[str]) -> None:
    """A file left by a wider export would be passed on with the rest."""
    for path in sorted(folder.glob("repos/*/*.json")):
        if (repo := f"{path.parent.name}/{path.stem}") not in repos:
            raise InputError(f"{folder} holds an earlier export of {repo}; choose an empty folder")


def write_listings(folder: Path, chosen: Collection[str] | None = None) -> ExportSummary:
    """The dataset but for each project's records. The manifest is written last."""
    version = CatalogState.current().dataset_version
    header = {"schemaVersion": schema2.VERSION, "datasetVersion": version}
    counts: Counter[str] = Counter()

    def tallied() -> Iterator[dict[str, Any]]:
        for row in index_rows(chosen):
            counts[row["repo"]] += 1
            yield row

    with _replacing(folder / "index.json") as index:
        index.write(_compact(header).removesuffix("}") + ',"errors":')
        _write_array(index, map(_compact, tallied()))
        index.write("}")
    repos = [
        repo | {"errorCount": counts[repo["repo"]]}
        for repo in repos_json()
        if chosen is None or repo["repo"] in chosen
    ]
    write_array_of_lines(folder / "repos.json", map(_compact, repos))
    manifest = {
        **header,
        "counts": {"repos": len(repos), "errors": counts.total()},
        "files": {name: _listed(folder, f"{name}.json") for name in ("index", "repos")},
    }
    with _replacing(folder / "manifest.json") as file:
        file.write(_compact(manifest))
    return ExportSummary(len(repos), counts.total(), version)


def write_repo(folder: Path, repo: str) -> None:
    browsable = ErrorRecord.objects.browsable().filter(project__repo=repo).order_by("uid")
    lines = record_lines(list(browsable.values_list("pk", flat=True)))
    write_array_of_lines(folder / "repos" / f"{repo}.json", (line for _, line in lines))


def record_lines(keys: Iterable[int]) -> Iterator[tuple[int, str]]:
    """The key and JSON of each of these records that is still visible."""
    for batch in bulk.batched(keys):
        for view in views_of(ErrorRecord.objects.filter(pk__in=batch).order_by("uid")):
            yield view.record.pk, _compact(record_json(view))


def write_array_of_lines(path: Path, lines: Iterable[str]) -> None:
    with _replacing(path) as file:
        _write_array(file, lines)


def _write_array(file: TextIO, lines: Iterable[str]) -> None:
    file.write("[")
    for position, line in enumerate(lines):
        file.write((",\n" if position else "") + line)
    file.write("]")


def _listed(folder: Path, name: str) -> dict[str, object]:
    with (folder / name).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return {"path": f"/data/{name}", "bytes": (folder / name).stat().st_size, "sha256": digest}


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    """An earlier file stays whole until the new one is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.part")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
