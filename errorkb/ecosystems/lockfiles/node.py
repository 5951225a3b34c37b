"""The lockfiles of npm, pnpm and Yarn, and the node_modules folder beside them."""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from errorkb.ecosystems.base import Dependency, Pin
from errorkb.ecosystems.errors import without_credentials
from errorkb.ecosystems.lockfiles.reading import parsing, read_json, read_text
from errorkb.ecosystems.semver import semver_key

# npm and Yarn write their public registry into lockfiles, and then use the configured one for it.
_PUBLIC_REGISTRY = re.compile(r"https?://registry\.(?:npmjs|yarnpkg)\.\w+/")
# @scope/name@1.2.3, where anything may follow the second `@`
_NAME_AT = re.compile(r"(@?[^@]+)@(.*)")
# A key of pnpm 5: /@scope/name/1.2.3_peer@2.0.0
_OLD_PNPM_KEY = re.compile(r"/((?:@[^/]+/)?[^/@]+)/(\d[^_]*).*")
# A line of a Yarn 1 entry: `  version "1.2.3"`
_YARN_FIELD = re.compile(r'^  (\w+) "?([^"\n]*)', re.M)


def dependencies(folder: Path) -> Iterator[Dependency]:
    """What is locked, read from its installed copy if there is one; else what is installed."""
    installed: dict[Pin, Dependency] = {}
    for each in _installed(folder / "node_modules"):
        installed.setdefault(each.pin, each)
    locked = _locked(folder)
    for each in locked:
        copy = installed.get(each.pin)
        yield replace(each, installed=copy.installed, is_nested=copy.is_nested) if copy else each
    if not locked:
        yield from installed.values()


def _locked(folder: Path) -> list[Dependency]:
    readers = {
        "npm-shrinkwrap.json": _npm_lock,
        "package-lock.json": _npm_lock,
        "pnpm-lock.yaml": _pnpm_lock,
        "yarn.lock": _yarn_lock,
    }
    for name, read in readers.items():
        if (folder / name).is_file():
            with parsing(folder / name):
                return list(read(folder / name))
    return []


def _installed(modules: Path) -> Iterator[Dependency]:
    """Outermost first. A link leads to pnpm's store, or else to the project's own workspace."""
    pending, seen = [modules, *sorted(modules.glob(".pnpm/*/node_modules"))], set()
    for folder in pending:
        for entry in sorted([*folder.glob("[!.@]*"), *folder.glob("@*/*")]):
            real = entry.resolve()
            if real not in seen and "node_modules" in real.parts[-3:-1]:
                seen.add(real)
                pending.append(real / "node_modules")
                if pin := _manifest_pin(real / "package.json"):
                    yield Dependency(pin, installed=real, is_nested=folder != modules)


def _manifest_pin(path: Path) -> Pin | None:
    try:
        manifest = read_json(path)
        return Pin("npm", str(manifest["name"]), str(manifest["version"]))
    except (ValueError, LookupError, TypeError):
        return None


def _dependency(name: str, version: str, resolved: str = "", integrity: str = "") -> Dependency:
    pin = Pin("npm", name, version)
    # https://host/registry/@scope/name/-/name-1.2.3.tgz
    registry, has_name, rest = re.sub("%2[fF]", "/", resolved).rpartition(f"/{name}/")
    is_published = resolved.startswith("http") and has_name and "codeload" not in registry
    if not semver_key(version) or (resolved and not is_published):
        return Dependency(pin, unfetchable=f"comes from {without_credentials(resolved or version)}")
    # Other registries put their files anywhere, and for those the user's .npmrc decides.
    is_private = rest.startswith("-/") and not _PUBLIC_REGISTRY.match(resolved)
    digest = re.search(r"sha512-([\w+/]{86}==)", integrity)
    checksum = f"sha512:{base64.b64decode(digest[1]).hex()}" if digest else ""
    return Dependency(pin, indexes=(registry,) if is_private else (), digest=checksum)


def _is_binary(entry: dict[str, Any]) -> bool:
    """A lockfile lists a tool's compiled program for every processor, and none has source."""
    return "cpu" in entry or "cpu=" in entry.get("conditions", "")


def _npm_lock(path: Path) -> Iterator[Dependency]:
    lock = read_json(path)
    entries = lock["packages"].items() if "packages" in lock else _old_npm_entries(lock, "")
    for place, entry in entries:
        if "node_modules/" in place and "version" in entry and not _is_binary(entry):
            name, version = (
                entry.get("name") or place.rpartition("node_modules/")[2],
                entry["version"],
            )
            if version.startswith("npm:"):
                name, _, version = version.removeprefix("npm:").rpartition("@")
            found = _dependency(
                name, version, entry.get("resolved") or "", entry.get("integrity", "")
            )
            if not found.unfetchable and (entry.get("inBundle") or entry.get("bundled")):
                found = replace(found, unfetchable="is bundled in another package")
            yield replace(found, is_nested=place.count("node_modules/") > 1)


def _old_npm_entries(entry: dict[str, Any], place: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Version 1 nests its entries, where later versions key them by their paths."""
    for name, inner in entry.get("dependencies", {}).items():
        yield f"{place}node_modules/{name}", inner
        yield from _old_npm_entries(inner, f"{place}node_modules/{name}/")


def _pnpm_lock(path: Path) -> Iterator[Dependency]:
    for key, entry in _yaml(path).get("packages", {}).items():
        resolution = entry.get("resolution", {})
        if resolution.get("type") == "directory" or _is_binary(entry):
            continue
        named = _OLD_PNPM_KEY.fullmatch(key) or _NAME_AT.fullmatch(
            key.lstrip("/").partition("(")[0]
        )
        name, version = named.groups() if named else (key, "")
        resolved = resolution.get("tarball") or resolution.get("repo", "")
        integrity = resolution.get("integrity", "")
        yield _dependency(
            entry.get("name", name), entry.get("version", version), resolved, integrity
        )


def _yarn_lock(path: Path) -> Iterator[Dependency]:
    text = read_text(path)
    if re.search("^__metadata:", text, re.M):
        yield from _modern_yarn_lock(path)
        return
    for block in re.split(r"\n(?=[^\s#])", f"\n{text}")[1:]:
        fields = dict(_YARN_FIELD.findall(block))
        name, wanted = _split_name(re.split(r'",|,|":|:\s*\n', block.lstrip('"'))[0])
        if wanted.startswith("npm:"):
            name = _split_name(f"{wanted.removeprefix('npm:')}@")[0]
        resolved = fields.get("resolved") or (wanted if ":" in wanted else "")
        yield _dependency(name, fields["version"], resolved, fields.get("integrity", ""))


def _modern_yarn_lock(path: Path) -> Iterator[Dependency]:
    """Yarn 2 and later keep their registries in .yarnrc.yml, which npm does not read."""
    settings = _yaml(path.with_name(".yarnrc.yml"))
    for key, entry in _yaml(path).items():
        if key == "__metadata":
            continue
        name, source = _split_name(entry["resolution"])
        if source.startswith(("workspace:", "link:", "portal:", "patch:")) or _is_binary(entry):
            continue
        found = _dependency(name, entry["version"], "" if source.startswith("npm:") else source)
        scope = name[1:].partition("/")[0] if name.startswith("@") else ""
        own = settings.get("npmScopes", {}).get(scope, {})
        registry = own.get("npmRegistryServer") or settings.get("npmRegistryServer")
        yield replace(found, indexes=(registry,)) if registry else found


def _split_name(text: str) -> tuple[str, str]:
    if not (found := _NAME_AT.match(text)):
        raise ValueError(f"{text[:100]!r} is not NAME@VERSION")
    return found[1], found[2]


def _yaml(path: Path) -> dict[str, Any]:
    import yaml

    try:
        # The base loader keeps every scalar as text, so that version 2.10 does not become 2.1.
        documents = yaml.load_all(read_text(path), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return [{}, *documents][-1] or {}
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from error
