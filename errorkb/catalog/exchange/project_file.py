"""Brings a project's dataset file up to date by rewriting only the records that were edited."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from errorkb.catalog.exchange.exporting import record_lines, write_array_of_lines
from errorkb.catalog.models import CatalogState, ErrorRecord, Release


def project_file(folder: Path, repo: str, state: CatalogState) -> Path:
    """Where the file belongs while the catalog is in this state. It may not exist yet."""
    releases = Release.objects.published().filter(project__repo=repo).order_by("rank")
    facts = (repo, list(releases.values_list("pk", flat=True)), settings.ERRORKB_PUBLIC_URL)
    edited = ErrorRecord.objects.filter(project__repo=repo, edited__gt=0).order_by("-edited")
    last_edit = edited.values_list("edited", flat=True).first() or 0
    name = hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
    return folder / state.generation.hex / name / f"{last_edit}.json"


def write_project_file(path: Path, repo: str) -> None:
    """The files beside `path` differ from it only in the records edited since."""
    browsable = ErrorRecord.objects.browsable().filter(project__repo=repo)
    rows = list(browsable.order_by("uid").values_list("pk", "edited"))
    keys = [key for key, _ in rows]
    earlier = max(path.parent.glob("*.json"), key=lambda file: int(file.stem), default=None)
    if earlier:
        unchanged = {key for key, edited in rows if edited <= int(earlier.stem)}
        lines = _reusing(earlier, keys, unchanged)
    else:
        lines = record_lines(keys)
    written: list[int] = []

    def noted() -> Iterator[str]:
        for key, line in lines:
            written.append(key)
            yield line
        path.with_suffix(".keys").write_text(json.dumps(written))

    write_array_of_lines(path, noted())
    for outdated in (earlier, earlier.with_suffix(".keys")) if earlier else ():
        outdated.unlink(missing_ok=True)


def _reusing(earlier: Path, keys: list[int], unchanged: set[int]) -> Iterator[tuple[int, str]]:
    """Both files are in the order of the records' ids, with one record on each line."""
    earlier_keys = json.loads(earlier.with_suffix(".keys").read_text())
    reusable = unchanged.intersection(earlier_keys)
    with earlier.open(encoding="utf-8") as file:
        kept = (line for key, line in zip(earlier_keys, file, strict=False) if key in reusable)
        for key in keys:
            if key in reusable:
                yield key, next(kept).strip("[],\n")
            else:
                yield from record_lines([key])
