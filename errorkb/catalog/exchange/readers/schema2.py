"""One untrusted schema 2 record, checked and made ready to store."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from errorkb.catalog.advice.text import STRATEGIES, AdviceText
from errorkb.catalog.exchange.readers import shared_fields
from errorkb.catalog.exchange.readers.fields import Fields
from errorkb.catalog.ingest.drafts import RecordDraft, SiteDraft
from errorkb.catalog.serializers import schema2
from errorkb.patterns import Template, from_regex, parse_leniently
from errorkb.patterns.javascript import from_javascript
from errorkb.scanner.languages import language_of
from errorkb.vocabulary import ErrorType, Severity

_LONGEST_TEXT = 100_000
_REQUIRED_TEXT = ("documentation", "triggerScenarios", "commonSituations")
# Valid in JavaScript, but they need backtracking, which RE2 leaves out to stay linear.
_BEYOND_RE2 = re.compile(r"\(\?<?[=!]|\\[1-9ku]|\{\d{4,}|,\d{4,}\}")
# RE2's words for what JavaScript allows: `\e`, `\p{Emoji}`, `a{2000}`
_ONLY_RE2_REFUSES = re.compile(
    r"invalid escape|invalid character class range: \\[pP]|invalid repetition size"
    r"|pattern too large"
)


@dataclass(frozen=True, slots=True)
class ImportedRecord:
    repo: str
    sha: str
    analyzed_at: datetime
    draft: SiteDraft
    advice: AdviceText
    # What the importer should be told about it.
    note: str = ""


def read_record(given: Fields) -> ImportedRecord:
    given.only(schema2.KEYS)
    if given.number("schemaVersion") != schema2.VERSION:
        given.fail("schemaVersion", f"only schema {schema2.VERSION} can be imported")
    shared_fields.read_address(given, "githubUrl")
    _check_advice(given)
    whole = _with_every_key(given.data)
    record, note = _record(given)
    return ImportedRecord(
        repo=shared_fields.read_repo(given, "repo"),
        sha=given.text("analyzedSha", limit=64),
        analyzed_at=given.moment("analyzedAt"),
        draft=SiteDraft(record, _site(given) | {"imported_json": json.dumps(whole)}),
        advice=schema2.advice_of(whole),
        note=note,
    )


def _with_every_key(data: dict[str, Any]) -> dict[str, Any]:
    """A key that may be null or an empty list may also be left out."""
    return {
        key: data.get(key) or [] if key in schema2.LIST_KEYS else data.get(key)
        for key in schema2.KEYS
    }


def _check_advice(given: Fields) -> None:
    for key in schema2.TEXT_KEYS:
        limit = 255 if key == "backgroundTag" else _LONGEST_TEXT
        given.text(key, default=None if key in _REQUIRED_TEXT else "", limit=limit)
    for key in schema2.LIST_KEYS:
        given.texts(key)
    if given.data.get("handlingStrategy") != "null":
        given.choice("handlingStrategy", STRATEGIES, default="")


def _record(given: Fields) -> tuple[RecordDraft, str]:
    message = given.text("errorMessage", limit=shared_fields.LONGEST_MESSAGE)
    file_path = given.text("filePath", limit=1000)
    template, regex, note = _matching(given, message)
    record = RecordDraft(
        uid=shared_fields.read_id(given, "id"),
        message=message,
        template=template,
        file_path=file_path,
        language=language_of(file_path) or "",
        regex=regex,
        slug=shared_fields.read_slug(given, "slug"),
    )
    return record, note


def _matching(given: Fields, message: str) -> tuple[Template, str, str]:
    pattern = given.text("messagePattern", limit=2 * shared_fields.LONGEST_MESSAGE)
    if template := from_regex(pattern, message):
        return template, "", ""
    if shared_fields.re2_refusal(pattern):
        pattern = from_javascript(pattern)
    refusal = shared_fields.re2_refusal(pattern)
    if not refusal:
        return parse_leniently(message), pattern, ""
    if not (_BEYOND_RE2.search(pattern) or _ONLY_RE2_REFUSES.match(refusal)):
        given.fail("messagePattern", f"is not a regular expression: {refusal}")
    note = f"{given.place}: RE2 cannot run its messagePattern, so it is matched by its errorMessage"
    return parse_leniently(message), "", note


def _site(given: Fields) -> dict[str, Any]:
    line = given.number("lineNumber")
    given.number("sourceCodeEnd")
    return {
        "key": "imported",
        "path": given.text("filePath"),
        "line": line,
        "end_line": line,
        "severity": given.choice("severity", tuple(Severity)),
        "error_type": given.choice("errorType", tuple(ErrorType)),
        "error_class": schema2.text_of(given.text("errorClass", default="", limit=255)),
        "error_code": schema2.text_of(given.text("errorCode", default="", limit=255)),
        "http_status": given.number("httpStatus", largest=999) or None,
        "excerpt": schema2.text_of(given.text("sourceCode", default="", limit=_LONGEST_TEXT)),
        "excerpt_start": given.number("sourceCodeStart"),
    }
