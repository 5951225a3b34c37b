"""JavaScript and TypeScript packages. The `npm` program fetches them and checks their digests."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from errorkb.ecosystems.base import VERSION, Dependency, Ecosystem, FetchRequest, PackageFrame, Pin
from errorkb.ecosystems.semver import semver_key

_PART = r"[A-Za-z0-9][A-Za-z0-9._-]{0,213}"
# npm takes `gadget.tgz`, as a name or as a version, for a local file.
_LOCAL_FILE = re.compile(r"\.(?:tgz|tar|tar\.gz)(?:@|$)", re.I)
# pnpm's `.pnpm/@scope+name@1.7.2_peer@2.0.0/node_modules/`, or
# Yarn's `name-npm-1.7.2-c89264f6f7-cbd47ce380.zip/node_modules/`
_STORE_FOLDER = re.compile(
    r"/(?P<name>@?[^/@]+?)(?:@|-npm-)(?P<version>\d+\.\d+\.\d+(?:-[a-zA-Z\d.]+)??)"
    r"(?:[_(][^/]*|(?:-[0-9a-f]{2,}){1,2}\.zip)?/node_modules/$"
)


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
    manifests = ("package.json",)

    def parse(self, requirement: str) -> Pin | None:
        return None if _LOCAL_FILE.search(requirement) else super().parse(requirement)

    def locate(self, path: str, function: str, artifact: str) -> PackageFrame | None:
        found = super().locate(path, function, artifact)
        store = found and _STORE_FOLDER.search(path, 0, found.start)
        if found and store and store["name"].replace("+", "-") == found.pin.name.replace("/", "-"):
            return found._replace(pin=found.pin._replace(version=store["version"]))
        return found

    def version_key(self, version: str) -> tuple[Any, ...]:
        return semver_key(version)

    def install_command(self, requirements: Sequence[str]) -> str:
        return shlex.join(["npm", "install", *requirements])

    def dependencies(self, folder: Path, cache: Path) -> Iterable[Dependency]:
        from errorkb.ecosystems.lockfiles import node

        return node.dependencies(folder)

    def fetch_together(self, requests: Sequence[FetchRequest]) -> Mapping[FetchRequest, Path]:
        from errorkb.ecosystems.fetching import npm_client

        return npm_client.fetch_together(requests)

    def fetch(self, request: FetchRequest) -> Path:
        from errorkb.ecosystems.fetching import npm_client

        return npm_client.fetch_release(request)
