"""The rows of the dataset's index.json, without the cost of explaining every record."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from errorkb.catalog.db import bulk
from errorkb.catalog.models import Advice, ErrorRecord
from errorkb.patterns import Template, to_regex
from errorkb.vocabulary import Origin

# The index's keys, and schema 2's for the same values.
KEYS = {
    "id": "id",
    "repo": "repo",
    "slug": "slug",
    "code": "errorCode",
    "msg": "errorMessage",
    "pattern": "messagePattern",
    "type": "errorType",
    "cls": "errorClass",
    "tags": "tags",
    "sev": "severity",
}
_COLUMNS = (
    *("uid", "project_id", "project__repo", "slug", "error_code", "message", "regex", "parts"),
    *("site__error_type", "error_class", "severity", "template_key"),
    "imported_site__imported_json",
)


def index_rows(repos: Collection[str] | None = None) -> Iterator[dict[str, Any]]:
    """Without bare asserts: a client of the dataset has no frames to find them by."""
    advice = Advice.objects.visible().values_list(
        "origin", "project_id", "template_key", "content__tags"
    )
    trusted_last = sorted(advice, key=lambda row: -Origin(row[0]).rank)
    tagged = {(project, key): (origin, tags) for origin, project, key, tags in trusted_last}
    records = ErrorRecord.objects.browsable().order_by("project_id", "slug").values(*_COLUMNS)
    if repos is not None:
        records = records.filter(project__repo__in=repos)
    for record in bulk.streamed(records):
        origin, tags = tagged.get((record["project_id"], record["template_key"]), (None, None))
        if imported := record["imported_site__imported_json"]:
            whole = json.loads(imported)
            row = {short: whole[key] for short, key in KEYS.items()}
            yield row | {"tags": tags or []} if origin == Origin.TEAM else row
        else:
            yield _row(record, tags or [])


def _row(record: Any, tags: list[str]) -> dict[str, Any]:
    return {
        "id": record["uid"],
        "repo": record["project__repo"],
        "slug": record["slug"],
        "code": record["error_code"] or None,
        "msg": record["message"],
        "pattern": record["regex"] or to_regex(Template.from_json(record["parts"])),
        "type": record["site__error_type"],
        "cls": record["error_class"] or None,
        "tags": tags,
        "sev": record["severity"],
    }
