"""/metrics, in Prometheus' format. Its labels come from the catalog, and never from a log."""

from collections.abc import Iterator

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from errorkb.access.clients import is_from_this_machine
from errorkb.access.failures import refusal
from errorkb.catalog.matching import hits
from errorkb.catalog.models import FindingCount

_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


class _Findings(Collector):
    def collect(self) -> Iterator[Metric]:
        labels = hits.Series._fields
        totals = CounterMetricFamily(
            "errorkb_findings", "Occurrences found in the logs that were sent.", labels=labels
        )
        firsts = GaugeMetricFamily(
            "errorkb_finding_first_seen_timestamp_seconds",
            "When the first of them was sent.",
            labels=labels,
        )
        rows = FindingCount.objects.order_by("pk").values_list("count", "first_seen", *labels)
        for count, first_seen, *series in rows:
            totals.add_metric(series, count)
            firsts.add_metric(series, int(first_seen.timestamp()))
        yield from (totals, firsts)


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    is_stranger = not (request.user.is_authenticated or is_from_this_machine(request))
    if settings.ERRORKB_ACCESS == "public" and is_stranger:
        return refusal(request, 401, "metrics are not public: send `Authorization: Bearer TOKEN`")
    hits.flush()
    return HttpResponse(generate_latest(_Findings()), content_type=_CONTENT_TYPE)
