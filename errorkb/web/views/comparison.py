"""What changed between two releases: their settings first, and then their messages."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from errorkb.catalog.comparison import ReleaseMessage, compare
from errorkb.catalog.launch.programs import launch_settings
from errorkb.catalog.models import Release, Startup
from errorkb.preflight.changes import ChangeKind, SettingChange, changes_between
from errorkb.web.caching import Memo
from errorkb.web.listing import page_of
from errorkb.web.views.projects import project_or_404

_MESSAGE_LISTS = ("added", "removed", "reworded")
_PER_PAGE = 50
_SETTINGS_PER_PAGE = 200


@require_safe
def comparison_page(request: HttpRequest, repo: str) -> HttpResponse:
    project = project_or_404(repo)
    scanned = Release.objects.scanned().filter(project=project).defer("options")
    releases = {str(release): release for release in scanned.order_by("age", "rank")}
    context: dict[str, object] = {"project": project, "releases": list(releases)}
    if pair := _chosen(releases, request):
        context |= _changes(*pair, request)
    return render(request, "web/comparison.html", context, status=200 if pair else 404)


def _chosen(
    releases: Mapping[str, Release], request: HttpRequest
) -> tuple[Release, Release] | None:
    """Unless others are asked for, the newest release and the one before it."""
    if len(releases) < 2:
        return None
    newest, *others = releases.values()
    before = next((each for each in others if each.package == newest.package), others[0])
    old = releases.get(request.GET.get("old", str(before)))
    new = releases.get(request.GET.get("new", str(newest)))
    return (old, new) if old and new else None


def _changes(old: Release, new: Release, request: HttpRequest) -> dict[str, object]:
    entries = dict(Startup.objects.filter(release__in=[old, new]).values_list("release", "entries"))
    stale = [each for each in (old, new) if each.pk not in entries]
    lists = _lists(old, new, request.GET.dict(), has_settings=not stale)
    counts = {kind: len(each) for kind, each in lists.items()}
    kind = request.GET.get("show", "")
    if kind not in lists:
        kind = next((each for each in lists if counts[each]), _MESSAGE_LISTS[0])
    page = page_of(
        counts[kind], request.GET, _SETTINGS_PER_PAGE if kind == "settings" else _PER_PAGE
    )
    return {
        "old": old,
        "new": new,
        "stale": stale,
        "takes_commands": bool(entries.get(old.pk) and entries.get(new.pk)),
        "counts": counts,
        "kind": kind,
        "page": page,
        "changes": [lists[kind][position] for position in page],
    }


def _lists(
    old: Release, new: Release, filters: Mapping[str, str], *, has_settings: bool
) -> dict[str, Sequence[Any]]:
    found = Memo().get(("comparison", old.pk, new.pk), lambda: compare(old, new))
    settings = (
        Memo().get(("settings", old.pk, new.pk), lambda: _settings(old, new))
        if has_settings
        else []
    )
    words = filters.get("q", "").lower().split()
    return {
        "settings": [e for e in settings if _has_all(f"{e.setting} {e.text} {e.kind}", words)],
        "added": [each for each in found.added if _passes(each, filters)],
        "removed": [each for each in found.removed if _passes(each, filters)],
        "reworded": [pair for pair in found.reworded if any(_passes(e, filters) for e in pair)],
    }


def _settings(old: Release, new: Release) -> list[SettingChange]:
    """What breaks a command comes first."""
    found = changes_between(launch_settings(old), launch_settings(new))
    return sorted(
        found, key=lambda e: (list(ChangeKind).index(e.kind), not e.setting.startswith("-"))
    )


def _passes(message: ReleaseMessage, filters: Mapping[str, str]) -> bool:
    return (
        _has_all(f"{message.message} {message.function}", filters.get("q", "").lower().split())
        and filters.get("path", "").strip() in message.path
        and filters.get("severity", "") in ("", message.severity)
    )


def _has_all(text: str, words: Sequence[str]) -> bool:
    return all(each in text.lower() for each in words)
