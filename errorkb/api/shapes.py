"""JSON Schemas of the replies. The catalog builds those as plain data, with no serializers."""

from collections.abc import Iterable
from typing import Any

from errorkb.catalog.advice.text import RETRIES, STRATEGIES
from errorkb.catalog.models import ScanJob
from errorkb.checks.results import Judgement
from errorkb.matcher import MatchType
from errorkb.matcher.results import Role
from errorkb.vocabulary import ErrorType, Origin, Severity

Shape = dict[str, Any]

TEXT: Shape = {"type": "string"}
WHOLE: Shape = {"type": "integer"}
NUMBER: Shape = {"type": "number"}
FLAG: Shape = {"type": "boolean"}
MAPPING: Shape = {"type": "object", "additionalProperties": {}}
ANYTHING: Shape = {}

COMPONENTS: dict[str, Shape] = {}


def fields(**properties: Shape) -> Shape:
    """An object that has all of these. A later release may add more."""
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
    "suggestions": many(
        named("Suggestion", fields(input=TEXT, value=ANYTHING, text=TEXT, needsRestart=FLAG))
    ),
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
    steps=many(fields(condition=TEXT, role=TEXT, holds=maybe(FLAG), values=TEXT, depth=WHOLE)),
    assumed=TEXTS,
)

_PLACE = {
    "id": TEXT,
    "repo": TEXT,
    "errorMessage": TEXT,
    "filePath": TEXT,
    "lineNumber": maybe(WHOLE),
    "release": maybe(TEXT),
    "site": TEXT,
    "url": TEXT,
}
_PLACES = many(named("Place", fields(**_PLACE)))
_FOUND_RECORD = fields(
    **_PLACE,
    documentation=TEXT,
    solutions=TEXTS,
    adviceOrigin=one_of(Origin),
    exampleFix=maybe(TEXT),
    lookNext=TEXTS,
    retry=maybe(one_of(RETRIES)),
    function=maybe(TEXT),
    sourceUrl=maybe(TEXT),
    sourceCode=maybe(TEXT),
    sourceCodeStart=maybe(WHOLE),
)
_VERDICT = fields(
    verdict=one_of(Judgement), inputs=MAPPING, **_REMEDIES, missing=TEXTS, text=TEXT, condition=TEXT
)
_FINDING = fields(
    role=one_of(Role),
    matchType=one_of(MatchType),
    score=NUMBER,
    text=TEXT,
    errorClass=maybe(TEXT),
    severity=one_of(Severity),
    line=WHOLE,
    endLine=WHOLE,
    count=WHOLE,
    values=many(fields(name=TEXT, value=TEXT)),
    record=maybe(named("FoundRecord", _FOUND_RECORD)),
    check=maybe(named("Verdict", _VERDICT)),
    failure=WHOLE,
    causeMissing=FLAG,
    reasons=TEXTS,
    changes=many(fields(expected=TEXT, found=TEXT)),
    file=maybe(TEXT),
    worker=maybe(TEXT),
    firstSeen=maybe(TEXT),
    lastSeen=maybe(TEXT),
    userFrame=maybe(fields(path=TEXT, line=WHOLE, function=TEXT)),
    variants=many(fields(text=TEXT, line=WHOLE, file=TEXT)),
    otherSites=_PLACES,
    hints=_PLACES,
)
MATCH_REPLY = versioned(
    findings=many(named("Finding", _FINDING)),
    lines=WHOLE,
    omitted=WHOLE,
    notes=TEXTS,
    unscanned=many(fields(ecosystem=TEXT, name=TEXT, version=TEXT)),
)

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
