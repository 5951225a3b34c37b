"""Folders, archives, registries and environments, read as data."""

from importlib import import_module
from typing import TYPE_CHECKING

from errorkb.ecosystems.errors import FetchError, SourceError

if TYPE_CHECKING:
    from errorkb.scanner.sources.environment import read_environment
    from errorkb.scanner.sources.opening import open_source
    from errorkb.scanner.sources.package import Package
    from errorkb.scanner.sources.projects import KnownPackage, ProjectTable
    from errorkb.scanner.sources.spec import parse_source
else:

    def __getattr__(name):
        """Each is loaded on first use, so that a command which scans nothing starts quickly."""
        if name not in _MODULES:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


_MODULES = {
    "KnownPackage": "projects",
    "Package": "package",
    "ProjectTable": "projects",
    "open_source": "opening",
    "parse_source": "spec",
    "read_environment": "environment",
}

__all__ = [
    "FetchError",
    "KnownPackage",
    "Package",
    "ProjectTable",
    "SourceError",
    "open_source",
    "parse_source",
    "read_environment",
]
