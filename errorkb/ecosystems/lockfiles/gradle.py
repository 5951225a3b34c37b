"""A Gradle project's lockfiles, or else the exact versions that its scripts spell out.

A build script is a program, so it is never run. Only a lockfile names indirect dependencies.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from errorkb.ecosystems.base import Dependency, Pin
from errorkb.ecosystems.lockfiles.reading import parsing, read_text, read_toml

_SCRIPTS = ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
# com.google.guava:guava:33.3.1-jre=compileClasspath,runtimeClasspath
_LOCKED = re.compile(r"^([\w.-]+:[\w.-]+):([\w.+-]+)", re.M)
# implementation("com.google.guava:guava:33.3.1-jre"); the version may be `$name`, or absent.
_DECLARED = re.compile(
    r"""\b(?:\w*(?:[iI]mplementation|[aA]pi|[rR]untimeOnly|[cC]ompileOnly)|compile)[\s(]+"""
    r"""(?:["']([\w.-]+):([\w.-]+)(?::([^"':@]+))?"""
    r"""|group\s*[:=]\s*["']([\w.-]+)["'],\s*name\s*[:=]\s*["']([\w.-]+)["']"""
    r"""(?:,\s*version\s*[:=]\s*["']([^"']+))?)"""
)
# guavaVersion = "33.3.1-jre", in a script or in gradle.properties
_VARIABLE = re.compile(r"""(\w+)\s*=\s*["']?(\d[\w.+-]*)""")
# maven { url = uri("https://host/releases") }, or maven("https://host/releases")
_REPOSITORY = re.compile(r"""\bmaven\s*[({][^}]{0,300}?["'](https?://[^"'$\s]+)["']""")
_UNLOCKED = "are unknown without a lockfile; `gradle dependencies --write-locks` writes one"


def dependencies(folder: Path) -> Iterator[Dependency]:
    if not any((folder / name).is_file() for name in (*_SCRIPTS, "gradle.lockfile")):
        return
    shared = _shared_text(folder)
    indexes = tuple(f"gradle{n}::{url}" for n, url in enumerate(_REPOSITORY.findall(shared)))
    locks = [folder / "gradle.lockfile", *sorted(folder.glob("gradle/dependency-locks/*.lockfile"))]
    named = [pair for path in locks for pair in _LOCKED.findall(read_text(path))]
    if not named and not any(folder.glob("*/gradle.lockfile")):
        named = [*_declared(folder, dict(_VARIABLE.findall(shared))), *_catalog(folder)]
        if named:
            yield Dependency(Pin("maven", "Gradle's indirect dependencies"), unfetchable=_UNLOCKED)
    for name, version in named:
        if re.fullmatch(r"\d[\w.-]*", version):
            yield Dependency(Pin("maven", name, version), indexes=indexes)
        else:
            yield Dependency(Pin("maven", name), unfetchable="has no exact version in the script")


def _shared_text(folder: Path) -> str:
    """A subproject takes repositories and versions from the projects above it."""
    folders = [folder, *folder.parents]
    roots = (n for n, each in enumerate(folders) if any(each.glob("settings.gradle*")))
    outermost_first = folders[next(roots, 0) :: -1]
    names = ("gradle.properties", *_SCRIPTS)
    return "\n".join(_script(each / name) for each in outermost_first for name in names)


def _script(path: Path) -> str:
    return re.sub(r"(?ms)^\s*/\*.*?\*/|(?:^|\s)//[^\n]*", "", read_text(path))


def _declared(folder: Path, variables: dict[str, str]) -> Iterator[tuple[str, str]]:
    for found in (each for name in _SCRIPTS for each in _DECLARED.findall(_script(folder / name))):
        group, artifact, version = found[:3] if found[0] else found[3:]
        yield f"{group}:{artifact}", variables.get(version.strip("${}"), version)


def _catalog(folder: Path) -> Iterator[tuple[str, str]]:
    path = folder / "gradle/libs.versions.toml"
    with parsing(path):
        catalog = read_toml(path)
        for library in catalog.get("libraries", {}).values():
            if isinstance(library, str):
                group, artifact, version = f"{library}:".split(":")[:3]
                yield f"{group}:{artifact}", version
            else:
                name = library.get("module") or f"{library['group']}:{library['name']}"
                yield name, _catalog_version(library.get("version", ""), catalog)


def _catalog_version(version: Any, catalog: dict[str, Any]) -> str:
    if isinstance(version, dict) and "ref" in version:
        version = catalog["versions"][version["ref"]]
    if isinstance(version, dict):
        version = version.get("prefer") or version.get("strictly") or version.get("require", "")
    return str(version)
