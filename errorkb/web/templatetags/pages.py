import json
import re
import shlex
from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django import template
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst

from errorkb.catalog.models import ScanJob
from errorkb.catalog.records import RecordView
from errorkb.ecosystems import source_of
from errorkb.matcher.results import PackageMention
from errorkb.report.presenter import ORIGINS, RETRY
from errorkb.text import counted, shorten
from errorkb.vocabulary import Origin
from errorkb.web import markup
from errorkb.web.check_form import carried_fields, logged_fields
from errorkb.web.highlighting import source_lines
from errorkb.web.listing import fold_wordings

register = template.Library()

register.filter(carried_fields)
register.filter(counted)
register.filter(fold_wordings)
register.filter(logged_fields)
register.filter(markup.breakable)
register.filter(markup.marked_message)
register.filter(markup.marked_values)
register.filter(markup.prose)
register.filter(markup.rewording)
register.filter(shorten)
register.filter(source_lines)

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z`])")
_LONGEST_GIST = 220
_RECENT = timedelta(days=1)
_SCRIPT_ESCAPES = {ord("<"): "\\u003C", ord(">"): "\\u003E", ord("&"): "\\u0026"}


@register.filter
def number(count: int) -> str:
    return f"{count:,}"


@register.filter
def retry_advice(retry: str) -> str:
    return RETRY[retry]


@register.filter
def origin_of(view: RecordView) -> str:
    model = view.text.model if view.origin == Origin.GENERATED else ""
    return capfirst(ORIGINS[view.origin]) + (f" ({model})" if model else "")


@register.filter
def split(text: str, separator: str) -> list[str]:
    return text.split(separator)


@register.filter
def gist(text: str) -> str:
    """The first sentence."""
    return shorten(_SENTENCE_END.split(text, maxsplit=1)[0], _LONGEST_GIST)


@register.filter
def scan_command(mentions: Iterable[PackageMention]) -> str:
    return shlex.join(
        ["errorkb", "scan", *(source_of(m.ecosystem, m.name, m.version) for m in mentions)]
    )


@register.filter
def link_to(view: RecordView) -> str:
    """The record's page, at the site that the view is of."""
    query = "" if view.site.pk == view.record.site_id else "?" + urlencode({"site": view.site.key})
    return view.record.get_absolute_url() + query


@register.filter
def web_address(url: str | None) -> str:
    """Records are untrusted, and a `javascript:` address must not become a link."""
    return url if url and url.startswith(("https://", "http://")) else ""


@register.filter
def script_json(data: Any) -> SafeString:
    """Django's `json_script` cannot give the element another type."""
    return mark_safe(json.dumps(data).translate(_SCRIPT_ESCAPES))


@register.simple_tag(takes_context=True)
def absolute(context: template.RequestContext, path: str) -> str:
    return context.request.build_absolute_uri(path)


@register.inclusion_tag("web/parts/scans.html")
def scan_progress(failures: bool = True) -> dict[str, Any]:
    """Scans that wait or run, and recent failures that have not been tried again."""
    shown = Q(status__in=[ScanJob.Status.QUEUED, ScanJob.Status.RUNNING])
    if failures:
        later = ScanJob.objects.filter(source=OuterRef("source"), pk__gt=OuterRef("pk"))
        failed = Q(status=ScanJob.Status.FAILED, finished_at__gt=timezone.now() - _RECENT)
        shown |= failed & Q(~Exists(later))
    jobs = list(ScanJob.objects.filter(shown))
    return {
        "open": [job for job in jobs if job.is_open],
        "failed": [job for job in jobs if not job.is_open],
    }
