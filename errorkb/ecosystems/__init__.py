"""Package registries. Each is one module; docs/sources.md says how to add one.

The matcher imports this package, so a module loads its clients and parsers only when they are used.
"""

from errorkb.ecosystems.base import Ecosystem, Pin
from errorkb.ecosystems.npm import Npm
from errorkb.ecosystems.pypi import PyPI

# By the name that begins a source, as in `pypi:flask`.
ECOSYSTEMS: dict[str, Ecosystem] = {each.name: each for each in (PyPI(), Npm())}


def canonical(ecosystem: str, name: str) -> str:
    """The one spelling of a package's name. A name from a folder or git stays as it is."""
    return ECOSYSTEMS[ecosystem].canonical(name) if ecosystem in ECOSYSTEMS else name


def source_of(ecosystem: str, name: str, version: str = "") -> str:
    """What to give `errorkb scan`, such as `pypi:flask==2.2.0`."""
    known = ECOSYSTEMS.get(ecosystem)
    return f"{ecosystem}:{known.requirement(name, version) if known else name}"


def package_at(path: str) -> Pin | None:
    """The installed package that a frame's path lies in. The innermost one counts."""
    path = path.replace("\\", "/")
    found = [located for each in ECOSYSTEMS.values() if (located := each.locate(path))]
    return max(found, key=lambda located: located[0])[1] if found else None


__all__ = ["ECOSYSTEMS", "Ecosystem", "Pin", "canonical", "package_at", "source_of"]
