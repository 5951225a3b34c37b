from collections.abc import Callable
from typing import Any

from django.contrib.sitemaps import views as sitemap_views
from django.urls import URLPattern, path, re_path

from errorkb.web.sitemaps import SITEMAPS
from errorkb.web.views import (
    comparison,
    discovery,
    families,
    lookup,
    paste,
    preflight,
    projects,
    records,
    search,
    settings,
    shares,
)

app_name = "web"

_REPO = r"(?!(?:-|api|data)/)(?P<repo>[^/]+/[^/]+)"
_SHARE = r"-/share/(?P<token>[\w-]+)"


def _page(route: str, view: Callable[..., Any], name: str) -> list[URLPattern]:
    """Serves a page with and without a trailing slash. Links use the slash."""
    return [re_path(rf"^{route}/\Z", view, name=name), re_path(rf"^{route}\Z", view)]


_sections = {"sitemaps": SITEMAPS}

urlpatterns = [
    path("", paste.home, name="home"),
    path("favicon.ico", discovery.favicon),
    path("llms.txt", discovery.llms),
    path("opensearch.xml", discovery.opensearch, name="opensearch"),
    path("robots.txt", discovery.robots),
    path("sitemap.xml", sitemap_views.index, _sections | {"sitemap_url_name": "web:sitemap"}),
    path("sitemap-<section>.xml", sitemap_views.sitemap, _sections, name="sitemap"),
    *_page("search", search.search_page, "search"),
    *_page("-/example", paste.example, "example"),
    *_page("-/progress", projects.progress, "progress"),
    *_page("-/projects", projects.project_list, "projects"),
    *_page("-/families", families.family_list, "families"),
    *_page("-/families/(?P<key>.+)", families.family_page, "family"),
    *_page("-/preflight", preflight.preflight_page, "preflight"),
    *_page(f"-/settings/{_REPO}", settings.settings_page, "settings"),
    *_page(f"-/compare/{_REPO}", comparison.comparison_page, "compare"),
    *_page("-/lookup", lookup.look_up, "lookup"),
    *_page("-/markdown", shares.markdown_preview, "markdown"),
    *_page("-/share", shares.create, "share-create"),
    *_page("-/share/preview", shares.preview, "share-preview"),
    *_page(_SHARE, shares.show, "share"),
    *_page(rf"{_SHARE}/delete/(?P<key>[\w-]+)", shares.delete, "share-delete"),
    *_page(_REPO, projects.project_page, "project"),
    *_page(f"{_REPO}/(?P<slug>[^/]+)", records.record_page, "record"),
]
