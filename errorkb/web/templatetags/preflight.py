from typing import Any

from django import template

from errorkb.catalog.launch.settings import find_settings
from errorkb.catalog.models import Site
from errorkb.preflight.reply import LaunchProblem
from errorkb.preflight.settings import bounds_in_words
from errorkb.report.preflight import title_of
from errorkb.web import highlighting

register = template.Library()

register.filter(bounds_in_words)
register.filter("problem_title", title_of)


@register.filter
def problem_lines(problem: LaunchProblem) -> list[highlighting.ColouredLine]:
    site = Site(
        path=problem.source_path or "",
        line=problem.source_line or 0,
        excerpt_start=problem.source_code_start or 0,
    )
    site.excerpt = problem.source_code or ""
    return highlighting.source_lines(site)


@register.inclusion_tag("web/preflight/found.html")
def matching_settings(query: str, repo: str = "") -> dict[str, Any]:
    return {"settings": find_settings(query, repo) if repo.isprintable() else []}
