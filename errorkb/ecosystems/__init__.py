"""Package registries. Each is one module; docs/sources.md says how to add one.

The matcher imports this package, so a module loads its clients and parsers only when they are used.
"""

from errorkb.ecosystems.base import Ecosystem, Pin
from errorkb.ecosystems.crates import Crates
from errorkb.ecosystems.go import GoModules
from errorkb.ecosystems.maven import Maven
from errorkb.ecosystems.npm import Npm
from errorkb.ecosystems.pypi import PyPI

# By the name that begins a source, as in `pypi:flask`.
ECOSYSTEMS: dict[str, Ecosystem] = {
    each.name: each for each in (PyPI(), Npm(), Maven(), GoModules(), Crates())
}


def canonical(ecosystem: str, name: str) -> str:
    """The one spelling of a package's name. A name from a folder or git stays as it is."""
    return ECOSYSTEMS[ecosystem].canonical(name) if ecosystem in ECOSYSTEMS else name


def source_of(ecosystem: str, name: str, version: str = "") -> str:
    """What to give `errorkb scan`, such as `pypi:flask==2.2.0`."""
    known = ECOSYSTEMS.get(ecosystem)
    return f"{ecosystem}:{known.requirement(name, version) if known else name}"


def package_at(path: str, function: str = "", artifact: str = "") -> Pin | None:
    """The installed package that a frame lies in. Of two in one path, the inner one counts."""
    path = path.replace("\\", "/")
    found = [each.locate(path, function, artifact) for each in ECOSYSTEMS.values()]
    return max(filter(None, found)).pin if any(found) else None


def scanned_path(path: str, function: str = "") -> str:
    """A frame's path with forward slashes, ending as the path of the scanned file does."""
    path = path.replace("\\", "/")
    respelt = (each.scanned_path(path, function) for each in ECOSYSTEMS.values())
    return next(filter(None, respelt), path)


__all__ = ["ECOSYSTEMS", "Ecosystem", "Pin", "canonical", "package_at", "scanned_path", "source_of"]
