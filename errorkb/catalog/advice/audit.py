"""Checking the bundled advice against the releases that have been scanned."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from errorkb.catalog.advice.flags import flags_in, is_declared
from errorkb.catalog.ingest.entries import BundledEntry
from errorkb.catalog.models import Release


@dataclass(slots=True)
class Audit:
    checked: int = 0
    # Entries of platforms, and of packages that have not been scanned.
    unchecked: int = 0
    problems: list[str] = field(default_factory=list)
    # Entries with no wording in the package's newest release. They still serve older ones.
    outdated: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Scanned:
    version: str
    templates: frozenset[str]
    options: frozenset[str]


def audit(entries: Iterable[BundledEntry]) -> Audit:
    by_entry: defaultdict[str, list[BundledEntry]] = defaultdict(list)
    for wording in entries:
        by_entry[wording.entry].append(wording)
    scanned = _scanned_packages()
    result = Audit()
    for place, wordings in by_entry.items():
        releases = scanned.get(wordings[0].package)
        if not releases:
            result.unchecked += 1
            continue
        result.checked += 1
        result.problems += dict.fromkeys(
            problem for wording in wordings for problem in _problems(wording, releases)
        )
        if not any(wording.template.key in releases[0].templates for wording in wordings):
            result.outdated.append(f"{place}: not in {wordings[0].package} {releases[0].version}")
    return result


def _problems(wording: BundledEntry, releases: Sequence[_Scanned]) -> Iterator[str]:
    named = next((release for release in releases if release.version == wording.release), None)
    if not named:
        return
    if wording.template.key not in named.templates:
        yield f"{wording.place}: {wording.package} {named.version} has no such message"
    text = wording.text
    prose = [text.meaning, text.triggers, text.situations, *text.solutions, *text.prevention]
    for flag in flags_in("\n".join([*prose, *text.look_next]), wording.package):
        if not any(is_declared(flag, release.options) for release in releases):
            yield f"{wording.entry}: no scanned release of {wording.package} declares {flag}"


def _scanned_packages() -> dict[str, list[_Scanned]]:
    """Each package's releases, the newest first."""
    packages: defaultdict[str, list[_Scanned]] = defaultdict(list)
    for release in Release.objects.scanned().order_by("age"):
        templates = frozenset(release.sites.values_list("record__template_key", flat=True))
        packages[release.package].append(
            _Scanned(release.version, templates, frozenset(release.options))
        )
    return packages
