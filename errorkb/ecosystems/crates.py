"""Rust crates."""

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
    Pin,
    PublishedFacts,
)
from errorkb.ecosystems.semver import semver_key


class Crates(Ecosystem):
    name = "crate"
    title = "Cargo"
    pin_mark = "@"
    # serde_json@1.0.128
    requirement_pattern = re.compile(
        rf"(?P<name>[A-Za-z][A-Za-z0-9_-]{{0,63}})(?:@(?P<version>{VERSION}))?"
    )
    # /home/me/.cargo/registry/src/REGISTRY-1949cf8c6b5b557f/serde_json-1.0.128/src/de.rs
    frame_pattern = re.compile(
        r"(?:.*/)?[\w.-]*-[0-9a-f]{16}/(?P<name>[A-Za-z][\w-]*?)"
        r"-(?P<version>\d+\.\d+\.\d+[\w.+-]*+)/(?=.*\.rs$)"
    )
    manifests = ("Cargo.toml",)

    def scanned_path(self, path: str, function: str) -> str | None:
        found = self.frame_pattern.match(path) if path.endswith(".rs") else None
        return found and f"{found['name']}/{path[found.end() :]}"

    def version_key(self, version: str) -> tuple[Any, ...]:
        return semver_key(version)

    def install_command(self, requirements: Sequence[str]) -> str:
        return shlex.join(["cargo", "add", *requirements])

    def describe(self, pin: Pin, fetched: Path, root: Path) -> PublishedFacts:
        from errorkb.ecosystems.lockfiles import cargo

        return cargo.published_facts(pin, root)

    def dependencies(self, folder: Path, cache: Path) -> Iterable[Dependency]:
        from errorkb.ecosystems.lockfiles import cargo

        return cargo.dependencies(folder)

    def fetch_together(self, requests: Sequence[FetchRequest]) -> Mapping[FetchRequest, Path]:
        from errorkb.ecosystems.fetching import cargo_client

        return cargo_client.fetch_locked(requests)

    def fetch(self, request: FetchRequest) -> Path:
        from errorkb.ecosystems.fetching import cargo_client

        return cargo_client.fetch_crate(request)
