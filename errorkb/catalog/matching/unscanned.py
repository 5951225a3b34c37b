"""Which of the packages that a log names the catalog lacks."""

from collections.abc import Sequence

from errorkb.catalog.models import Release
from errorkb.ecosystems import canonical
from errorkb.matcher.results import PackageMention


def unscanned_among(mentions: Sequence[PackageMention]) -> list[PackageMention]:
    if not mentions:
        return []
    held = set()
    for package, version in Release.objects.scanned().order_by().values_list("package", "version"):
        name = _loosely(package)
        held |= {(name, ""), (name, _public(version))}
    return [m for m in mentions if (_loosely(m.name), _public(m.version)) not in held]


def _loosely(name: str) -> str:
    """Without a Maven group, which a log can only suggest, and with any case and punctuation."""
    return canonical("pypi", name.rpartition(":")[2])


def _public(version: str) -> str:
    """2.13.0+cu128 is built from the source of 2.13.0."""
    return version.partition("+")[0]
