"""The one client for the user's Python package indexes."""

import hashlib
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import pypi_simple
import requests
from packaging.utils import canonicalize_name
from packaging.version import Version

from errorkb.ecosystems.errors import (
    FetchError,
    SourceError,
    UnknownPackageError,
    without_credentials,
)
from errorkb.ecosystems.fetching import limits
from errorkb.ecosystems.fetching.downloads import address_key, file_digest
from errorkb.ecosystems.fetching.python_settings import index_settings, private_first
from errorkb.ecosystems.fetching.sessions import (
    RETRIES,
    TIMEOUT,
    RegistrySession,
    explained_failures,
)

__all__ = ["IndexFile", "PythonIndex", "UnknownPackageError", "explained_failures"]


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
    # None where the index does not say.
    uploaded: datetime | None = None


class PythonIndex:
    """Use it as a context manager. `session` carries the credentials, for range requests too."""

    def __init__(
        self,
        *,
        timeout: tuple[float, float] = TIMEOUT,
        retries: int | None = None,
        folder: Path | None = None,
        indexes: Sequence[str] = (),
    ) -> None:
        """`indexes` replace those that are set for `folder`. An empty one stands for those."""
        settings = index_settings(folder or Path.cwd())
        chosen = (url for each in indexes or [""] for url in ([each] if each else settings.indexes))
        self._urls = private_first(chosen)
        self._tied = {} if indexes else settings.tied
        self._merges = settings.merges
        self.timeout = timeout
        self.session = _session((*indexes, *settings.addresses), settings.options, retries)
        # Names a cache folder: two indexes may hold different files under one name and version.
        tied = (f"{name}={url}" for name, url in sorted(self._tied.items()))
        self.key = address_key(without_credentials(" ".join([*self._urls, *tied])))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.session.close()

    def files(self, name: str) -> list[IndexFile]:
        """A project's sdists and wheels on the first index that has it.

        Raises UnknownPackageError or FetchError. An index that fails is never passed over, since
        the next one might hold a stranger's package of the same name.
        """
        return next(self.listings(name))

    def listings(self, name: str) -> Iterator[list[IndexFile]]:
        """`files`, then those of each later index that the user's installer would also accept."""
        tied = self._tied.get(canonicalize_name(name))
        urls = [without_credentials(url) for url in ([tied] if tied else self._urls)]
        if not urls:
            raise SourceError(f"cannot fetch {name}: pip or uv is set to use no index (no-index)")
        is_known = False
        for url in urls:
            with explained_failures(f"cannot fetch {name} from {url}"):
                page = self._page(url, name)
            if page and (page.packages or url == urls[-1]):
                is_known = True
                yield list(filter(None, map(_index_file, page.packages)))
                if not self._merges:
                    return
        if not is_known:
            verb = "has" if len(urls) == 1 else "have"
            raise UnknownPackageError(f"{' and '.join(urls)} {verb} no package named {name}")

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
        limits.check_download(file.filename, file.size)
        with explained_failures(f"cannot fetch {file.filename}"):
            self.session.save(file.url, target, self.timeout)
        _check_digests(file, target)
        return target

    def _page(self, url: str, name: str) -> pypi_simple.ProjectPage | None:
        if not url.startswith(("https://", "http://")):
            raise SourceError(f"the package index {url!r} must begin with https:// or http://")
        try:
            with warnings.catch_warnings(action="ignore"):
                client = pypi_simple.PyPISimple(url, session=self.session)
                return client.get_project_page(name, timeout=self.timeout)
        except pypi_simple.NoSuchProjectError:
            return None
        except requests.RequestException as error:
            # PyTorch's index, a common extra one, answers 403 for a name that it lacks.
            is_forbidden = error.response is not None and error.response.status_code == 403
            if is_forbidden and urlsplit(url).netloc.endswith(".pytorch.org"):
                return None
            raise
        except (ValueError, pypi_simple.UnsupportedRepoVersionError) as error:
            reason = without_credentials(str(error)).partition("\n")[0]
            message = f"the index's page for {name} is not a package list: {reason}"
            raise FetchError(message) from error


def _session(
    addresses: Sequence[str], options: Mapping[str, str], retries: int | None
) -> RegistrySession:
    if retries is None:
        retries = int(text) if (text := options.get("retries", "")).isdecimal() else RETRIES
    session = RegistrySession(addresses, retries)
    session.trusted_hosts = options.get("trusted-host", "").split()
    if cert := options.get("cert"):
        session.verify = str(Path(cert).expanduser())
    if client_cert := options.get("client-cert"):
        session.cert = str(Path(client_cert).expanduser())
    if proxy := options.get("proxy"):
        session.proxies = {"http": proxy, "https": proxy}
    return session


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
        uploaded=listed.upload_time,
    )


def _check_digests(file: IndexFile, download: Path) -> None:
    for algorithm, expected in file.digests:
        is_checkable = algorithm in hashlib.algorithms_guaranteed and "shake" not in algorithm
        if is_checkable and file_digest(download, algorithm) != expected.lower():
            raise FetchError(f"{file.filename} does not have the {algorithm} that the index gives")
