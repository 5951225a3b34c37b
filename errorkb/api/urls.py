from django.urls import URLPattern, re_path
from django.views.decorators.http import conditional_page
from rest_framework.views import APIView

from errorkb.api import errors, openapi
from errorkb.api.views import checks, dataset, health, match, metrics, preflight, records, team

app_name = "api"

_RECORD = r"api/errors/(?P<uid>[^/]+)"


def _route(pattern: str, view: type[APIView], name: str) -> URLPattern:
    """With or without a trailing slash, and with an ETag on what is read."""
    return re_path(rf"^{pattern}/?$", conditional_page(view.as_view()), name=name)


urlpatterns = [
    _route("api/match", match.MatchView, "match"),
    _route("api/preflight", preflight.PreflightView, "preflight"),
    _route("api/search", records.Search, "search"),
    _route("api/repos", records.RepoList, "repos"),
    _route("api/errors", records.ErrorList, "errors"),
    _route(_RECORD, records.ErrorDetail, "error"),
    _route(f"{_RECORD}/check", checks.CheckView, "check"),
    _route(f"{_RECORD}/advice", team.AdviceView, "advice"),
    _route(f"{_RECORD}/mute", team.MuteView, "mute"),
    _route("api/deployed", team.DeployedView, "deployed"),
    _route("api/scans", team.ScanList, "scans"),
    _route(r"api/scans/(?P<number>[0-9]+)", team.ScanDetail, "scan"),
    _route("api/schema", openapi.SchemaView, "schema"),
    _route("healthz", health.Health, "healthz"),
    re_path(r"^metrics/?$", metrics.metrics, name="metrics"),
    re_path(r"^data/(?P<name>(?:manifest|index|repos)\.json)/?$", dataset.data_file),
    re_path(r"^data/(?P<name>repos/(?P<repo>[\w.-]+/[\w.-]+)\.json)/?$", dataset.data_file),
    re_path(r"^api/?$", openapi.index),
    re_path(r"^(?:api|data)/", errors.no_such_route),
    re_path(r"^-/api/?$", openapi.docs, name="docs"),
]
