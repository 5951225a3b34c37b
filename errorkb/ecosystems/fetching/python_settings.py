"""Which package indexes the user has told pip and uv to use."""

import configparser
import os
import re
import sys
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import platformdirs
from packaging.utils import canonicalize_name
from pypi_simple import PYPI_SIMPLE_ENDPOINT

from errorkb.ecosystems.errors import SourceError, without_credentials

PUBLIC_INDEX = PYPI_SIMPLE_ENDPOINT.rstrip("/")
_TRUE = ("1", "true", "yes", "on", "y", "t")


@dataclass(frozen=True, slots=True)
class IndexSettings:
    # In the order in which they are asked. Addresses may hold credentials.
    indexes: tuple[str, ...]
    # Packages that uv ties to one index.
    tied: Mapping[str, str]
    # Whether a later index may supply a version that the first one with the name lacks.
    # pip allows that, and uv does not.
    merges: bool
    # Every address that is configured, for the credentials in it.
    addresses: tuple[str, ...]
    # pip's other options, such as `cert` and `retries`.
    options: Mapping[str, str]


@dataclass(slots=True)
class _UvIndexes:
    defaults: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    named: dict[str, str] = field(default_factory=dict)

    def add(self, url: str, name: str, *, default: bool = False, explicit: bool = False) -> None:
        url = with_named_login(url, "UV_INDEX", name)
        if name in self.named:
            return
        if name:
            self.named[name] = url
        if not explicit:
            (self.defaults if default else self.extras).append(url)


def index_settings(folder: Path) -> IndexSettings:
    """The settings that apply in a folder. A broken file is an error, not ignored."""
    pip, tables = _pip_options(folder), list(_uv_tables(folder))
    uv = _uv_indexes(tables)
    defaults = [*uv.defaults[:1], *pip.get("index-url", "").split()] or [PUBLIC_INDEX]
    urls = [*uv.extras, *pip.get("extra-index-url", "").split(), *defaults]
    if pip.get("no-index", "").lower() in _TRUE or any(t.get("no-index") for t in tables):
        urls = []
    strategies = [os.environ.get("UV_INDEX_STRATEGY"), *(t.get("index-strategy") for t in tables)]
    return IndexSettings(
        indexes=private_first(urls),
        tied=dict(_tied_packages(folder, uv.named)),
        merges=not uv.extras or str(next(filter(None, strategies), "")).startswith("unsafe"),
        addresses=(*urls, *uv.named.values()),
        options=pip,
    )


def private_first(urls: Iterable[str]) -> tuple[str, ...]:
    """The public index goes last, so that it never hears a name that another index has."""
    distinct = dict.fromkeys(url.rstrip("/") for url in urls)
    return tuple(sorted(distinct, key=lambda url: without_credentials(url) == PUBLIC_INDEX))


def _pip_options(folder: Path) -> dict[str, str]:
    """What `pip install` would use: [global], then [install], then PIP_* variables."""
    sections: dict[str, dict[str, str]] = {"global": {}, "install": {}}
    for path in filter(Path.is_file, _pip_files(folder)):
        parser = configparser.RawConfigParser()
        try:
            parser.read_string(path.read_text(encoding="utf-8-sig", errors="replace"))
        except (OSError, configparser.Error) as error:
            reason = without_credentials(str(error)).partition("\n")[0]
            raise SourceError(f"cannot read pip's settings in {path}: {reason}") from error
        for name in filter(parser.has_section, sections):
            sections[name] |= _options(parser.items(name))
    variables = [(key[4:], value) for key, value in os.environ.items() if key.startswith("PIP_")]
    return sections["global"] | sections["install"] | _options(variables)


def _options(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    named = ((key.lower().replace("_", "-").lstrip("-"), value.strip()) for key, value in pairs)
    return {key: value for key, value in named if value}


def _pip_files(folder: Path) -> list[Path]:
    """Later files override earlier ones."""
    chosen = os.environ.get("PIP_CONFIG_FILE", "")
    if chosen == os.devnull:
        return []
    shared = platformdirs.site_config_dir("pip", False, multipath=True).split(os.pathsep)
    user = ["~/pip" if os.name == "nt" else "~/.pip", "~/.config/pip"]
    user.append(platformdirs.user_config_dir("pip", False, roaming=True))
    environments = [sys.prefix, *map(os.environ.get, ("CONDA_PREFIX", "VIRTUAL_ENV"))]
    is_replaced = Path(chosen).is_file()
    folders = [*shared, "/etc", *([] if is_replaced else user), *environments, folder / ".venv"]
    name = "pip.ini" if os.name == "nt" else "pip.conf"
    return [*(Path(each, name).expanduser() for each in folders if each), Path(chosen)]


def _uv_indexes(tables: list[dict[str, Any]]) -> _UvIndexes:
    found = _UvIndexes()
    for variable in ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL"):
        for entry in os.environ.get(variable, "").split():
            # internal=https://host/simple
            name, url = entry.split("=", 1) if re.match(r"[\w.-]+=", entry) else ("", entry)
            found.add(url, name, default=variable in ("UV_DEFAULT_INDEX", "UV_INDEX_URL"))
    for table in tables:
        for index in _listed(table.get("index"), dict):
            flags = {flag: bool(index.get(flag)) for flag in ("default", "explicit")}
            found.add(str(index.get("url", "")), str(index.get("name", "")), **flags)
        found.defaults += _listed(table.get("index-url"), str)
        found.extras += _listed(table.get("extra-index-url"), str)
    return found


def _uv_tables(folder: Path) -> Iterator[dict[str, Any]]:
    """uv's settings, the weightiest first: the project's, the user's, then the system's."""
    if chosen := os.environ.get("UV_CONFIG_FILE"):
        tables = [_toml(Path(chosen))]
    elif os.environ.get("UV_NO_CONFIG", "").lower() in _TRUE:
        tables = []
    else:
        home = os.environ.get("APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME") or "~/.config"
        shared = (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(os.pathsep)
        homes = [home, *shared, os.environ.get("PROGRAMDATA", "/etc")]
        # Every folder above counts, since a workspace's settings lie at its root.
        tables = [_toml(each / "uv.toml") or _tool_uv(each) for each in (folder, *folder.parents)]
        tables += [_toml(Path(each, "uv", "uv.toml").expanduser()) for each in homes]
    for table in tables:
        yield from (*_listed(table.get("pip"), dict), table)


def _tied_packages(folder: Path, named: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """From `gadget = { index = "internal" }` under [tool.uv.sources]; the nearest comes last."""
    for each in reversed((folder, *folder.parents)):
        for sources in _listed(_tool_uv(each).get("sources"), dict):
            for name, choices in sources.items():
                indexes = (named.get(str(choice.get("index"))) for choice in _listed(choices, dict))
                if url := next(filter(None, indexes), None):
                    yield canonicalize_name(name), url.rstrip("/")


def with_named_login(url: str, family: str, name: str) -> str:
    """The address with the login from variables such as UV_INDEX_NAME_USERNAME, if they are set."""
    prefix = f"{family}_{re.sub(r'[^A-Z0-9]', '_', name.upper())}_"
    login = [quote(os.environ.get(prefix + part, ""), safe="") for part in ("USERNAME", "PASSWORD")]
    if not (name and any(login)):
        return url
    return without_credentials(url).replace("://", f"://{':'.join(login)}@", 1)


def _tool_uv(folder: Path) -> dict[str, Any]:
    tool = _toml(folder / "pyproject.toml").get("tool")
    table = tool.get("uv") if isinstance(tool, dict) else None
    return table if isinstance(table, dict) else {}


def _toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return {}
    except (OSError, ValueError) as error:
        raise SourceError(f"cannot read the index settings in {path}: {error}") from error


def _listed(value: object, kind: type) -> list[Any]:
    """A setting that may be one value or a list of them."""
    return [item for item in (value if isinstance(value, list) else [value]) if type(item) is kind]
