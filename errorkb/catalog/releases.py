"""Pinning and removing releases."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from errorkb.catalog.db import space
from errorkb.catalog.ingest.publishing import refresh_project
from errorkb.catalog.ingest.staging import staging
from errorkb.catalog.models import CatalogState, Project, Release
from errorkb.errors import InputError


@dataclass(frozen=True, slots=True)
class Removal:
    project: Project
    releases: tuple[Release, ...]


def find_project(name: str) -> Project:
    """By OWNER/NAME, or by the name of one of its packages."""
    named = Q(repo__iexact=name) | Q(releases__package__iexact=name, releases__published=True)
    projects = list(Project.objects.filter(named).distinct())
    if not projects:
        raise InputError(f"no project or package is named {name!r}; see `errorkb projects`")
    if len(projects) > 1:
        raise InputError(f"{name!r} could be {' or '.join(project.repo for project in projects)}")
    return projects[0]


@transaction.atomic
def pin_release(release: Release, *, deployed: bool = True) -> None:
    """Make it the release that records and findings show when a log points to no other."""
    state = CatalogState.locked()
    Release.objects.filter(project=release.project, package=release.package).update(deployed=False)
    Release.objects.filter(pk=release.pk).update(deployed=deployed)
    release.deployed = deployed
    refresh_project(release.project)
    state.count_edit()


def remove(name: str, version: str | None = None) -> Removal:
    """Drop a project's scanned and imported releases, or one of them.

    Written advice stays, and so do the records that a team wrote or that come bundled.
    """
    project = find_project(name)
    with staging() as stage:
        removable = Release.objects.published().filter(
            project=project, kind__in=[Release.Kind.SCANNED, Release.Kind.IMPORTED]
        )
        if "/" not in name:
            removable = removable.filter(package__iexact=name)
        releases = tuple(removable if version is None else removable.filter(version=version))
        if not releases:
            held = ", ".join(map(str, removable))
            raise InputError(
                f"{project} has no release {version}; it has {held}"
                if held
                else f"{project} has no scanned or imported release to remove"
            )
        stage.retire(releases)
    space.shrink()
    return Removal(project, releases)
