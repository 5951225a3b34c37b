"""JSON Schemas of the replies. That of /api/match is derived from its type, `Reply`."""

import json
from collections.abc import Iterable
from typing import Any

import msgspec

from errorkb.catalog.advice.text import STRATEGIES
from errorkb.catalog.models import ScanJob
from errorkb.reply import CheckStep, Reply, ShownProof, SuggestedValue
from errorkb.vocabulary import ErrorType, MatchType, Origin, Severity

Shape = dict[str, Any]

TEXT: Shape = {"type": "string"}
WHOLE: Shape = {"type": "integer"}
NUMBER: Shape = {"type": "number"}
FLAG: Shape = {"type": "boolean"}
MAPPING: Shape = {"type": "object", "additionalProperties": {}}
ANYTHING: Shape = {}

COMPONENTS: dict[str, Shape] = {}
# Generated clients have classes of these names.
_RELEASED_NAMES = {
    "CheckResult": "Verdict",
    "RecordPlace": "Place",
    "ReplyFinding": "Finding",
    "SuggestedValue": "Suggestion",
}


def fields(**properties: Shape) -> Shape:
    """An object with all of these properties. A later release may add more."""
    return {"type": "object", "properties": properties, "required": list(properties)}


def many(item: Shape) -> Shape:
    return {"type": "array", "items": item}


def maybe(shape: Shape) -> Shape:
    return {"oneOf": [shape, {"type": "null"}]}


def one_of(words: Iterable[str]) -> Shape:
    return TEXT | {"enum": list(map(str, words))}


def named(name: str, shape: Shape) -> Shape:
    COMPONENTS[name] = shape
    return {"$ref": f"#/components/schemas/{name}"}


def shape_of(kind: type) -> Shape:
    """Derived from a type. Its parts become components."""
    derived = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
    text = msgspec.json.encode(derived).decode()
    for name, released in _RELEASED_NAMES.items():
        text = text.replace(f'{name}"', f'{released}"')
    (reference,), components = json.loads(text)
    for component in components.values():
        # Fields have defaults for reading older replies, but a server always sends them.
        properties = component.get("properties", {})
        properties.pop("inBaseline", None)
        for each in properties.values():
            each.pop("default", None)
        if properties:
            component["required"] = list(properties)
    COMPONENTS.update(components)
    return dict(reference)


def versioned(**properties: Shape) -> Shape:
    return fields(**properties, datasetVersion=TEXT)


TEXTS = many(TEXT)
ERROR = named("Error", fields(error=TEXT))

RECORD = named(
    "Record",
    fields(
        id=TEXT,
        repo=TEXT,
        slug=TEXT,
        errorCode=maybe(TEXT),
        errorMessage=TEXT,
        messagePattern=TEXT,
        errorType=one_of(ErrorType),
        errorClass=maybe(TEXT),
        httpStatus=maybe(WHOLE),
        severity=one_of(Severity),
        filePath=TEXT,
        lineNumber=maybe(WHOLE),
        sourceCode=maybe(TEXT),
        sourceCodeStart=maybe(WHOLE),
        sourceCodeEnd=maybe(WHOLE),
        githubUrl=TEXT,
        documentation=TEXT,
        triggerScenarios=TEXT,
        commonSituations=TEXT,
        solutions=TEXTS,
        exampleFix=maybe(TEXT),
        handlingStrategy=maybe(one_of(STRATEGIES)),
        validationCode=maybe(TEXT),
        typeGuard=maybe(TEXT),
        tryCatchPattern=maybe(TEXT),
        preventionTips=TEXTS,
        tags=TEXTS,
        backgroundTag=maybe(TEXT),
        analyzedSha=TEXT,
        analyzedAt=TEXT,
        schemaVersion={"const": 2},
    ),
)
RECORD_REPLY = named(
    "RecordReply",
    versioned(
        record=RECORD,
        url=TEXT,
        adviceOrigin=one_of(Origin),
        adviceVersion=WHOLE,
        proof={"anyOf": [shape_of(ShownProof), {"type": "null"}]},
        sites=many(fields(site=TEXT, release=maybe(TEXT), line=WHOLE)),
    ),
)
RECORD_PAGE = versioned(count=WHOLE, next=maybe(TEXT), previous=maybe(TEXT), results=many(RECORD))
SEARCH_REPLY = versioned(
    matches=many(
        fields(
            id=TEXT,
            repo=TEXT,
            code=maybe(TEXT),
            message=TEXT,
            score=NUMBER,
            matchType=one_of(MatchType),
            url=TEXT,
        )
    )
)
REPOS_REPLY = versioned(
    repos=many(
        fields(
            repo=TEXT,
            description=maybe(TEXT),
            language=maybe(TEXT),
            stars=WHOLE,
            sourceFiles=WHOLE,
            defaultBranch=TEXT,
            analyzedSha=maybe(TEXT),
            analyzedAt=TEXT,
            errorCount=WHOLE,
        )
    )
)

_REMEDIES = {
    "suggestions": many(shape_of(SuggestedValue)),
    "requirements": TEXTS,
    "bypasses": TEXTS,
}
CHECK = fields(
    kind=one_of(["reference", "derived"]),
    condition=TEXT,
    inputs=many(fields(name=TEXT, type=TEXT, required=FLAG, opaque=FLAG)),
    examples=fields(fires=maybe(MAPPING), passes=maybe(MAPPING)),
    python=TEXT,
    assumes=TEXTS,
    partial=FLAG,
)
OUTCOME = fields(
    fires=FLAG,
    message=maybe(TEXT),
    result=ANYTHING,
    **_REMEDIES,
    error=maybe(TEXT),
    siblingId=maybe(TEXT),
    steps=many(shape_of(CheckStep)),
    assumed=TEXTS,
)

MATCH_REPLY = shape_of(Reply)

SCAN = named(
    "Scan",
    fields(
        id=WHOLE,
        source=TEXT,
        status=one_of(ScanJob.Status.values),
        detail=TEXT,
        filesDone=WHOLE,
        filesTotal=WHOLE,
    ),
)
