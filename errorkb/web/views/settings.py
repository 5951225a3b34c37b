"""A project's settings, and one setting's page."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from errorkb.catalog.launch.settings import setting_page, settings_of
from errorkb.catalog.models import Project, Release
from errorkb.preflight.settings import SettingKind
from errorkb.text import storable
from errorkb.web.listing import page_of
from errorkb.web.views.projects import project_or_404

_PER_PAGE = 100


@require_safe
def settings_page(request: HttpRequest, repo: str) -> HttpResponse:
    project = project_or_404(repo)
    if "name" not in request.GET:
        return _list(request, project)
    page = setting_page(project, storable(request.GET["name"]), request.GET.get("release"))
    if not page:
        raise Http404
    context = {"project": project, "page": page, "setting": page.shown.declared}
    return render(request, "web/preflight/setting.html", context)


def _list(request: HttpRequest, project: Project) -> HttpResponse:
    scanned = Release.objects.scanned().filter(project=project).select_related("startup")
    releases = list(scanned.defer("options", "startup__program"))
    if not releases:
        raise Http404
    release = next((e for e in releases if str(e) == request.GET.get("release")), releases[0])
    query = storable(request.GET.get("q", ""))
    rows = settings_of(release, query)
    counts = {kind.value: rows.filter(kind=kind).count() for kind in SettingKind}
    kind = request.GET.get("kind", "")
    kind = kind if kind in counts else next((each for each in counts if counts[each]), "flag")
    page = page_of(counts[kind], request.GET, _PER_PAGE)
    shown = rows.filter(kind=kind)[max(0, page.start_index() - 1) : page.end_index()]
    context = {"project": project, "releases": releases, "release": release, "q": query}
    context |= {"counts": counts, "kind": kind, "page": page, "settings": shown}
    return render(request, "web/preflight/settings.html", context)
