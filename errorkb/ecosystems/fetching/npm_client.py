"""The `npm` program, run in the user's folder so that every .npmrc applies as it does for them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from errorkb.ecosystems.base import FetchRequest
from errorkb.ecosystems.errors import (
    FetchError,
    SourceError,
    UnknownPackageError,
    without_credentials,
)
from errorkb.ecosystems.fetching.downloads import Downloads, address_key
from errorkb.ecosystems.fetching.programs import run

_OPTIONS = (
    *("--json", "--ignore-scripts", "--no-update-notifier", "--no-dry-run"),
    # npm's own waits between tries add up to over a minute.
    *("--fetch-retries=2", "--fetch-retry-mintimeout=250", "--fetch-retry-maxtimeout=750"),
)
_PACKED_TOGETHER = 40


def view(spec: str, *fields: str, folder: Path | None = None, seconds: int = 120) -> Any:
    """The JSON of `npm view SPEC FIELD…`. Raises UnknownPackageError or FetchError."""
    return _npm("view", [spec, *fields], folder=folder, seconds=seconds)


def fetch_release(request: FetchRequest) -> Path:
    downloads = _downloads(request, _settings(request))
    if cached := downloads.find(request.version):
        return cached
    request.progress(f"Downloading {_spec(request)}")
    return _pack([request], [downloads])[0]


def fetch_together(requests: Sequence[FetchRequest]) -> dict[FetchRequest, Path]:
    """Starting npm takes longer than most downloads, so each run packs many releases."""
    settings = _settings(requests[0])
    found = {r: _downloads(r, settings).find(r.version) for r in requests}
    missing = [request for request in requests if not found[request]]
    for start in range(0, len(missing), _PACKED_TOGETHER):
        batch = missing[start : start + _PACKED_TOGETHER]
        batch[0].progress(f"Downloading from npm: {start:,} of {len(missing):,} done")
        try:
            found |= zip(batch, _pack(batch, [_downloads(r, settings) for r in batch]), strict=True)
        except SourceError:
            # One bad release fails its whole batch, which is then fetched one by one.
            continue
    return {request: path for request, path in found.items() if path}


def _pack(requests: Sequence[FetchRequest], downloads: Sequence[Downloads]) -> list[Path]:
    first = requests[0]
    options = [f"--pack-destination={first.scratch}"]
    for registry in first.indexes:
        scopes = {r.name.partition("/")[0] for r in requests if r.name.startswith("@")}
        options += [f"--registry={registry}", *(f"--{s}:registry={registry}" for s in scopes)]
    packed = _npm("pack", list(map(_spec, requests)), *options, folder=first.folder)
    if not isinstance(packed, list) or len(packed) != len(requests):
        raise FetchError(f"npm did not say what it fetched for {first.name}")
    # Kept under its real version, so that a tag such as `next` is looked up afresh.
    return [
        cache.keep(each["version"], first.scratch / each["filename"].lstrip("@").replace("/", "-"))
        for each, cache in zip(packed, downloads, strict=True)
    ]


def _spec(request: FetchRequest) -> str:
    return f"{request.name}@{request.version or 'latest'}"


def _settings(request: FetchRequest) -> dict[str, Any]:
    settings = _npm("config", ["list"], folder=request.folder)
    return settings if isinstance(settings, dict) else {}


def _downloads(request: FetchRequest, settings: dict[str, Any]) -> Downloads:
    scoped = settings.get(f"{request.name.partition('/')[0]}:registry")
    registry = next(iter(request.indexes), None) or scoped or settings.get("registry")
    key = address_key(without_credentials(str(registry)).rstrip("/"))
    return Downloads(request.cache / "npm" / key / request.name.replace("/", "+"))


def _npm(
    command: str, words: list[str], *options: str, folder: Path | None, seconds: int = 900
) -> Any:
    result = run("npm", command, *_OPTIONS, *options, "--", *words, folder=folder, seconds=seconds)
    try:
        reply = json.loads(result.stdout)
    except ValueError:
        reply = None
    if result.returncode:
        raise _failure(words[0], reply, result.stderr)
    return reply


def _failure(spec: str, reply: Any, stderr: str) -> SourceError:
    name, _, version = spec.rpartition("@") if "@" in spec[1:] else (spec, "", "")
    error = reply.get("error", {}) if isinstance(reply, dict) else {}
    summary = str(error.get("summary") or stderr).strip().partition("\n")[0]
    message = f"npm cannot fetch {name}: {without_credentials(summary)}"
    match error.get("code"):
        case "E404":
            return UnknownPackageError(f"the npm registry has no package named {name}")
        case "ETARGET":
            return SourceError(f"{name} has no version {version} on npm")
        case "E401" | "E403" | "ENEEDAUTH":
            return SourceError(f"{message}; check `npm login`")
    return FetchError(message)
