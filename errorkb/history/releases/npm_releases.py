"""The manifests and file lists of an npm package's releases."""

import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from errorkb.ecosystems import ECOSYSTEMS
from errorkb.ecosystems.base import FetchRequest
from errorkb.ecosystems.errors import UnknownPackageError
from errorkb.ecosystems.fetching import npm_client
from errorkb.ecosystems.fetching.downloads import scratch_folder
from errorkb.history.releases.budget import LookupBudget


@dataclass(frozen=True, slots=True)
class NpmReleases:
    name: str
    cache: Path
    budget: LookupBudget

    def manifests(self) -> list[dict[str, Any]]:
        fields = ("name", "version", "exports", "type", "main")
        seconds = int(self.budget.seconds_left) + 1
        try:
            listed = npm_client.view(f"{self.name}@>=0", *fields, seconds=seconds)
        except UnknownPackageError:
            return []
        listed = listed if isinstance(listed, list) else [listed]
        return [each for each in listed if isinstance(each, dict)]

    def has_file(self, version: str, subpath: str) -> bool:
        """Whether `require` would find `./lib/v4` in a release that lists no exports."""
        stem = subpath.removeprefix("./")
        wanted = {stem + ending for ending in ("", ".js", ".json", "/index.js", "/package.json")}
        with scratch_folder(self.cache) as scratch:
            request = FetchRequest(self.name, version, self.cache, scratch, lambda _: None)
            try:
                with tarfile.open(ECOSYSTEMS["npm"].fetch(request)) as archive:
                    return any(member.name.partition("/")[2] in wanted for member in archive)
            except (tarfile.TarError, EOFError):
                return False
