"""What is installed or declared on this machine. It is read from files, and nothing is run."""

import re
import shutil
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from errorkb.ecosystems import canonical
from errorkb.errors import InputError

_SITE_FOLDERS = ("lib*/python*/*-packages", "Lib/site-packages")
# File "/srv/venv/lib/python3.11/site-packages/flask/app.py"
_SITE_IN_FRAME = re.compile(rb'File "([^"\n]{1,500}(?:site|dist)-packages)[/\\]')
# The name at the start of `flask[async]>=2.0`
_REQUIRED = re.compile(r"^[A-Za-z0-9][\w.-]*(?=[ \[<>=!~;@#\r]|$)", re.MULTILINE)


def versions_in_environment(given: str) -> dict[str, str]:
    """Of a virtual environment, its Python, its site-packages, or a file from `pip freeze`."""
    from errorkb.history.traces.listed_versions import versions_in_log

    path = Path(given).expanduser().absolute()
    try:
        if path.is_dir() or (path.exists() and path.name.startswith(("python", "pypy"))):
            versions = _versions_in(_site_folders([path] if path.is_dir() else path.parents[:2]))
        else:
            versions = versions_in_log(_text_of(path))
    except OSError as error:
        raise InputError(f"cannot read {given}: {error.strerror}") from error
    if not versions:
        raise InputError(f"{given} is no Python environment, and no output of `pip freeze`")
    return versions


def versions_of_run(program: str, output: bytes) -> dict[str, str]:
    """Of the environment that a command's tracebacks name, or else of the program's own."""
    named = dict.fromkeys(_SITE_IN_FRAME.findall(output[-1 << 20 :]))
    sites = [Path(site.decode(errors="replace")) for site in named][:5]
    if not sites and (found := shutil.which(program)):
        sites = _site_folders(Path(found).absolute().parents[:2])
    with suppress(OSError, ValueError):
        return _versions_in(sites)
    return {}


@dataclass(frozen=True, slots=True)
class ProjectDependencies:
    """The names in a folder's requirements files and pyproject.toml, read only if asked for."""

    folder: Path

    def __iter__(self) -> Iterator[str]:
        lines = []
        for path in [*self.folder.glob("requirements*.txt"), self.folder / "pyproject.toml"]:
            with suppress(OSError, ValueError, TypeError, AttributeError):
                text = _text_of(path)
                lines += _in_pyproject(tomllib.loads(text)) if path.suffix == ".toml" else [text]
        return (canonical("pypi", name) for line in lines for name in _REQUIRED.findall(str(line)))


def _in_pyproject(tables: dict[str, Any]) -> list[str]:
    project, poetry = tables.get("project", {}), tables.get("tool", {}).get("poetry", {})
    optional = [
        line for group in project.get("optional-dependencies", {}).values() for line in group
    ]
    return [*project.get("dependencies", ()), *optional, *poetry.get("dependencies", ())]


def _text_of(path: Path) -> str:
    from errorkb.scanner.decoding import decode_source

    return decode_source(path.read_bytes(), path.name)


def _site_folders(roots: Iterable[Path]) -> list[Path]:
    patterns = [(root, pattern) for root in roots for pattern in _SITE_FOLDERS]
    found = [site for root, pattern in patterns for site in root.glob(pattern)]
    return found or list(roots)


def _versions_in(sites: Iterable[Path]) -> dict[str, str]:
    """From the names of the metadata folders, such as flask-2.0.3.dist-info."""
    stems = [path.stem.split("-") for site in sites for path in site.glob("*-*.*-info")]
    return {canonical("pypi", parts[0]): parts[1] for parts in stems if len(parts) > 1}
