"""The editors' own page, and what they do to whole packages."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from errorkb.catalog.matching import hits
from errorkb.catalog.models import Advice, AdviceRevision, ErrorRecord, Mute, Release, ScanJob
from errorkb.catalog.releases import pin_release
from errorkb.errors import InputError
from errorkb.team import changes
from errorkb.team.forms import sentence
from errorkb.team.views.common import for_editors
from errorkb.vocabulary import Origin

_PAGE = 25
_RECENT = 8
_LISTS = {
    "wanted": "Most in need of advice",
    "seen": "Most seen",
    "advised": "With your advice",
    "own": "Your records",
    "muted": "Muted",
}


@for_editors
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    hits.flush()
    shown = request.GET.get("list", "")
    shown = shown if shown in _LISTS else "wanted"
    context = {
        "lists": _LISTS,
        "shown": shown,
        "page": _records(shown).get_page(request.GET.get("page")),
        "revisions": _recent_revisions(),
        "scans": ScanJob.objects.filter(status=ScanJob.Status.DONE).order_by("-pk")[:_RECENT],
    }
    return render(request, "team/home.html", context)


@for_editors
@require_POST
def scan(request: HttpRequest) -> HttpResponse:
    ecosystem, name, version = (
        request.POST.get(field, "").strip() for field in ("ecosystem", "name", "version")
    )
    pin = ("@" if ecosystem == "npm" else "==") + version if version else ""
    try:
        changes.queue_package(f"{ecosystem}:{name}{pin}")
    except InputError as error:
        messages.error(request, sentence(error))
    return redirect("team:home")


@for_editors
@require_POST
def pin(request: HttpRequest, pk: int) -> HttpResponse:
    release = get_object_or_404(Release.objects.scanned(), pk=pk)
    pin_release(release, deployed=request.POST.get("deployed") == "yes")
    state = "is pinned as deployed" if release.deployed else "is no longer pinned"
    messages.success(request, f"{release} {state}.")
    return redirect(release.project)


def _records(shown: str) -> "Paginator[ErrorRecord]":
    records = ErrorRecord.objects.visible().select_related("project").defer("words")
    advice = Advice.objects.for_outer_record()
    muted = Mute.objects.filter(project=OuterRef("project"), template_key=OuterRef("template_key"))
    lists = {
        "wanted": records.filter(~Exists(advice), ~Exists(muted), hits__gt=0),
        "seen": records.filter(hits__gt=0),
        "advised": records.filter(Exists(advice.filter(origin=Origin.TEAM))),
        "own": records.filter(site__release__kind=Release.Kind.TEAM),
        "muted": records.filter(Exists(muted)),
    }
    return Paginator(lists[shown].order_by("-hits", "-pk"), _PAGE)


def _recent_revisions() -> list[AdviceRevision]:
    """Each with the id of a record that shows it."""
    shown_by = ErrorRecord.objects.visible().filter(
        project=OuterRef("advice__project"), template_key=OuterRef("advice__template_key")
    )
    revisions = AdviceRevision.objects.annotate(uid=Subquery(shown_by.values("uid")[:1]))
    latest = revisions.filter(uid__isnull=False).select_related("advice").order_by("-saved_at")
    return list(latest[:_RECENT])
