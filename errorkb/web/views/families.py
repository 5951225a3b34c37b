from django.db.models import Count, Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from errorkb.catalog.models import Advice, ErrorRecord
from errorkb.catalog.related import family, known_families
from errorkb.web.caching import Memo
from errorkb.web.listing import browsed

_MOST_FAMILIES = 200


@require_safe
def family_list(request: HttpRequest) -> HttpResponse:
    families = [family(key) for key in Memo().get("families", _inhabited_families)]
    return render(request, "web/families.html", {"families": families})


@require_safe
def family_page(request: HttpRequest, key: str) -> HttpResponse:
    is_named = key.isprintable() and Advice.objects.visible().filter(family=key).exists()
    if not (is_named or key in known_families()):
        raise Http404
    listing = browsed(request.GET, Memo(), family=key)
    return render(request, "web/family.html", {"family": family(key), "listing": listing})


def _inhabited_families() -> list[str]:
    """The families that have records: bundled ones first, then imported ones by size."""
    records = ErrorRecord.objects.browsable().filter(
        template_key=OuterRef("template_key"), project=OuterRef("project")
    )
    advice = Advice.objects.visible().exclude(family="").filter(Exists(records))
    sizes = advice.values_list("family").annotate(size=Count("pk")).order_by("-size", "family")
    keys, known = [key for key, _ in sizes], known_families()
    ours = [key for key in known if key in keys]
    return [*ours, *(key for key in keys if key not in known)][:_MOST_FAMILIES]
