"""Fixes for a JVM's missing class or method: which artifact holds it, and in which releases."""

from collections.abc import Iterator
from functools import partial

from django.conf import settings

from errorkb.catalog import deployments
from errorkb.catalog.evidence.lookups import Lookups
from errorkb.catalog.models import Site
from errorkb.ecosystems import Pin, package_at
from errorkb.ecosystems.maven import java_package, known_artifact
from errorkb.errors import InputError
from errorkb.fixes import Fix
from errorkb.linkage.advice import fix_for
from errorkb.linkage.members import MissingMember, missing_member
from errorkb.matcher import Diagnosis

# Each costs several runs of Maven.
_MOST_MEMBERS = 2
_MOST_ARTIFACTS = 2
# com.google.common is one library's, but com.google is not.
_SHORTEST_PREFIX = 3


def linkage_fixes(found: Diagnosis, deployment: str | None, lookups: Lookups) -> dict[int, Fix]:
    """By the position of the finding."""
    members = [missing_member(each.error_class, each.text) for each in found.findings]
    distinct = list(dict.fromkeys(filter(None, members)))[:_MOST_MEMBERS]
    fixes = {member: _fix(member, found, deployment, lookups) for member in distinct}
    return {at: fix for at, member in enumerate(members) if member and (fix := fixes.get(member))}


def _fix(
    member: MissingMember, found: Diagnosis, deployment: str | None, lookups: Lookups
) -> Fix | None:
    from errorkb.linkage.search import MemberSearch

    def progress(step: str) -> None:
        lookups.budget.spend()
        lookups.options.progress(step)

    logged = {each.name: each.version for each in found.packages if each.version}
    versions = {**deployments.pins_of(deployment), **logged}
    names = list(dict.fromkeys(_artifacts(member, found)))[:_MOST_ARTIFACTS]
    for artifact in (Pin("maven", name, versions.get(name, "")) for name in names):
        search = MemberSearch(artifact, member, settings.ERRORKB_HOME / "downloads")
        try:
            if lookups.options.online:
                lookups.budget.wait_for(partial(search.look_online, progress))
        except InputError as error:
            lookups.notes.append(f"The releases of {artifact.name} were not all read: {error}.")
            return None
        if span := search.span():
            return fix_for(member, artifact, span)
    if lookups.options.online:
        reason = f"no release of {' or '.join(names)} that was read has it"
        unknown = "its artifact is unknown; `errorkb scan --project DIR` would tell"
        lookups.notes.append(f"`{member}` was not found: {reason if names else unknown}.")
    return None


def _artifacts(member: MissingMember, found: Diagnosis) -> Iterator[str]:
    """Those that may hold the class: first the ones with its very package, then the ones above."""
    frames = [frame for finding in found.findings for frame in finding.frames if frame.artifact]
    scanned = Site.objects.filter(release__ecosystem="maven", release__published=True)
    parts = member.package.split(".")
    for depth in range(len(parts), min(len(parts), _SHORTEST_PREFIX) - 1, -1):
        package = ".".join(parts[:depth])
        inside = (frame for frame in frames if java_package(frame.function) == package)
        jars = (package_at(frame.path, frame.function, frame.artifact) for frame in inside)
        holders = scanned.filter(path__startswith=f"{package.replace('.', '/')}/")
        names = [pin.name for pin in jars if pin]
        names += (
            holders.order_by("release__package")
            .values_list("release__package", flat=True)
            .distinct()
        )
        if names:
            yield from names
            break
    if known := known_artifact(member.package):
        yield known
