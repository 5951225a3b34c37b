"""A report as the JSON reply of /api/match. docs/api.md describes each key."""

from dataclasses import asdict
from typing import Any

from django.conf import settings

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.diagnosis import Answer, Report
from errorkb.catalog.mentions import Mention
from errorkb.catalog.records import RecordView
from errorkb.matcher import MatchType

Json = dict[str, Any]


def reply_json(report: Report, base_url: str | None = None) -> Json:
    return {
        "findings": [_finding(answer, base_url) for answer in report.answers],
        "lines": report.lines,
        "omitted": report.omitted,
        "notes": list(report.notes),
        "unscanned": [asdict(mention) for mention in report.unscanned],
        "datasetVersion": report.dataset_version,
    }


def _finding(answer: Answer, base_url: str | None) -> Json:
    finding, view, advice = answer.finding, answer.view, answer.advice
    return {
        "role": finding.role.value,
        "matchType": (finding.match_type if view else MatchType.UNKNOWN).value,
        "score": round(finding.score, 3),
        "text": finding.text,
        "errorClass": finding.error_class or None,
        "severity": finding.severity.value,
        "line": finding.line,
        "endLine": finding.end_line,
        "count": finding.count,
        "values": [{"name": value.name, "value": value.value} for value in finding.values],
        "record": _record(view, advice, base_url) if view and advice else None,
        "check": answer.verdict.as_json() if answer.verdict else None,
        "failure": finding.failure,
        "causeMissing": finding.cause_missing,
        "reasons": list(finding.reasons),
        "changes": [asdict(change) for change in finding.changes],
        "variants": [asdict(variant) for variant in finding.variants],
        "file": finding.file or None,
        "worker": finding.worker or None,
        "firstSeen": finding.first_seen or None,
        "lastSeen": finding.last_seen or None,
        "userFrame": asdict(finding.user_frame) if finding.user_frame else None,
        "otherSites": [_brief(other, base_url) for other in answer.others],
        "hints": [_brief(Mention.of(hint), base_url) for hint in answer.hints],
    }


def _brief(mention: Mention, base_url: str | None) -> Json:
    return {
        "id": mention.id,
        "repo": mention.repo,
        "errorMessage": mention.message,
        "filePath": mention.file_path,
        "lineNumber": mention.line or None,
        "release": mention.release or None,
        "site": mention.site_key,
        "url": (base_url or settings.ERRORKB_PUBLIC_URL) + mention.page,
    }


def _record(view: RecordView, advice: AdviceText, base_url: str | None) -> Json:
    site = view.site
    return _brief(Mention.of(view), base_url) | {
        "documentation": advice.meaning,
        "solutions": list(advice.solutions),
        "adviceOrigin": view.origin.value,
        "exampleFix": advice.example_fix or None,
        "lookNext": list(advice.look_next),
        "retry": advice.retry or None,
        "function": site.function or None,
        "sourceUrl": view.source_url,
        "sourceCode": site.excerpt or None,
        "sourceCodeStart": site.excerpt_start if site.excerpt else None,
    }
