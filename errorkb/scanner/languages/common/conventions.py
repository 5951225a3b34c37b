"""Guesses from its name whether a function, class or variable has to do with errors.

Most error helpers are defined in another file, so their names are all there is to go by. A guess
made here becomes a site only if the call is also given a sentence.
"""

import re
from dataclasses import replace
from functools import lru_cache
from http import HTTPStatus

from errorkb.scanner.languages.common.expressions import Among, Call, ErrorReport
from errorkb.scanner.site import SiteKind
from errorkb.vocabulary import ErrorType, Severity

# A file without any of these holds no site, and is not parsed.
TRIGGER_WORDS = (
    "throw raise err exception warn deprecat fail fatal panic abort die assert invariant "
    "check enforce ensure verify require "
    "reject critical severe message msg invalid report malformed"
)

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ERROR_CLASS = re.compile(
    r"(?:Error|Exception|Warning|Failure|Fault|Throwable)(?![a-z])"
    r"(?!\w*(?:Handler|Listener|Plugin|Dependency|Module|Collector|Reporter|Helpers?|Args)$)"
    r"|_(?:error|exception)$|^(?:invalid_argument|out_of_range)$"
)
_LEVELS = {
    **dict.fromkeys(("warn", "warning"), Severity.WARNING),
    **dict.fromkeys(("error", "err", "severe", "exception"), Severity.ERROR),
    **dict.fromkeys(("fatal", "critical", "crit", "emergency"), Severity.CRITICAL),
}
_LOG_METHOD = re.compile(rf"(?:\w*log (?:\w+ )?)?({'|'.join(_LEVELS)})(?:f|ln|w| context| once)?")
_LEVEL_ARGUMENT = re.compile(rf"(?:\w+ ){{0,3}}({'|'.join(_LEVELS)}|info|debug|trace)(?: level)?")
_LOGGER = re.compile(r"log|console|^l\.|tracing|^error!", re.IGNORECASE)
_QUESTION = re.compile(
    r"(?:is|has|on|was|should|expect|catch|clear|ignore|match|suppress)\b|.* unless "
)
_ROLES = (
    (SiteKind.WARN, re.compile(r"\b(?:warn(?:ing)?|deprecat\w+)\b")),
    (SiteKind.ASSERT, re.compile(r"(?:assert|check)\b|\b(?:invariant|enforce|ensure|verify)\b")),
    (SiteKind.EXIT, re.compile(r"\b(?:fatal|panic|abort|die)f?\b")),
    (
        SiteKind.RAISE,
        re.compile(
            r"\b(?:throw|raise|fail|bail)f?\b|^require\b."
            r"|^report (?:bad|unexpected|unknown|wrong|.*mismatch)"
        ),
    ),
    (
        SiteKind.RETURN,
        re.compile(
            r"\b(?:err|error|exception|failure|reject|invalid|bad request|forbidden)f?\b"
            r"|\b(?:malformed|unexpected|unsupported|illegal|mismatch|weird|problem|missing)\b"
        ),
    ),
)
_ERROR = re.compile(r"\b(?:err|error|errmsg|errstr|exception|warning|failure)s?\b")
_MESSAGE = re.compile(r"^(?:message|msg)s?\b|\b(?:message|msg)s?(?: (?:format|template|text))?$")
_BUILDER = re.compile(r"(?:format|build|make|create|generate) .*(?:message|msg)")
_COLLECTS = re.compile(r"(?i)(?:errors|errs|warnings)\W+(?:push|push_back|add|append)$")
_PRINT = re.compile(r"[Pp]rint(?:f|ln)?!?|puts|log|WriteLine")
_COMPLAINT = re.compile(
    r"\b(?:error|fatal|fail(?:ed|ure)|warning|cannot|could not|unable to|unsupported"
    r"|only supports|timed out|invalid|unknown|unexpected)\b",
    re.IGNORECASE,
)
_REFUSAL = re.compile(r"(?i)\b(?:must|not|no|can't|too|missing|required|already|exceed\w*)\b")
# The names of constants that hold other prose, or code.
_OTHER_TEXT = re.compile(r"DOC|DESC|HELP|USAGE|NOTE|SQL|QUERY|SCRIPT|PATTERN|REGEX|PROMPT|LABEL")
_STATUS_NAME = re.compile(r"(?:\bhttp\.Status|HttpStatus(?:Code)?\.|StatusCode::)(\w+)$")
_STATUSES = {
    written: status.value
    for status in HTTPStatus
    if status >= HTTPStatus.BAD_REQUEST
    for written in (str(status.value), status.name.lower().replace("_", " "))
}
_CAUSE = re.compile(
    r"\$?(?:e|ex|exc|\w*[eE]rr(?:or)?|\w*[eE]xception|cause|previous)"
    r"(?:(?:\??\.|->)(?:[mM]essage|stack|what\(\)|getMessage\(\)))?"
)


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """`PyErr_SetString` gives "py err set string"."""
    return " ".join(_WORD.findall(name)).lower()


def level_in(argument: str) -> str:
    """ "error" for `LOG_ERROR`, `LogLevel.Error`, `zapcore.ErrorLevel` or `"error"`."""
    found = _LEVEL_ARGUMENT.fullmatch(words(argument))
    is_variable = argument.isidentifier() and argument.islower()
    return found[1] if found and not is_variable else ""


def collects_errors(call: Call) -> bool:
    return _COLLECTS.search(call.callee) is not None


def is_print(name: str) -> bool:
    return _PRINT.fullmatch(name) is not None


def is_complaint(text: str) -> bool:
    return _COMPLAINT.search(text) is not None


def is_complaint_constant(name: str, text: str) -> bool:
    is_refusal = is_complaint(text) or _REFUSAL.search(text)
    return bool(is_refusal) and "NOT NULL" not in text and not _OTHER_TEXT.search(name)


def builds_a_message(function: str) -> bool:
    return names_an_error(function) or _BUILDER.fullmatch(words(function)) is not None


def is_error_class(name: str) -> bool:
    return _ERROR_CLASS.search(name) is not None


def names_an_error(name: str) -> bool:
    return _ERROR.search(words(name)) is not None


def names_a_message(name: str) -> bool:
    return names_an_error(name) or any(_MESSAGE.search(words(part)) for part in name.split("."))


def names_a_cause(expression: str) -> bool:
    return _CAUSE.fullmatch(expression) is not None


def http_status(argument: str) -> int | None:
    """The failure that `404`, `http.StatusNotFound` or `HttpStatus.NOT_FOUND` stands for."""
    return _STATUSES.get(words(named[1]) if (named := _STATUS_NAME.search(argument)) else argument)


def severity_of(name: str) -> Severity:
    return Severity.WARNING if "Warning" in name else Severity.ERROR


def logged(report: ErrorReport, severity: Severity) -> ErrorReport:
    return replace(report, kind=SiteKind.LOG, error_type=ErrorType.CONSOLE, severity=severity)


def guess(call: Call, separator: str | None = None) -> ErrorReport | None:
    """The report that a call makes, if it is named like a logger or an error helper."""
    name = words(call.name)
    kind = _role(name)
    level = _LOG_METHOD.fullmatch(name)
    if not (kind or level) or not call.arguments:
        return None
    if kind is SiteKind.ASSERT and len(call.arguments) == 1:
        # With nothing to test, the text is a label: `check_launch("first pass")`.
        return None
    message = Among(call.arguments, separator=separator)
    report = ErrorReport(call.node, kind or SiteKind.LOG, message, arguments=call.arguments)
    if level and (kind is not SiteKind.RETURN or _LOGGER.search(call.callee)):
        return logged(report, _LEVELS[level[1]])
    if separator:
        # Only a logger puts spaces between its arguments.
        report = replace(report, message=Among(call.arguments))
    if kind is SiteKind.WARN:
        return replace(report, error_type=ErrorType.CONSOLE, severity=Severity.WARNING)
    if kind is SiteKind.EXIT:
        return replace(report, error_type=ErrorType.PANIC, severity=Severity.CRITICAL)
    return report


@lru_cache(maxsize=4096)
def _role(name: str) -> SiteKind | None:
    if _QUESTION.match(name):
        return None
    return next((kind for kind, pattern in _ROLES if pattern.search(name)), None)
