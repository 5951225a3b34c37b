"""What package metadata does not say: where files sit in a repository, and how it tags releases."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from errorkb.ecosystems import ECOSYSTEMS, canonical
from errorkb.ecosystems.errors import SourceError
from errorkb.scanner.sources.names import checked_repo
from errorkb.scanner.sources.package import PathMap, map_path

# A hardware build such as 2.13.0+cu128 comes from its release's tag; other local builds may not.
_RELEASE = re.compile(r"(\d+(?:\.\d+)*(?:\.post\d+)?)(?:\+(?:cpu|xpu|cu\d+|rocm[\d.]+))?")
_COMMIT = re.compile("[0-9a-f]{40}")
_KEY_TYPES = {
    "repo": str,
    "url": str,
    "tag": str,
    "since": str,
    "paths": dict,
    "commits": dict,
    "skip": list,
}


@dataclass(frozen=True, slots=True)
class KnownPackage:
    ecosystem: str
    name: str
    repo: str
    repo_url: str
    path_map: PathMap = ()
    tag: str = ""
    # The first release for which `tag` and `path_map` hold.
    since: str = ""
    commits: Mapping[str, str] = field(default_factory=dict)
    # Import-relative prefixes of generated and third-party code.
    skip: tuple[str, ...] = ()

    def repo_path(self, path: str) -> str:
        """Schema 2's `filePath` for an import-relative path."""
        return map_path(self.path_map, path)

    def commit(self, version: str) -> str:
        return self.commits.get(version, "")

    def ref(self, version: str) -> str:
        """The commit or tag that links to this release use; empty where none is known."""
        if version in self.commits:
            return self.commits[version]
        release = _RELEASE.fullmatch(version)
        if not release or _numbers(release[1]) < _numbers(self.since):
            return ""
        return self.tag.replace("{version}", release[1]).replace(
            "{version_}", release[1].replace(".", "_")
        )


class ProjectTable:
    def __init__(self, packages: Iterable[KnownPackage] = ()) -> None:
        self._packages = {(known.ecosystem, known.name): known for known in packages}

    @classmethod
    def load(cls, *paths: Path) -> Self:
        """A later file's entry replaces an earlier one's. A file that is absent is passed over."""
        return cls(known for path in paths if path.exists() for known in _read(path))

    def find(self, name: str, ecosystem: str | None = None) -> KnownPackage | None:
        """Without an ecosystem, each is tried in turn, PyPI first."""
        keys = ((e, canonical(e, name)) for e in ([ecosystem] if ecosystem else ECOSYSTEMS))
        return next((self._packages[key] for key in keys if key in self._packages), None)

    def of_repo(self, repo: str) -> KnownPackage | None:
        """The first package listed for a repository, whatever the case of its name."""
        return next((k for k in self._packages.values() if k.repo.lower() == repo.lower()), None)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,18}", version)]


def _read(path: Path) -> Iterator[KnownPackage]:
    import yaml

    try:
        # The base loader keeps every scalar as text, so that version 2.10 does not become 2.1.
        table = yaml.load(path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
    except (OSError, yaml.YAMLError) as error:
        raise SourceError(f"cannot read {path}: {error}") from error
    if not isinstance(table, dict):
        raise SourceError(f"{path}: expected entries such as `pypi:NAME: {{repo: OWNER/NAME}}`")
    for key, entry in table.items():
        try:
            yield _known_package(key, _checked_entry(entry))
        except SourceError as error:
            raise SourceError(f"{path}: {key}: {error}") from error


def _checked_entry(entry: object) -> dict[str, Any]:
    if not isinstance(entry, dict) or "repo" not in entry:
        raise SourceError("`repo` is required")
    for key, value in entry.items():
        if key not in _KEY_TYPES:
            raise SourceError(f"unknown key `{key}`; the keys are {', '.join(_KEY_TYPES)}")
        items = value.values() if isinstance(value, dict) else value
        if not isinstance(value, _KEY_TYPES[key]) or not all(isinstance(i, str) for i in items):
            shape = {str: "text", dict: "a mapping of text", list: "a list of text"}
            raise SourceError(f"`{key}` must be {shape[_KEY_TYPES[key]]}")
    if not all(_COMMIT.fullmatch(commit) for commit in entry.get("commits", {}).values()):
        raise SourceError("each of `commits` must be 40 hexadecimal digits")
    if not entry.get("url", "https://").startswith(("https://", "http://")):
        raise SourceError("`url` must begin with https:// or http://")
    return entry


def _known_package(key: str, entry: dict[str, Any]) -> KnownPackage:
    ecosystem, _, name = key.partition(":")
    if ecosystem not in ECOSYSTEMS or not name:
        raise SourceError("an entry is named pypi:NAME, npm:NAME or likewise for its registry")
    repo = checked_repo(entry["repo"])
    linked = "tag" in entry or "commits" in entry
    paths = {f"{name}/": ""} if ecosystem == "npm" else {}
    return KnownPackage(
        ecosystem=ecosystem,
        name=canonical(ecosystem, name),
        repo=repo,
        repo_url=entry.get("url", f"https://github.com/{repo}" if linked else "").rstrip("/"),
        path_map=tuple(entry.get("paths", paths).items()),
        tag=entry.get("tag", ""),
        since=entry.get("since", ""),
        commits=entry.get("commits", {}),
        skip=tuple(entry.get("skip", ())),
    )
