from typing import Any

from django.db.models import Case, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from errorkb.catalog.models import Release, Site
from errorkb.catalog.records import NotFoundError, RecordView, at_site, get_record_by_slug
from errorkb.catalog.related import family, related_to, same_message
from errorkb.text import shorten
from errorkb.web.check_form import check_form, logged_values

_MOST_PLACES = 30


# A post only runs the check, and changes nothing.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def record_page(request: HttpRequest, repo: str, slug: str) -> HttpResponse:
    try:
        preferred = get_record_by_slug(repo, slug)
    except NotFoundError:
        raise Http404 from None
    if preferred.record.slug != slug and request.method != "POST":
        query = f"?{request.GET.urlencode()}" if request.GET else ""
        return redirect(preferred.record.get_absolute_url() + query, permanent=True)
    # If the link names a release that has been removed, show the record's preferred one.
    view = at_site(preferred, request.GET.get("site"))
    context = _context(request, view or preferred)
    return render(request, "web/record.html", context | {"site_is_gone": view is None})


def _context(request: HttpRequest, view: RecordView) -> dict[str, Any]:
    logged = logged_values(view, request.POST)
    advice = view.advice({each.name: each.value for each in logged})
    return {
        "view": view,
        "advice": advice,
        "logged": logged,
        "form": check_form(view, request.POST),
        "family": family(advice.family) if advice.family else None,
        "sites": _sites(view),
        "twins": same_message(view)[:_MOST_PLACES],
        "related": related_to(view),
        "linked_data": _linked_data(request, view),
    }


def _sites(view: RecordView) -> list[Site]:
    """Where each release gives the message: in this file, or else in the file that has it there."""
    record = view.record
    sites = Site.objects.filter(
        record__project=record.project_id,
        record__template_key=record.template_key,
        release__published=True,
    ).select_related("release", "record__project")
    light = sites.defer("excerpt", "stored_check", "imported_json", "release__options")
    own = list(light.filter(record=record).order_by("line")[:_MOST_PLACES])
    others = light.filter(release__kind=Release.Kind.SCANNED).exclude(
        release__in=[site.release_id for site in own]
    )
    # In each other release, the site in a function of the same name is likeliest to be this one.
    likeliest = others.order_by(Case(When(function=view.site.function, then=0), default=1), "pk")
    moved = {site.release_id: site for site in reversed(likeliest[: 10 * _MOST_PLACES])}
    # A bundled site is left out where its release has since been scanned.
    first: dict[tuple[str, int], Site] = {}
    for site in sorted([*own, *moved.values()], key=lambda site: site.release.rank):
        first.setdefault((str(site.release), site.line), site)
    return list(first.values())


def _linked_data(request: HttpRequest, view: RecordView) -> dict[str, Any]:
    advice = view.advice()
    return {
        "@context": "https://schema.org",
        "@type": "TechArticle",
        "headline": shorten(view.record.message, 110),
        "description": advice.meaning,
        "url": request.build_absolute_uri(view.record.get_absolute_url()),
        "identifier": view.id,
        "keywords": advice.tags,
        "dateModified": view.release.analyzed_at.date().isoformat(),
        "about": {"@type": "SoftwareSourceCode", "name": view.repo},
    }
