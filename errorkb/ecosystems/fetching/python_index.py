"""The one client for the user's Python package indexes."""

import hashlib
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pypi_simple
import requests
from packaging.version import Version

from errorkb.ecosystems.errors import FetchError, SourceError, root_cause, without_credentials
from errorkb.ecosystems.fetching import limits
from errorkb.ecosystems.fetching.downloads import address_key, file_digest

# Seconds to connect, and to wait for data: a mirror may first fetch the file itself.
TIMEOUT = (5.0, 120.0)


class UnknownPackageError(SourceError):
    """No configured index has a package of that name."""


@dataclass(frozen=True, slots=True)
class IndexFile:
    """An sdist or wheel as its index lists it."""

    filename: str
    url: str
    version: Version
    is_wheel: bool
    # 0 where the index does not say.
    size: int
    is_yanked: bool
    requires_python: str
    # None where the index does not say whether it serves the file's METADATA (PEP 658).
    has_metadata: bool | None
    # (algorithm, hexadecimal digest) pairs.
    digests: tuple[tuple[str, str], ...]


class PythonIndex:
    """Use it as a context manager. `session` carries the credentials, for range requests too."""

    def __init__(self, *, timeout: tuple[float, float] = TIMEOUT) -> None:
        self._url = os.environ.get("PIP_INDEX_URL", "").strip() or pypi_simple.PYPI_SIMPLE_ENDPOINT
        if not self._url.startswith(("https://", "http://")):
            raise SourceError("PIP_INDEX_URL must begin with https:// or http://")
        self.timeout = timeout
        self.session = requests.Session()
        self._shown = without_credentials(self._url).rstrip("/")
        # Names a cache folder: two indexes may hold different files under one name and version.
        self.key = address_key(self._shown)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.session.close()

    def files(self, name: str) -> list[IndexFile]:
        """Every sdist and wheel of a project. Raises UnknownPackageError or FetchError."""
        with explained_failures(f"cannot fetch {name} from {self._shown}"):
            page = self._page(name)
        return list(filter(None, map(_index_file, page.packages)))

    def metadata(self, file: IndexFile) -> str | None:
        """The file's METADATA, or None where the index does not serve it separately."""
        if file.has_metadata is False:
            return None
        with explained_failures(f"cannot fetch the metadata of {file.filename}"):
            reply = self.session.get(f"{file.url}.metadata", timeout=self.timeout)
        return reply.content.decode(errors="replace") if reply.ok else None

    def download(self, file: IndexFile, folder: Path) -> Path:
        """The whole file, checked against the index's digests."""
        target = folder / re.sub(r"[^\w.+-]", "_", file.filename)
        _check_size(file, file.size)
        with (
            explained_failures(f"cannot fetch {file.filename}"),
            self.session.get(file.url, stream=True, timeout=self.timeout) as reply,
            target.open("wb") as out,
        ):
            reply.raise_for_status()
            for chunk in reply.iter_content(limits.MIB):
                out.write(chunk)
                _check_size(file, out.tell())
        _check_digests(file, target)
        return target

    def _page(self, name: str) -> pypi_simple.ProjectPage:
        client = pypi_simple.PyPISimple(self._url, session=self.session)
        try:
            with warnings.catch_warnings(action="ignore"):
                return client.get_project_page(name, timeout=self.timeout)
        except pypi_simple.NoSuchProjectError as error:
            raise UnknownPackageError(f"{self._shown} has no package named {name}") from error
        except requests.RequestException:
            raise
        except (ValueError, pypi_simple.UnsupportedRepoVersionError) as error:
            reason = without_credentials(str(error)).partition("\n")[0]
            message = f"the index's page for {name} is not a package list: {reason}"
            raise FetchError(message) from error


@contextmanager
def explained_failures(what: str) -> Iterator[None]:
    """Turn a failed request into a one-line error with no credentials in it."""
    try:
        yield
    except requests.RequestException as error:
        status = 0 if error.response is None else error.response.status_code
        if status in (401, 403):
            raise SourceError(f"{what}: HTTP {status}; check the credentials") from error
        reason = f"HTTP {status}" if status >= 400 else without_credentials(root_cause(error))
        raise FetchError(f"{what}: {reason}") from error


def _index_file(listed: pypi_simple.DistributionPackage) -> IndexFile | None:
    if listed.package_type not in ("sdist", "wheel"):
        return None
    try:
        version = Version(listed.version or "")
    except ValueError:
        return None
    return IndexFile(
        filename=listed.filename,
        url=listed.url,
        version=version,
        is_wheel=listed.package_type == "wheel",
        size=listed.size or 0,
        is_yanked=listed.is_yanked,
        requires_python=listed.requires_python or "",
        has_metadata=listed.has_metadata,
        digests=tuple(listed.digests.items()),
    )


def _check_size(file: IndexFile, size: int) -> None:
    if size > limits.MAX_DOWNLOAD_BYTES:
        limit = limits.megabytes(limits.MAX_DOWNLOAD_BYTES)
        raise SourceError(f"{file.filename} is larger than the download limit of {limit}")


def _check_digests(file: IndexFile, download: Path) -> None:
    for algorithm, expected in file.digests:
        is_checkable = algorithm in hashlib.algorithms_guaranteed and "shake" not in algorithm
        if is_checkable and file_digest(download, algorithm) != expected.lower():
            raise FetchError(f"{file.filename} does not have the {algorithm} that the index gives")
