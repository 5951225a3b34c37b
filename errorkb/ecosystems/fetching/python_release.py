"""Which file of a Python release to scan: its sdist, else its smallest wheel."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from packaging.version import Version

from errorkb.ecosystems.base import FetchRequest
from errorkb.ecosystems.errors import SourceError
from errorkb.ecosystems.fetching import limits
from errorkb.ecosystems.fetching.downloads import Downloads
from errorkb.ecosystems.fetching.python_index import IndexFile, PythonIndex


def fetch_release(name: str, request: FetchRequest) -> Path:
    with PythonIndex(folder=request.folder, indexes=request.indexes) as index:
        downloads = Downloads(request.cache / "pypi" / index.key / name)
        if cached := downloads.find(request.version):
            return cached
        version, files = _find_release(request, index.listings(name))
        key = request.version or str(version)
        if cached := downloads.find(key):
            return cached
        file = min((file for file in files if file.version == version), key=_preference)
        size = f" ({limits.megabytes(file.size)})" if file.size > limits.MIB else ""
        request.progress(f"Downloading {file.filename}{size}")
        return downloads.keep(key, index.download(file, request.scratch))


def _find_release(
    request: FetchRequest, listings: Iterable[list[IndexFile]]
) -> tuple[Version, list[IndexFile]]:
    """From the first index that has the version."""
    failures = []
    for files in listings:
        try:
            return _choose_version(request, files), files
        except SourceError as error:
            failures.append(error)
    raise failures[0]


def _choose_version(request: FetchRequest, files: list[IndexFile]) -> Version:
    if not files:
        raise SourceError(f"{request.name} has no sdist or wheel on the index")
    versions = {file.version for file in files}
    live = {file.version for file in files if not file.is_yanked}
    stable = sorted([version for version in live if not version.is_prerelease] or live or versions)
    if not request.version:
        return stable[-1]
    with suppress(ValueError):
        # As with pip, 2.13.0 also finds 2.13.0+cpu on an index that has only that.
        wanted = Version(request.version)
        return min(v for v in versions if wanted in (v, Version(v.public)))
    newest = ", ".join(str(version) for version in reversed(stable[-5:]))
    raise SourceError(f"{request.name} has no version {request.version}; its newest are {newest}")


def _preference(file: IndexFile) -> tuple[object, ...]:
    # Where an index gives no sizes, wheels for Linux are the ones that carry GPU libraries.
    return file.is_yanked, file.is_wheel, file.size, "linux" in file.filename, file.filename
