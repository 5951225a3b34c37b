"""Go modules."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from errorkb.ecosystems.base import (
    VERSION,
    Dependency,
    Ecosystem,
    FetchRequest,
    PackageFrame,
    Pin,
    PublishedFacts,
    path_or_raise,
)
from errorkb.ecosystems.errors import SourceError
from errorkb.ecosystems.semver import semver_key

# A module's path starts with a host: github.com
_HOST = r"[a-z0-9][a-z0-9-]{0,62}+(?:\.[a-z0-9-]{1,63}+){1,5}+"
# The end of v0.0.0-20240102150405-1a2b3c4d5e6f, which stands for a commit without a tag.
_PSEUDO_VERSION = re.compile(r"[.-]\d{14}-([0-9a-f]{12})$")


class GoModules(Ecosystem):
    name = "go"
    title = "Go"
    pin_mark = "@"
    name_form = "MODULE"
    # github.com/spf13/cobra@v1.8.0
    requirement_pattern = re.compile(
        rf"(?P<name>{_HOST}(?:/(?![\w.~-]*\.\.)\w[\w.~-]{{0,99}}){{0,20}})"
        rf"(?:@(?P<version>{VERSION}))?",
        re.ASCII,
    )
    # /go/pkg/mod/github.com/!burnt!sushi/toml@v1.3.2/decode.go
    # A build with -trimpath prints only the part from the host on.
    frame_pattern = re.compile(
        rf"(?=.*@v\d.*\.(?:go|s)$)(?:.*/pkg/mod/|(?:[^/]*+/)*?)"
        rf"(?P<name>{_HOST}(?:/[\w.~!-]++)*+)@(?P<version>v\d[\w.+!-]*+)/"
    )
    manifests = ("go.mod",)

    def parse(self, requirement: str) -> Pin | None:
        pin = super().parse(requirement)
        # People leave out the `v` of v1.8.0.
        if pin and semver_key(pin.version):
            return pin._replace(version=f"v{pin.version.removeprefix('v')}")
        return pin

    def locate(self, path: str, function: str, artifact: str) -> PackageFrame | None:
        found = super().locate(path, function, artifact)
        # Go keeps a downloaded toolchain, with its standard library, among the modules.
        if not found or found.pin.name == "golang.org/toolchain":
            return None
        return found._replace(pin=Pin(*map(_unescaped, found.pin)))

    def scanned_path(self, path: str, function: str) -> str | None:
        found = self.frame_pattern.match(path)
        return found and f"{_unescaped(found['name'])}/{path[found.end() :]}"

    def version_key(self, version: str) -> tuple[Any, ...]:
        return semver_key(version)

    def install_command(self, requirements: Sequence[str]) -> str:
        return shlex.join(["go", "get", *requirements])

    def describe(self, pin: Pin, fetched: Path, root: Path) -> PublishedFacts:
        """A module's path names its repository, and its version is a tag or commit there."""
        version = _unescaped(fetched.name.partition("@")[2]) or pin.version
        parts = re.sub(r"/v\d+$", "", pin.name).split("/")
        if parts[0] != "github.com":
            return PublishedFacts(version)
        folder = "".join(f"{part}/" for part in parts[3:])
        tag = version.removesuffix("+incompatible")
        commit = _PSEUDO_VERSION.search(tag)
        ref = commit[1] if commit else folder + tag
        return PublishedFacts(version, url="/".join(parts[:3]), ref=ref, folder=folder)

    def dependencies(self, folder: Path, cache: Path) -> Iterable[Dependency]:
        from errorkb.ecosystems.lockfiles import go_mod

        return go_mod.dependencies(folder)

    def fetch_together(
        self, requests: Sequence[FetchRequest]
    ) -> Mapping[FetchRequest, Path | SourceError]:
        from errorkb.ecosystems.fetching import go_client

        return go_client.fetch_together(requests)

    def fetch(self, request: FetchRequest) -> Path:
        return path_or_raise(self.fetch_together([request])[request])


def _unescaped(text: str) -> str:
    """The module cache writes a capital as `!` and its small letter."""
    return re.sub("!([a-z])", lambda found: found[1].upper(), text)
