"""The HTTP status and the error code that a call or an exception class gives its message."""

import ast
import re
from collections.abc import Iterable
from http import HTTPStatus

from errorkb.scanner.python.reports import names
from errorkb.scanner.python.syntax.spelling import last_name

STATUS_NAMES = ("status_code", "status", "http_status", "code")
CODE_NAMES = ("id", "code", "error_code", "err_code", "default_code", "errcode")
CLASS_NAMES = ("err_type", "error_type")

_HTTP_WORDS = frozenset({"http", "response", "abort"})
_NUMBERED = re.compile(r"(?:HTTP_|Http)([45]\d\d)(?:_\w+)?")
# A plain word such as "invalid" would turn up in any log.
_DISTINCT_CODE = re.compile(r"(?=.*[A-Za-z])(?=.*[\d._-])[\w.-]{3,60}")
# Written out because HTTPStatus has renamed these between Python versions.
_STATUSES = {status.name: status.value for status in HTTPStatus} | {
    "REQUEST_ENTITY_TOO_LARGE": 413,
    "CONTENT_TOO_LARGE": 413,
    "REQUEST_URI_TOO_LONG": 414,
    "URI_TOO_LONG": 414,
    "REQUESTED_RANGE_NOT_SATISFIABLE": 416,
    "RANGE_NOT_SATISFIABLE": 416,
    "UNPROCESSABLE_ENTITY": 422,
    "UNPROCESSABLE_CONTENT": 422,
}
_RESPONSE_CLASS = re.compile(r"(?:HttpResponse|HTTP)(\w+)")
_BY_CLASS = {name.replace("_", ""): status for name, status in _STATUSES.items()}


def status_of_call(call: ast.Call) -> int | None:
    callee = last_name(call.func)
    numbers_count = bool(names.words(callee) & _HTTP_WORDS)
    found = [
        *(_status(each.value, True) for each in call.keywords if each.arg in STATUS_NAMES),
        *(_status(value, numbers_count) for value in call.args),
        status_of_class(callee),
    ]
    return next(filter(None, found), None)


def status_of_class(name: str) -> int | None:
    """404 for `Http404`, `HTTPNotFound` and `HttpResponseNotFound`."""
    if numbered := _NUMBERED.fullmatch(name):
        return int(numbered[1])
    named = _RESPONSE_CLASS.fullmatch(name)
    return _failing(_BY_CLASS.get(named[1].upper())) if named else None


def first_status(values: Iterable[ast.expr]) -> int | None:
    return next(filter(None, (_status(value, True) for value in values)), None)


def first_code(values: Iterable[ast.expr]) -> str:
    return next(filter(_DISTINCT_CODE.fullmatch, _texts(values)), "")


def first_class(values: Iterable[ast.expr]) -> str:
    return next(filter(names.is_exception, _texts(values)), "")


def _texts(values: Iterable[ast.expr]) -> list[str]:
    return [str(value.value) for value in values if isinstance(value, ast.Constant)]


def code_of_call(call: ast.Call) -> str:
    return first_code(each.value for each in call.keywords if each.arg in CODE_NAMES)


def _status(node: ast.expr, numbers_count: bool) -> int | None:
    match node:
        case ast.Constant(int(number)) if numbers_count:
            return _failing(number)
        case ast.Attribute(holder, "value"):
            return _status(holder, numbers_count)
        case ast.Attribute(holder, name) if last_name(holder) in ("HTTPStatus", "codes"):
            return _failing(_STATUSES.get(name))
        case ast.Attribute(_, name) | ast.Name(name) if numbered := _NUMBERED.fullmatch(name):
            return int(numbered[1])
    return None


def _failing(status: int | None) -> int | None:
    return status if status and 400 <= status <= 599 else None
