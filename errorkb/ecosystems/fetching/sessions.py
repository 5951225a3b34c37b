"""HTTP as package installers speak it: credentials by host, retries, and whole files unchanged."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from errorkb.ecosystems.errors import FetchError, SourceError, root_cause, without_credentials
from errorkb.ecosystems.fetching import limits

# Seconds to connect, and to wait for data: a mirror may first fetch the file itself.
TIMEOUT = (5.0, 120.0)
# As many as pip makes.
RETRIES = 5
_PASSING_STATUSES = (429, 500, 502, 503, 504, 520, 527)
_PORTS = {"http": 80, "https": 443}


class RegistrySession(requests.Session):
    """Sends the credentials in each of `addresses` to that host, and to no other."""

    def __init__(self, addresses: Iterable[str] = (), retries: int = RETRIES) -> None:
        super().__init__()
        self._logins = [url for url in map(urlsplit, addresses) if "@" in url.netloc]
        # Hosts, or host:port, whose certificates the user has chosen not to check.
        self.trusted_hosts: list[str] = []
        # A refused connection fails at once: it is nearly always a wrong address.
        retry = urllib3.Retry(
            total=retries,
            connect=0,
            read=1,
            other=0,
            status_forcelist=_PASSING_STATUSES,
            backoff_factor=0.25,
            raise_on_status=False,
            respect_retry_after_header=False,
        )
        for scheme in _PORTS:
            self.mount(f"{scheme}://", HTTPAdapter(max_retries=retry, pool_maxsize=32))

    def prepare_request(self, request: requests.Request) -> requests.PreparedRequest:
        request.auth = request.auth or self._login(urlsplit(str(request.url)))
        return super().prepare_request(request)

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        url = urlsplit(without_credentials(str(request.url)))
        if url.hostname in self.trusted_hosts or url.netloc in self.trusted_hosts:
            options["verify"] = False
        return super().send(request, **options)

    def _login(self, url: SplitResult) -> tuple[str, str] | None:
        """Where one host has several indexes, the one with the nearest path gives the login."""
        fitting = [each for each in (url, *self._logins) if "@" in each.netloc]
        fitting = [each for each in fitting if _origin(each) == _origin(url)]
        if not fitting:
            return None
        nearest = max(fitting, key=lambda each: _shared_folders(each.path, url.path))
        # `TOKEN@host` has no password.
        return unquote(nearest.username or ""), unquote(nearest.password or "")

    def save(self, url: str, target: Path, timeout: tuple[float, float] = TIMEOUT) -> None:
        """Download a file byte for byte. A transfer that breaks off is begun once more."""
        try:
            self._save(url, target, timeout)
        except urllib3.exceptions.ProtocolError:
            self._save(url, target, timeout)

    def _save(self, url: str, target: Path, timeout: tuple[float, float]) -> None:
        headers = {"Accept-Encoding": "identity"}
        with self.get(url, headers=headers, stream=True, timeout=timeout) as reply:
            reply.raise_for_status()
            with target.open("wb") as out:
                # Some servers label a .tar.gz as gzip-encoded. Decoding it would change its digest.
                for chunk in reply.raw.stream(limits.MIB, decode_content=False):
                    out.write(chunk)
                    limits.check_download(target.name, out.tell())


@contextmanager
def explained_failures(what: str) -> Iterator[None]:
    """Turn a failed request into a one-line error with no credentials in it."""
    try:
        yield
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        reply = getattr(error, "response", None)
        status = 0 if reply is None else reply.status_code
        if status in (401, 403):
            raise SourceError(f"{what}: HTTP {status}; check the credentials") from error
        reason = f"HTTP {status}" if status >= 400 else without_credentials(root_cause(error))
        raise FetchError(f"{what}: {reason}") from error


def _shared_folders(path: str, other: str) -> int:
    pairs = zip(path.split("/"), other.split("/"), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _origin(url: SplitResult) -> tuple[str, str]:
    host = url.netloc.rpartition("@")[2].lower()
    return url.scheme, host.removesuffix(f":{_PORTS.get(url.scheme)}")
