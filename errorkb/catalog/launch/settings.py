"""Finding settings, and what a setting's page shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.db.models.functions import Length

from errorkb.catalog.launch.storage import name_words
from errorkb.catalog.models import Project, Release, SettingRecord, Site
from errorkb.preflight.settings import SettingKind

_LONGEST_QUERY = 80
_MOST_WORDS = 6
_MOST_CANDIDATES = 300
_KIND_ORDER = [SettingKind.FLAG, SettingKind.VARIABLE, SettingKind.FIELD]


def _published() -> QuerySet[SettingRecord]:
    rows = SettingRecord.objects.filter(release__published=True)
    return rows.select_related("release__project").defer("release__options")


def find_settings(query: str, repo: str = "", limit: int = 5) -> list[SettingRecord]:
    """Those whose names have all of the query's words, each at its preferred release."""
    words = re.findall("[a-z0-9]+", query.lower())
    if not 0 < len(words) <= _MOST_WORDS or len(query) > _LONGEST_QUERY:
        return []
    rows = _published().filter(*(Q(words__contains=f" {each} ") for each in words))
    rows = rows.filter(release__project__repo=repo) if repo else rows
    found: dict[tuple[int, str], SettingRecord] = {}
    for row in rows.order_by(Length("name"), "release__rank")[:_MOST_CANDIDATES]:
        found.setdefault((row.release.project_id, row.name), row)
    whole = name_words([query])

    def rank(row: SettingRecord) -> tuple[bool, int, int]:
        return (
            whole not in row.words.split("|"),
            _KIND_ORDER.index(SettingKind(row.kind)),
            row.release.rank,
        )

    # One plain word is in many names, and is rarely a search for any of them.
    kept = [each for each in found.values() if len(words) > 1 or not rank(each)[0]]
    return sorted(kept, key=rank)[:limit]


def settings_of(release: Release, query: str = "") -> QuerySet[SettingRecord]:
    words = re.findall("[a-z0-9]+", query.lower())[:_MOST_WORDS]
    rows = _published().filter(*(Q(words__contains=each) for each in words), release=release)
    return rows.order_by("name", "pk")


@dataclass(frozen=True, slots=True)
class SettingPage:
    shown: SettingRecord
    # Each scanned release of the package, newest first, with the setting there if it has it.
    releases: Sequence[tuple[Release, SettingRecord | None]]
    errors: Sequence[Site]


def setting_page(project: Project, name: str, version: str | None) -> SettingPage | None:
    named = _published().filter(release__project=project, words__contains=name_words([name]))
    rows = [
        e for e in named.order_by("release__rank", "pk") if name in (e.name, *e.declared.aliases)
    ]
    if not rows:
        return None
    shown = next((each for each in rows if each.release.version == version), rows[0])
    by_release = {each.release_id: each for each in rows[::-1]}
    family = Release.objects.scanned().filter(project=project, package=shown.release.package)
    family = family.select_related("startup").defer("options", "startup__program").order_by("age")
    return SettingPage(shown, [(e, by_release.get(e.pk)) for e in family], _errors(shown))


def _errors(setting: SettingRecord) -> list[Site]:
    places = setting.declared.guards
    sites = setting.release.sites.filter(
        path__in={path for path, _ in places}, record__has_message=True
    )
    found = {
        site.record_id: site
        for site in sites.select_related("record__project")
        .defer("stored_check", "excerpt")
        .order_by("path", "line")
        if any(site.path == path and site.line <= line <= site.end_line for path, line in places)
    }
    return sorted(found.values(), key=lambda each: each.severity != "error")
