"""Python packages, from PyPI or any index that speaks its protocol."""

import re
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from errorkb.ecosystems.base import VERSION, Dependency, Ecosystem, FetchRequest


class PyPI(Ecosystem):
    name = "pypi"
    title = "PyPI"
    pin_mark = "=="
    # uvicorn[standard] == 0.30.1
    requirement_pattern = re.compile(
        r"(?P<name>[A-Za-z0-9][A-Za-z0-9._-]{0,199})(?:\[[\w, .-]*\])?"
        rf"(?: *== *(?P<version>{VERSION}))?"
    )
    # /srv/venv/lib/python3.11/site-packages/flask/app.py
    # The name is the one that code imports, which may differ from the distribution's.
    frame_pattern = re.compile(
        r".*(?:site|dist)-packages/(?:[^/]+\.egg/)?(?P<name>(?:@[^/]+/)?\w[\w.-]*?)(?:/|\.py$)"
    )
    manifests = ("pyproject.toml", "setup.py", "setup.cfg", "Pipfile")

    def canonical(self, name: str) -> str:
        return re.sub(r"[-_.]+", "-", name).lower()

    def version_key(self, version: str) -> tuple[Any, ...]:
        from packaging.version import Version

        try:
            return (Version(version),)
        except ValueError:
            return ()

    def install_command(self, requirements: Sequence[str]) -> str:
        return shlex.join(["pip", "install", *requirements])

    def dependencies(self, folder: Path, cache: Path) -> Iterable[Dependency]:
        from errorkb.ecosystems.lockfiles import python

        return python.dependencies(folder)

    def fetch(self, request: FetchRequest) -> Path:
        from errorkb.ecosystems.fetching.python_release import fetch_release

        return fetch_release(self.canonical(request.name), request)
