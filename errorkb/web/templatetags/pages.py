import json
import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit

from django import template
from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst

from errorkb.access import editors
from errorkb.catalog.jobs import starter_list
from errorkb.catalog.models import Project, ScanJob
from errorkb.catalog.records import RecordView
from errorkb.reply import FoundRecord, RecordPlace
from errorkb.report.presenter import ORIGINS, RETRY, LogPlace
from errorkb.text import counted, shorten
from errorkb.vocabulary import Origin
from errorkb.web import markup
from errorkb.web.caching import Memo
from errorkb.web.check_form import carried_fields, logged_fields
from errorkb.web.highlighting import raising_lines, source_lines
from errorkb.web.overview import message_counts
from errorkb.web.result.log_pane import Pane

register = template.Library()

register.filter(carried_fields)
register.filter(counted)
register.filter(logged_fields)
register.filter(markup.breakable)
register.filter(markup.marked_holes)
register.filter(markup.marked_message)
register.filter(markup.marked_values)
register.filter(markup.prose)
register.filter(markup.rewording)
register.filter(raising_lines)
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
def is_long(text: str, limit: int) -> bool:
    return len(text) > limit or text.count("\n") > 1


@register.filter
def anchor_in(place: LogPlace, panes: Sequence[Pane]) -> str:
    number = next((n for n, pane in enumerate(panes, 1) if pane.name == place.file), 1)
    return f"log{number}-{place.line}"


@register.filter
def page_of(place: RecordPlace) -> str:
    """The record's page on this site, whichever address the site had when the reply was made."""
    is_elsewhere = isinstance(place, FoundRecord) and not place.is_preferred_site
    return urlsplit(place.url).path + ("?" + urlencode({"site": place.site})) * is_elsewhere


@register.filter
def link_to(view: RecordView) -> str:
    """The record's page, opened at the view's release and line."""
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


@register.simple_tag(takes_context=True)
def error_count(context: template.RequestContext, project: Project | None = None) -> str:
    """The length of a project's list of errors, or of the list of all."""
    if "error_counts" not in context.render_context:
        context.render_context["error_counts"] = Memo().get("messages", message_counts)
    counts = context.render_context["error_counts"]
    return counted(counts.get(project.pk, 0) if project else sum(counts.values()), "error")


@register.inclusion_tag("web/parts/scans.html", takes_context=True)
def scan_progress(context: template.RequestContext, failures: bool = True) -> dict[str, Any]:
    """Scans that wait or run, and recent failures that have not been tried again."""
    is_editor, starters = context.request.user.has_perm(editors.PERMISSION), starter_list()
    shown = Q(status__in=[ScanJob.Status.QUEUED, ScanJob.Status.RUNNING])
    if failures:
        later = ScanJob.objects.filter(source=OuterRef("source"), pk__gt=OuterRef("pk"))
        failed = Q(status=ScanJob.Status.FAILED, finished_at__gt=timezone.now() - _RECENT)
        # A reader needs to know only why the libraries that every site has are missing.
        shown |= failed & Q(~Exists(later)) & (Q() if is_editor else Q(source__in=starters))
    jobs = list(ScanJob.objects.filter(shown))
    return {
        "open": [job for job in jobs if job.is_open],
        "failed": [job for job in jobs if not job.is_open],
        "starter_failed": any(job.source in starters and not job.is_open for job in jobs),
        "is_editor": is_editor,
        # A reason may name the team's package index.
        "shows_reasons": is_editor or settings.ERRORKB_ACCESS == "local",
    }
