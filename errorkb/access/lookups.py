"""Who may make this server look through releases, and how often."""

import math

from django.conf import settings
from django.http import HttpRequest

from errorkb.access.clients import is_from_another_page, network_of
from errorkb.access.throttles import Throttle
from errorkb.history.options import LookupOptions
from errorkb.history.traces.listed_versions import versions_in_log


def may_look_up(request: HttpRequest) -> bool:
    return not _is_stranger(request) or settings.ERRORKB_ANONYMOUS_LOOKUPS > 0


def lookup_for(request: HttpRequest, *, online: bool, installed: str = "") -> LookupOptions:
    """A lookup that is refused leaves the offline answer, with a note."""
    refusal = _refusal(request) if online else ""
    return LookupOptions(
        online=online and not refusal,
        # Otherwise strangers would choose what the catalog holds.
        may_scan=not _is_stranger(request),
        versions=versions_in_log(installed.replace(",", "\n")) if installed else {},
        refusal=refusal,
    )


def _refusal(request: HttpRequest) -> str:
    """Counts a stranger's use."""
    if is_from_another_page(request):
        return "Releases are not looked through for another site's page."
    if not _is_stranger(request):
        return ""
    if not may_look_up(request):
        return "This site looks through releases only for those who sign in."
    throttle = Throttle("lookups", settings.ERRORKB_ANONYMOUS_LOOKUPS, seconds=3600)
    minutes = math.ceil(throttle.use(network_of(request)) / 60)
    return f"This hour's lookups are used up. Sign in, or wait {minutes} min." if minutes else ""


def _is_stranger(request: HttpRequest) -> bool:
    return settings.ERRORKB_ACCESS != "local" and not request.user.is_authenticated
