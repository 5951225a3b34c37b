"""JavaScript and TypeScript packages. The `npm` program fetches them and checks their digests."""

import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from errorkb.ecosystems.base import VERSION, Ecosystem, FetchRequest, Pin
from errorkb.ecosystems.errors import FetchError, SourceError, without_credentials
from errorkb.ecosystems.semver import semver_key

_PART = r"[A-Za-z0-9][A-Za-z0-9._-]{0,213}"
# npm takes `gadget.tgz`, as a name or as a version, for a local file.
_LOCAL_FILE = re.compile(r"\.(?:tgz|tar|tar\.gz)(?:@|$)", re.I)
_OPTIONS = ("--json", "--ignore-scripts", "--fetch-retries=0", "--no-update-notifier")


class Npm(Ecosystem):
    name = "npm"
    title = "npm"
    pin_mark = "@"
    # @scope/name@2.0.0
    requirement_pattern = re.compile(
        rf"(?P<name>(?:@{_PART}/)?{_PART})(?:@(?P<version>{VERSION}))?"
    )
    # /app/node_modules/@scope/name/lib/index.js
    frame_pattern = re.compile(r".*node_modules/(?P<name>(?:@[^/]+/)?\w[\w.-]*?)/")

    def parse(self, requirement: str) -> Pin | None:
        return None if _LOCAL_FILE.search(requirement) else super().parse(requirement)

    def version_key(self, version: str) -> tuple[Any, ...]:
        return semver_key(version)

    def install_command(self, requirements: Sequence[str]) -> str:
        return shlex.join(["npm", "install", *requirements])

    def fetch(self, request: FetchRequest) -> Path:
        from errorkb.ecosystems.fetching.downloads import Downloads
        from errorkb.ecosystems.fetching.programs import run

        downloads = Downloads(request.cache / "npm" / request.name.replace("/", "+"))
        if cached := downloads.find(request.version):
            return cached
        spec, scratch = self.requirement(request.name, request.version or "latest"), request.scratch
        request.progress(f"Downloading {spec}")
        # The prefix keeps npm from taking a project further up for ours.
        result = run("npm", "pack", *_OPTIONS, f"--prefix={scratch}", "--", spec, folder=scratch)
        reply = _json(result.stdout)
        archives = list(scratch.glob("*.tgz"))
        if result.returncode or not archives:
            raise _failure(request, reply, result.stderr)
        version = reply[0].get("version") if isinstance(reply, list) and reply else None
        # Kept under its real version, so that a tag such as `next` is looked up afresh.
        return downloads.keep(version, archives[0]) if isinstance(version, str) else archives[0]


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None


def _failure(request: FetchRequest, reply: Any, stderr: str) -> SourceError:
    error = reply.get("error", {}) if isinstance(reply, dict) else {}
    summary = str(error.get("summary") or stderr).strip().partition("\n")[0]
    message = f"npm cannot fetch {request.name}: {without_credentials(summary)}"
    match error.get("code"):
        case "E404":
            return SourceError(f"the npm registry has no package named {request.name}")
        case "ETARGET":
            version = request.version or "latest"
            return SourceError(f"{request.name} has no version {version} on npm")
        case "E401" | "E403" | "ENEEDAUTH":
            return SourceError(f"{message}; check `npm login`")
    return FetchError(message)
