"""The static dataset under /data, written once for each version of the catalog."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.views.decorators.csrf import csrf_exempt
from filelock import FileLock, Timeout

from errorkb.access.failures import refusal
from errorkb.catalog.exchange.exporting import write_listings
from errorkb.catalog.exchange.project_file import project_file, write_project_file
from errorkb.catalog.models import CatalogState, Project

# How long a request waits for another that is writing the dataset.
_PATIENCE_SECONDS = 5


@csrf_exempt
def data_file(request: HttpRequest, name: str, repo: str = "") -> HttpResponseBase:
    if request.method not in ("GET", "HEAD"):
        response = refusal(request, 405, "the dataset is read-only")
        response["Allow"] = "GET, HEAD"
        return response
    if repo and not Project.objects.visible().filter(repo=repo).exists():
        return refusal(request, 404, "not found")
    state = CatalogState.current()
    version = _version(state)
    headers = {"ETag": f'"{version}"', "Cache-Control": "no-cache"}
    if unchanged := get_conditional_response(request, headers["ETag"]):
        for header, value in headers.items():
            unchanged[header] = value
        return unchanged
    try:
        file = (_project_file(repo, state) if repo else _listings(version) / name).open("rb")
    except (Timeout, FileNotFoundError):
        return refusal(request, 503, "the dataset is being written; try again", _PATIENCE_SECONDS)
    return FileResponse(file, content_type="application/json", headers=headers)


def _version(state: CatalogState) -> str:
    """Every process on one database computes the same, so ETags work behind a load balancer."""
    facts = (state.generation, state.dataset_version, state.edits, settings.ERRORKB_PUBLIC_URL)
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


def _listings(version: str) -> Path:
    folder: Path = settings.ERRORKB_HOME / "dataset" / version
    _write_once(folder / "manifest.json", folder, lambda: write_listings(folder))
    return folder


def _project_file(repo: str, state: CatalogState) -> Path:
    """Written only when asked for, since it takes far longer than the listings."""
    path = project_file(settings.ERRORKB_HOME / "dataset-projects", repo, state)
    _write_once(path, path.parent.parent, lambda: write_project_file(path, repo))
    return path


def _write_once(needed: Path, version_folder: Path, write: Callable[[], object]) -> None:
    """Making the folder for a new version deletes the folders of older versions."""
    if needed.exists():
        return
    with FileLock(settings.ERRORKB_HOME / "dataset.lock", timeout=_PATIENCE_SECONDS):
        if not version_folder.exists():
            shutil.rmtree(version_folder.parent, ignore_errors=True)
        try:
            if not needed.exists():
                write()
        except OSError:
            # Delete a half-written dataset: on a full disk it would stop the database from writing.
            shutil.rmtree(version_folder, ignore_errors=True)
            raise
