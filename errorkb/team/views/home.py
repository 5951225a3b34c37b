"""The editors' own page."""

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from errorkb.catalog.matching import hits
from errorkb.catalog.models import Advice, AdviceRevision, ErrorRecord, Mute, Release, ScanJob
from errorkb.ecosystems import ECOSYSTEMS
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
        "ecosystems": ECOSYSTEMS,
        "shown": shown,
        "page": _records(shown).get_page(request.GET.get("page")),
        "revisions": _recent_revisions(),
        "scans": ScanJob.objects.filter(status=ScanJob.Status.DONE).order_by("-pk")[:_RECENT],
    }
    return render(request, "team/home.html", context)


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
    """Each with the id and message of a record that shows it."""
    shown_by = ErrorRecord.objects.visible().filter(
        project=OuterRef("project"), template_key=OuterRef("template_key")
    )
    revisions = AdviceRevision.objects.annotate(
        uid=Subquery(shown_by.values("uid")[:1]), message=Subquery(shown_by.values("message")[:1])
    )
    latest = revisions.filter(uid__isnull=False).order_by("-saved_at")
    return list(latest[:_RECENT])
