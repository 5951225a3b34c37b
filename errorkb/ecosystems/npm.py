"""JavaScript and TypeScript packages. The `npm` program fetches them and checks their digests."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from errorkb.ecosystems.base import VERSION, Ecosystem, FetchRequest, Pin
from errorkb.ecosystems.semver import semver_key

_PART = r"[A-Za-z0-9][A-Za-z0-9._-]{0,213}"
# npm takes `gadget.tgz`, as a name or as a version, for a local file.
_LOCAL_FILE = re.compile(r"\.(?:tgz|tar|tar\.gz)(?:@|$)", re.I)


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
        from errorkb.ecosystems.fetching import npm_client

        return npm_client.fetch_release(request)
