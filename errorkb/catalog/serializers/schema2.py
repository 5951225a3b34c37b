"""Schema 2, the public form of a record. docs/records.md describes each key."""

from collections.abc import Mapping
from typing import Any

from errorkb.catalog.advice.text import AdviceText
from errorkb.text import storable

VERSION = 2

KEYS = (
    *("id", "repo", "slug", "errorCode", "errorMessage", "messagePattern", "errorType"),
    *("errorClass", "httpStatus", "severity", "filePath", "lineNumber", "sourceCode"),
    *("sourceCodeStart", "sourceCodeEnd", "githubUrl", "documentation", "triggerScenarios"),
    *("commonSituations", "solutions", "exampleFix", "handlingStrategy", "validationCode"),
    *("typeGuard", "tryCatchPattern", "preventionTips", "tags", "backgroundTag", "analyzedSha"),
    *("analyzedAt", "schemaVersion"),
)

# Schema 2's keys for advice, and the fields of `AdviceText` that hold them.
TEXT_KEYS = {
    "documentation": "meaning",
    "triggerScenarios": "triggers",
    "commonSituations": "situations",
    "exampleFix": "example_fix",
    "handlingStrategy": "strategy",
    "validationCode": "validation_code",
    "typeGuard": "type_guard",
    "tryCatchPattern": "try_catch",
    "backgroundTag": "family",
}
LIST_KEYS = {"solutions": "solutions", "preventionTips": "prevention", "tags": "tags"}


def text_of(value: str | None) -> str:
    """Published datasets hold the string "null" where they mean null."""
    return "" if value in (None, "null") else storable(value or "")


def advice_of(record: Mapping[str, Any]) -> AdviceText:
    """From a record that is known to be valid."""
    fields: dict[str, Any] = {field: text_of(record[key]) for key, field in TEXT_KEYS.items()}
    fields |= {field: tuple(map(storable, record[key])) for key, field in LIST_KEYS.items()}
    return AdviceText(**fields)


def advice_keys(text: AdviceText) -> dict[str, Any]:
    texts = {key: getattr(text, field) or None for key, field in TEXT_KEYS.items()}
    return texts | {key: list(getattr(text, field)) for key, field in LIST_KEYS.items()}
