"""Records and projects in the JSON that the API, the dataset and the MCP server share."""

from dataclasses import replace
from typing import Any

from django.db.models import Prefetch

from errorkb.catalog.advice import derived
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.models import Project, Release
from errorkb.catalog.records import RecordView
from errorkb.catalog.serializers import schema2
from errorkb.identity import timestamp
from errorkb.patterns import to_regex
from errorkb.vocabulary import Origin


def record_json(view: RecordView, base_url: str | None = None) -> dict[str, Any]:
    """Schema 2, with exactly its keys."""
    if view.imported and view.origin != Origin.TEAM:
        return view.imported
    facts = view.imported or _facts(view, base_url)
    record = facts | schema2.advice_keys(_completed(view))
    return {key: record[key] for key in schema2.KEYS}


def _facts(view: RecordView, base_url: str | None) -> dict[str, Any]:
    record, site = view.record, view.site
    return {
        "id": view.id,
        "repo": view.repo,
        "slug": record.slug,
        "errorCode": site.error_code or None,
        "errorMessage": record.message,
        "messagePattern": record.regex or to_regex(record.template),
        "errorType": site.error_type,
        "errorClass": site.error_class or None,
        "httpStatus": site.http_status,
        "severity": site.severity,
        "filePath": record.file_path,
        "lineNumber": site.line or None,
        "sourceCode": site.excerpt or None,
        "sourceCodeStart": site.excerpt_start if site.excerpt else None,
        "sourceCodeEnd": view.excerpt_end if site.excerpt else None,
        "githubUrl": view.source_url or view.url(base_url),
        "analyzedSha": view.release.analyzed_sha or (site.digest or view.id * 3)[:40],
        "analyzedAt": timestamp(view.release.analyzed_at),
        "schemaVersion": schema2.VERSION,
    }


def _completed(view: RecordView) -> AdviceText:
    """Schema 2 allows no empty explanation, so derived text fills what a writer left out."""
    text = view.advice()
    if not (text.meaning and text.triggers and text.situations):
        facts = derived.explain(view.record, view.site, view.check)
        text = replace(
            text,
            meaning=text.meaning or facts.meaning,
            triggers=text.triggers or facts.triggers,
            situations=text.situations or facts.situations,
        )
    if view.check and not text.validation_code:
        text = replace(text, validation_code=view.check.python)
    return text


def repos_json() -> list[dict[str, Any]]:
    releases = Release.objects.published().defer("options").order_by("rank")
    projects = Project.objects.visible().prefetch_related(Prefetch("releases", releases))
    return [_repo_json(project) for project in projects if project.releases.all()]


def _repo_json(project: Project) -> dict[str, Any]:
    release = project.releases.all()[0]
    return {
        "repo": project.repo,
        "description": project.description or None,
        "language": project.language or None,
        "stars": project.stars,
        "sourceFiles": release.source_files,
        "defaultBranch": project.default_branch or "HEAD",
        "analyzedSha": release.analyzed_sha or None,
        "analyzedAt": timestamp(release.analyzed_at),
        "errorCount": project.record_count,
    }
