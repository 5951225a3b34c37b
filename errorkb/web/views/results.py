"""The result page, which a paste, the example and a share all use."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from errorkb.catalog.models import ScanJob
from errorkb.ecosystems import ECOSYSTEMS, Pin, canonical, source_of
from errorkb.reply import UnscannedPackage
from errorkb.report.presenter import ReplyPresenter
from errorkb.web.result.log_pane import pane_of
from errorkb.web.result.page import Result


def result_page(request: HttpRequest, result: Result, **extra: Any) -> HttpResponse:
    reply = result.reply.replace(unscanned=_not_being_scanned(result.reply.unscanned))
    page = ReplyPresenter(reply)
    panes = [pane_of(excerpt, page.findings) for excerpt in result.excerpts]
    context = {"result": result, "reply": reply, "page": page, "panes": panes}
    return render(request, "web/result.html", context | extra)


def _not_being_scanned(packages: tuple[UnscannedPackage, ...]) -> tuple[UnscannedPackage, ...]:
    if not packages:
        return ()
    jobs = ScanJob.objects.filter(status__in=[ScanJob.Status.QUEUED, ScanJob.Status.RUNNING])
    pins = [pin for source in jobs.values_list("source", flat=True) if (pin := _pin_of(source))]
    return tuple(each for each in packages if not any(_covers(pin, each) for pin in pins))


def _pin_of(source: str) -> Pin | None:
    ecosystem, _, requirement = source.partition(":")
    return ECOSYSTEMS[ecosystem].parse(requirement) if ecosystem in ECOSYSTEMS else None


def _covers(pin: Pin, package: UnscannedPackage) -> bool:
    """A scan that names no version may turn out to be of the very release."""
    has_versions = pin.version and package.version

    def source(each: Pin | UnscannedPackage) -> str:
        name = canonical(each.ecosystem, each.name)
        return source_of(each.ecosystem, name, each.version if has_versions else "")

    return source(pin) == source(package)
