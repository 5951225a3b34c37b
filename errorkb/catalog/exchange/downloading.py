"""A file of records or a whole dataset, copied from a web server so that it can be imported."""

from pathlib import Path
from urllib.parse import SplitResult, urlsplit

import requests

from errorkb.catalog.exchange.archive_writer import ARCHIVE_NAME
from errorkb.catalog.exchange.readers.paths import listed_repos
from errorkb.ecosystems.errors import without_credentials
from errorkb.ecosystems.fetching.sessions import RegistrySession, explained_failures
from errorkb.errors import InputError

_FILE_SUFFIXES = (".json", ".jsonl", ".ndjson", ".gz")


def shown_address(url: str) -> str:
    """Without the login, or the query, which may be a signature."""
    return without_credentials(url).partition("?")[0]


def download(url: str, target: Path) -> None:
    """Makes `target` a file or a dataset folder. The address may also be an errorkb site's."""
    try:
        address = urlsplit(url)
    except ValueError as error:
        raise InputError(f"{shown_address(url)} is not a web address: {error}") from error
    with (
        RegistrySession([url]) as session,
        explained_failures(f"cannot fetch {shown_address(url)}"),
    ):
        path = address.path.removesuffix("/manifest.json").rstrip("/")
        roots = () if path.endswith(_FILE_SUFFIXES) else (path, f"{path}/data")
        datasets = (_RemoteDataset(session, address._replace(path=root), target) for root in roots)
        if not any(dataset.copy() for dataset in datasets):
            session.save(url, target)


class _RemoteDataset:
    def __init__(self, session: RegistrySession, root: SplitResult, folder: Path) -> None:
        self._session, self._root, self._folder = session, root, folder

    def copy(self) -> bool:
        """False if there is no dataset at this address."""
        if self._copy_if_there(ARCHIVE_NAME):
            return True
        if not self._copy_if_there("manifest.json"):
            return False
        self._copy_listing("index.json")
        self._copy_listing("repos.json")
        for repo in listed_repos(self._folder):
            self._copy_listing(f"repos/{repo}.json")
        return True

    def _copy_listing(self, name: str) -> None:
        if not (self._copy_if_there(name) or self._copy_if_there(f"{name}.gz")):
            raise InputError(f"the dataset at {shown_address(self._root.geturl())} has no {name}")

    def _copy_if_there(self, name: str) -> bool:
        draft = self._folder.with_name(f"{self._folder.name}.part")
        try:
            self._session.save(
                self._root._replace(path=f"{self._root.path}/{name}").geturl(), draft
            )
        except requests.HTTPError as error:
            # A storage bucket answers 403 for a file that it does not have.
            if error.response is not None and error.response.status_code in (403, 404):
                return False
            raise
        (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
        draft.replace(self._folder / name)
        return True
