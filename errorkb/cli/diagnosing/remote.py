"""Asking a team's server instead of the local catalog."""

import gzip
import os
import secrets
import shutil
from collections.abc import Sequence
from tempfile import TemporaryFile
from typing import IO

import requests

from errorkb.ecosystems.errors import root_cause, without_credentials
from errorkb.errors import InputError
from errorkb.history.options import OFFLINE, LookupOptions
from errorkb.logs import LogInput
from errorkb.reply import Reply

_TIMEOUT = (5, 300)


def ask(
    server: str,
    logs: Sequence[LogInput],
    repo: str | None,
    limit: int,
    lookup: LookupOptions = OFFLINE,
    deployment: str | None = None,
    variants: int | None = None,
) -> Reply:
    shown = without_credentials(server)
    if not server.startswith(("https://", "http://")):
        raise InputError(f"--server needs a URL that begins with https:// or http://, not {shown}")
    boundary = secrets.token_hex()
    with TemporaryFile() as body:
        _write_form(body, logs, boundary)
        try:
            response = requests.post(
                f"{server.rstrip('/')}/api/match",
                params={
                    "limit": str(limit),
                    "repo": repo,
                    "deployment": deployment,
                    "variants": variants and str(variants),
                    **_lookup_fields(lookup),
                },
                data=body,
                headers={"Content-Type": f"multipart/form-data; boundary={boundary}", **_token()},
                timeout=_TIMEOUT,
                # The log and the token go to the address that the user gave, and no other.
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise InputError(
                f"cannot reach {shown}: {without_credentials(root_cause(error))}"
            ) from error
    return _reply(response, shown)


def _lookup_fields(lookup: LookupOptions) -> dict[str, str]:
    installed = ",".join(f"{name}=={version}" for name, version in lookup.versions.items())
    return {"online": "true", "installed": installed} if lookup.online else {}


def _token() -> dict[str, str]:
    token = os.environ.get("ERRORKB_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError("ERRORKB_TOKEN holds characters that no token has")
    return {"Authorization": f"Bearer {token}"} if token else {}


def _write_form(body: IO[bytes], logs: Sequence[LogInput], boundary: str) -> None:
    """Writes the multipart form to a file, since requests would build it all in memory."""
    for log in logs:
        name = "".join(c if c.isprintable() and c not in '"\\' else "_" for c in log.name)
        disposition = f'form-data; name="file"; filename="{name or "stdin"}"'
        body.write(f"--{boundary}\r\nContent-Disposition: {disposition}\r\n\r\n".encode())
        with gzip.GzipFile("", "wb", compresslevel=3, fileobj=body) as packed:
            shutil.copyfileobj(log.stream, packed)
        body.write(b"\r\n")
    body.write(f"--{boundary}--\r\n".encode())
    body.seek(0)


def _reply(response: requests.Response, server: str) -> Reply:
    try:
        reply = response.json()
    except ValueError:
        reply = None
    reply = reply if isinstance(reply, dict) else {}
    if response.status_code == 200 and {"findings", "lines", "omitted"} <= reply.keys():
        try:
            return Reply.from_json(reply)
        except ValueError as error:
            raise InputError(f"cannot read the reply of {server}: {error}") from error
    if response.is_redirect:
        raise InputError(f"{server} redirects to {response.headers['Location']}; give that address")
    reason = reply.get("error") or (
        "that is not a reply of errorkb" if response.ok else response.reason
    )
    hint = "; set ERRORKB_TOKEN to an API token" if response.status_code in (401, 403) else ""
    raise InputError(f"{server} answered {response.status_code}: {str(reason).rstrip('.')}{hint}")
