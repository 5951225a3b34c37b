"""uv.lock, poetry.lock, requirements files, and a virtual environment in the project's folder."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name, canonicalize_version

from errorkb.ecosystems.base import Dependency, Pin
from errorkb.ecosystems.errors import SourceError, without_credentials
from errorkb.ecosystems.lockfiles.reading import parsing, read_text, read_toml

_NOT_PINNED = "is not pinned to one version"
# `-r base.txt`, `--index-url=https://host/simple`
_OPTION = re.compile(r"(--[a-z-]+|-[a-z])[\s=]*(.*)")
# ${INDEX_TOKEN}, which pip fills in from the environment.
_VARIABLE = re.compile(r"\$\{[A-Z0-9_]+\}")


def dependencies(folder: Path) -> Iterator[Dependency]:
    """What is locked, read from its installed copy if there is one; then what is only installed."""
    installed = {each.pin.name: each for each in _installed(folder)}
    locked = list(_uv_lock(folder / "uv.lock")) or list(_poetry_lock(folder / "poetry.lock"))
    named = locked or list(_requirement_files(folder))
    for each in named:
        copy = installed.get(each.pin.name)
        if copy and _is_same_release(each.pin.version, copy.pin.version):
            yield replace(each, pin=copy.pin, installed=copy.installed)
        else:
            yield each
    names = {each.pin.name for each in named}
    yield from (each for name, each in installed.items() if name not in names)


def _is_same_release(wanted: str, installed: str) -> bool:
    spellings = {canonicalize_version(each) for each in (installed, installed.partition("+")[0])}
    return not wanted or canonicalize_version(wanted) in spellings


def _pin(name: str, version: str = "") -> Pin:
    return Pin("pypi", canonicalize_name(name), version)


def _installed(folder: Path) -> Iterator[Dependency]:
    """Read from the folders' names, so that the environment's Python is never started."""
    for settings in sorted(folder.glob("*/pyvenv.cfg"), key=lambda p: p.parent.name != ".venv")[:1]:
        for pattern in ("lib/*/site-packages/*.dist-info", "Lib/site-packages/*.dist-info"):
            for info in sorted(settings.parent.glob(pattern)):
                name, _, version = info.stem.rpartition("-")
                source = read_text(info / "direct_url.json")
                # The project itself, which is read as its own source.
                is_own = re.search(f'"{re.escape(folder.as_uri())}[/"]', source)
                if not (is_own and "dir_info" in source):
                    direct = "comes from outside an index" if source else ""
                    yield Dependency(_pin(name, version), installed=info, unfetchable=direct)


def _uv_lock(path: Path) -> Iterator[Dependency]:
    with parsing(path):
        for package in read_toml(path).get("package", []):
            ((kind, place), *_) = package["source"].items()
            pin = _pin(package["name"], package.get("version", ""))
            yield from _locked(pin, place, path.parent, is_index=kind == "registry")


def _poetry_lock(path: Path) -> Iterator[Dependency]:
    with parsing(path):
        for package in read_toml(path).get("package", []):
            source = package.get("source", {})
            is_index = source.get("type", "legacy") == "legacy"
            place = _poetry_index(source) if is_index and source else source.get("url", "")
            pin = _pin(package["name"], package["version"])
            yield from _locked(pin, place, path.parent, is_index=is_index)


def _poetry_index(source: dict[str, Any]) -> str:
    from errorkb.ecosystems.fetching.python_settings import with_named_login

    return with_named_login(source["url"], "POETRY_HTTP_BASIC", source.get("reference", ""))


def _locked(pin: Pin, place: str, folder: Path, *, is_index: bool) -> Iterator[Dependency]:
    from errorkb.ecosystems.fetching.python_settings import PUBLIC_INDEX

    if is_index and place.rstrip("/") in ("", PUBLIC_INDEX):
        # The user's settings may name a mirror of the public index.
        yield Dependency(pin)
    elif is_index and "://" in place:
        yield Dependency(pin, indexes=(place,))
    elif not _is_own_folder(place, folder):
        yield Dependency(pin, unfetchable=f"comes from {without_credentials(place)}")


def _is_own_folder(place: str, folder: Path) -> bool:
    path = (folder / place).resolve()
    return "://" not in place and path.is_relative_to(folder) and path.is_dir()


def _requirement_files(folder: Path) -> Iterator[Dependency]:
    paths = sorted([*folder.glob("*requirements*.txt"), *folder.glob("requirements/*.txt")])
    seen: set[Path] = set()
    lines = [line for path in paths for line in _requirement_lines(path, seen)]
    options = [option.groups() for line in lines if (option := _OPTION.fullmatch(line))]
    extras = [value for name, value in options if name == "--extra-index-url"]
    defaults = [value for name, value in options if name in ("-i", "--index-url")]
    indexes = (*extras, *(defaults[-1:] or [""])) if extras or defaults else ()
    is_offline = any(name == "--no-index" for name, _ in options)
    found = _requirements(lines, folder)
    files = (folder / value for name, value in options if name in ("-c", "--constraint"))
    constraints = (line for file in files for line in _requirement_lines(file, set()))
    unpinned = {each.pin.name for each in found if each.unfetchable == _NOT_PINNED}
    found += [each for each in _requirements(constraints, folder) if each.pin.name in unpinned]
    pinned = {each.pin.name for each in found if each.pin.version}
    for each in found:
        if each.unfetchable != _NOT_PINNED or each.pin.name not in pinned:
            reason = each.unfetchable or ("is installed with --no-index" if is_offline else "")
            yield replace(each, indexes=indexes, unfetchable=reason)


def _requirement_lines(path: Path, seen: set[Path]) -> Iterator[str]:
    """Without comments, and with the files that `-r` includes."""
    if path.resolve() in seen:
        return
    seen.add(path.resolve())
    for line in read_text(path).replace("\\\n", " ").split("\n"):
        line = re.sub(r"(?:^|\s)#.*", "", line).strip()
        line = _VARIABLE.sub(lambda found: os.path.expandvars(found[0]), line)
        option = _OPTION.fullmatch(line)
        if option and option[1] in ("-r", "--requirement") and "://" not in option[2]:
            if not (included := path.parent / option[2]).is_file():
                raise SourceError(f"{path} includes {option[2]}, which is missing")
            yield from _requirement_lines(included, seen)
        elif line:
            yield line


def _requirements(lines: Iterable[str], folder: Path) -> list[Dependency]:
    return [each for line in lines if (each := _requirement(line, folder))]


def _requirement(line: str, folder: Path) -> Dependency | None:
    if option := _OPTION.fullmatch(line):
        if option[1] not in ("-e", "--editable"):
            return None
        line = option[2]
    if _is_own_folder(re.sub(r"\[.*", "", line), folder) and line.startswith("."):
        return None
    try:
        requirement = Requirement(line.partition(" --")[0].strip())
    except InvalidRequirement:
        shown = without_credentials(line)[:200]
        return Dependency(Pin("pypi", shown), unfetchable="is not a package on an index")
    if requirement.url:
        reason = f"comes from {without_credentials(requirement.url)}"
        return Dependency(_pin(requirement.name), unfetchable=reason)
    exact = [s.version for s in requirement.specifier if s.operator in ("==", "===")]
    if exact and "*" not in exact[0]:
        return Dependency(_pin(requirement.name, exact[0]))
    return Dependency(_pin(requirement.name), unfetchable=_NOT_PINNED)
