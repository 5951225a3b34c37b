"""What a source says about itself. Manifests are parsed, never run."""

import json
import re
import tomllib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from email.parser import HeaderParser
from pathlib import Path
from typing import Any, Literal

from errorkb.ecosystems import canonical
from errorkb.ecosystems.fetching import limits
from errorkb.text import shorten, storable

# Labels of a project's URLs, the likeliest to be its repository first.
_LABELS = ("source", "repo", "code", "github", "gitlab", "home", "issue", "bug", "tracker")


@dataclass(frozen=True, slots=True)
class PackageMetadata:
    name: str = ""
    version: str = ""
    description: str = ""
    # Where its repository may be, best first.
    urls: tuple[str, ...] = ()
    # "pypi" or "npm" for their manifests; empty for any other.
    ecosystem: str = ""
    # How a published release was packed; empty for a working tree.
    form: Literal["", "sdist", "wheel", "npm"] = ""
    top_level: tuple[str, ...] = ()


def read_metadata(root: Path, paths: Collection[str]) -> PackageMetadata:
    """From the best manifest that names the source. A broken manifest counts as none."""
    wheels = sorted(p for p in paths if re.fullmatch(r"[^/]+\.dist-info/METADATA", p))
    if len(wheels) == 1 and (wheel := _parsed(root / wheels[0], core_metadata)).name:
        return replace(wheel, form="wheel")
    if "PKG-INFO" in paths and (sdist := _parsed(root / "PKG-INFO", core_metadata)).name:
        lists = (p for p in paths if re.fullmatch(r"([^/]+/){1,2}top_level\.txt", p))
        top_level = tuple(name for p in lists for name in read_text(root / p).split())
        return replace(sdist, form="sdist", top_level=top_level)
    found = (_parsed(root / path, parse) for path, parse in _MANIFESTS.items() if path in paths)
    return next((metadata for metadata in found if metadata.name), PackageMetadata())


def core_metadata(text: str) -> PackageMetadata:
    """A Python distribution's PKG-INFO or METADATA."""
    headers = HeaderParser().parsestr(text.partition("\n\n")[0])
    urls = [str(line).partition(",")[::2] for line in headers.get_all("Project-URL", [])]
    urls.append(("home", str(headers.get("Home-page", ""))))
    return _metadata("pypi", headers["Name"], headers["Version"], headers["Summary"], urls)


def _pyproject(text: str) -> PackageMetadata:
    document = tomllib.loads(text)
    project = _table(document, "project") or _table(_table(document, "tool"), "poetry")
    return _from_table("pypi", project, _table(project, "urls").items())


def _package_json(text: str) -> PackageMetadata:
    package = _table({"package": json.loads(text)}, "package")
    url = _table(package, "repository").get("url") or package.get("repository")
    if isinstance(url, str) and (short := re.fullmatch(r"(?:github:)?([\w.-]+/[\w.-]+)", url)):
        url = f"https://github.com/{short[1]}"
    return _from_table("npm", package, [("source", url)])


def _cargo(text: str) -> PackageMetadata:
    return _from_table("", _table(tomllib.loads(text), "package"), [])


def _go_mod(text: str) -> PackageMetadata:
    module = re.search(r"^module[ \t]+(\S+)", text, re.MULTILINE)
    path = re.sub(r"/v\d+$", "", module[1]) if module else ""
    return _metadata("", path.rpartition("/")[2], "", "", [("source", path)])


_MANIFESTS: dict[str, Callable[[str], PackageMetadata]] = {
    "pyproject.toml": _pyproject,
    "python/pyproject.toml": _pyproject,
    "Cargo.toml": _cargo,
    "go.mod": _go_mod,
    "package.json": _package_json,
}


def _parsed(path: Path, parse: Callable[[str], PackageMetadata]) -> PackageMetadata:
    try:
        return parse(read_text(path))
    except (ValueError, RecursionError):
        return PackageMetadata()


def read_text(path: Path) -> str:
    """Empty for a file that is missing or unreadable."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(limits.MAX_FILE_BYTES)
    except OSError:
        return ""


def _table(document: dict[str, Any], key: str) -> dict[str, Any]:
    value = document.get(key)
    return value if isinstance(value, dict) else {}


def _from_table(
    ecosystem: str, table: dict[str, Any], urls: Iterable[tuple[str, object]]
) -> PackageMetadata:
    urls = [*urls, *((key, table.get(key)) for key in ("repository", "homepage"))]
    name, version, description = (table.get(key) for key in ("name", "version", "description"))
    return _metadata(ecosystem, name, version, description, urls)


def _metadata(
    ecosystem: str,
    name: object,
    version: object,
    description: object,
    urls: Collection[tuple[str, object]],
) -> PackageMetadata:
    return PackageMetadata(
        name=canonical(ecosystem, _line(name, 200)),
        version=_line(version, 100),
        description=_line(description, 300),
        urls=tuple(_line(url, 500) for w in _LABELS for label, url in urls if w in label.lower()),
        ecosystem=ecosystem,
    )


def _line(value: object, limit: int) -> str:
    return shorten(storable(value), limit) if isinstance(value, str) else ""
