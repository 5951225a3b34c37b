"""The steps of the one transaction that makes staged rows visible."""

from collections import defaultdict
from datetime import datetime
from functools import partial
from typing import Any

from django.db import connection
from django.db.models import Exists, OuterRef

from errorkb.catalog.ingest.aliases import keep_respelt_ids
from errorkb.catalog.models import Advice, ErrorRecord, Project, Release, Site
from errorkb.ecosystems import ECOSYSTEMS, Ecosystem

_ADDITIVE = (Release.Kind.IMPORTED, Release.Kind.TEAM)

# Only rows whose preferred site changes are written, so a small import into a large project
# holds the write lock briefly. The ORM cannot set several columns from one joined row.
_PREFER_SITES = """
WITH preferred AS MATERIALIZED (
    SELECT record.id AS record_id,
        (SELECT site.id FROM catalog_site site
         JOIN catalog_release rel ON rel.id = site.release_id
         WHERE site.record_id = record.id AND rel.published
         ORDER BY rel.rank, site.line, site.id LIMIT 1) AS site_id,
        (SELECT MAX(site.id) FROM catalog_site site
         JOIN catalog_release rel ON rel.id = site.release_id
         WHERE site.record_id = record.id AND rel.published AND rel.kind = 'imported'
        ) AS imported_id
    FROM catalog_errorrecord record WHERE record.{column} = %s
)
UPDATE catalog_errorrecord
SET site_id = preferred.site_id,
    imported_site_id = preferred.imported_id,
    severity = COALESCE(shown.severity, ''),
    error_class = COALESCE(shown.error_class, ''),
    error_code = COALESCE(shown.error_code, ''),
    has_check = shown.stored_check IS NOT NULL
FROM preferred LEFT JOIN catalog_site shown ON shown.id = preferred.site_id
WHERE catalog_errorrecord.id = preferred.record_id
    AND (COALESCE(catalog_errorrecord.site_id, 0) <> COALESCE(preferred.site_id, 0)
        OR COALESCE(catalog_errorrecord.imported_site_id, 0) <> COALESCE(preferred.imported_id, 0))
"""


def publish_release(release: Release) -> None:
    same_kind = Release.objects.published().filter(project=release.project, kind=release.kind)
    earlier = same_kind.filter(package=release.package, version=release.version).first()
    if release.kind in _ADDITIVE and same_kind.exists():
        renewed = release.sites.values("record")
        Site.objects.filter(release__in=same_kind, record__in=renewed).delete()
    if earlier:
        _take_over(earlier, release)
    if release.deployed:
        same_kind.filter(package=release.package).update(deployed=False)
    release.published = True
    release.save()


def _take_over(earlier: Release, release: Release) -> None:
    if release.kind in _ADDITIVE:
        earlier.sites.update(release=release)
    elif earlier.digest == release.digest:
        keep_respelt_ids(earlier, release)
    release.deployed |= earlier.deployed
    Release.objects.filter(pk=earlier.pk).update(published=False)


def publish_advice() -> None:
    staged = Advice.objects.filter(staged=True)
    replacement = staged.filter(
        template_key=OuterRef("template_key"),
        project=OuterRef("project"),
        origin=OuterRef("origin"),
    )
    origins = list(staged.values_list("origin", flat=True).distinct())
    Advice.objects.visible().filter(Exists(replacement), origin__in=origins).only("id").delete()
    staged.update(staged=False)


def refresh_project(project: Project, *, only: ErrorRecord | None = None) -> None:
    """Order the project's releases, and point its records at their preferred sites."""
    _order_releases(project)
    column, key = ("id", only.pk) if only else ("project_id", project.pk)
    with connection.cursor() as cursor:
        cursor.execute(_PREFER_SITES.format(column=column), [key])
    project.record_count = ErrorRecord.objects.visible().filter(project=project).count()
    project.save(update_fields=["record_count"])


def _order_releases(project: Project) -> None:
    published = Release.objects.published().filter(project=project).defer("options")
    # A folder or tag of the project is numbered as its published releases are.
    registries = sorted({release.ecosystem for release in published} & ECOSYSTEMS.keys())
    numbering = ECOSYSTEMS[registries[-1] if registries else "pypi"]
    releases = sorted(published, key=partial(_newness, numbering), reverse=True)
    releases.sort(key=lambda release: Release.Kind.values.index(release.kind))
    newer: defaultdict[str, int] = defaultdict(int)
    for position, release in enumerate(releases):
        scanned = release.kind == Release.Kind.SCANNED
        release.age = newer[release.package] if scanned else position + 1
        newer[release.package] += 1
    releases.sort(key=lambda release: not release.deployed)
    for rank, release in enumerate(releases):
        release.rank = rank
    Release.objects.bulk_update(releases, ["rank", "age"])


def _newness(numbering: Ecosystem, release: Release) -> tuple[bool, tuple[Any, ...], datetime]:
    """A folder or branch with no version number is newer than any numbered release."""
    order = numbering.version_key(release.version) if release.kind != Release.Kind.IMPORTED else ()
    return not order, order, release.analyzed_at
