"""Cargo.lock, and what a published crate says about itself."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from errorkb.ecosystems.base import Dependency, Pin, PublishedFacts
from errorkb.ecosystems.errors import SourceError, without_credentials
from errorkb.ecosystems.lockfiles.reading import parsing, read_json, read_toml

# How a lockfile names the default registry, which the user's settings may replace.
_PUBLIC_INDEX = "registry+https://github.com/rust-lang/"


def dependencies(folder: Path) -> Iterator[Dependency]:
    with parsing(folder / "Cargo.lock"):
        # A package without a source is one of the project's own.
        packages = [p for p in read_toml(folder / "Cargo.lock").get("package", []) if "source" in p]
        for package in packages:
            pin, source = Pin("crate", package["name"], package["version"]), package["source"]
            vendored = _vendored(folder, pin)
            if source.startswith("git+"):
                yield Dependency(
                    pin, vendored, unfetchable=f"comes from {without_credentials(source)}"
                )
                continue
            indexes = (
                () if source.startswith(_PUBLIC_INDEX) else (source.removeprefix("registry+"),)
            )
            digest = f"sha256:{package['checksum']}" if "checksum" in package else ""
            yield Dependency(pin, vendored, indexes, digest)


def _vendored(folder: Path, pin: Pin) -> Path | None:
    for name in (f"{pin.name}-{pin.version}", pin.name):
        manifest = read_toml(folder / "vendor" / name / "Cargo.toml")
        if manifest.get("package", {}).get("version") == pin.version:
            return folder / "vendor" / name
    return None


def published_facts(pin: Pin, root: Path) -> PublishedFacts:
    facts = PublishedFacts(pin.version)
    with suppress(SourceError), parsing(root):
        package = read_toml(root / "Cargo.toml")["package"]
        keys = ("version", "description", "repository")
        facts = PublishedFacts(*(str(package.get(key, "")) for key in keys))
        # `cargo publish` notes the commit, and where in the repository the crate lies.
        checkout = read_json(root / ".cargo_vcs_info.json")
        folder = f"{checkout['path_in_vcs']}/".lstrip("/")
        commit = "" if checkout["git"].get("dirty") else str(checkout["git"]["sha1"])
        facts = facts._replace(ref=commit, folder=folder)
    return facts
