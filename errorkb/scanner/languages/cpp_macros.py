"""Reporting macros and functions of C and C++ whose behaviour is known, not guessed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from tree_sitter import Node

from errorkb.patterns import Hole
from errorkb.scanner.languages.common import conventions, formats
from errorkb.scanner.languages.common.expressions import (
    Among,
    Call,
    Concat,
    ErrorReport,
    Expression,
    Format,
)
from errorkb.scanner.site import SiteKind
from errorkb.vocabulary import ErrorType, Severity

if TYPE_CHECKING:
    from errorkb.scanner.languages.cpp import Cpp

_COMPARISONS = {"EQ": "==", "NE": "!=", "LT": "<", "LE": "<=", "GT": ">", "GE": ">="}
_TORCH_CLASSES = {
    "VALUE": "ValueError",
    "TYPE": "TypeError",
    "INDEX": "IndexError",
    "NOT_IMPLEMENTED": "NotImplementedError",
    "LINALG": "LinAlgError",
}
_TORCH_CHECK = re.compile(
    rf"(?:STD_)?TORCH_(?:SYM_|MAYBE_SYM_)?CHECK(?:_({'|'.join(_TORCH_CLASSES)}))?"
)
_TORCH_ASSERT = re.compile(r"TORCH_INTERNAL_ASSERT(?:_DEBUG_ONLY)?|AT_ASSERTM?")
_GLOG_CHECK = re.compile(
    rf"(?:TORCH_|GOOGLE_|ABSL_|TVM_FFI_)?[DI]?CHECK(?:_({'|'.join(_COMPARISONS)}))?"
)
_PYTHON_ERROR = re.compile(r"(?:PyExc_|\w+\.)?(\w*(?:Error|Warning|Exception|Iteration))")
_CHECKING = re.compile(r"[A-Z0-9_]*(?:CHECK|ASSERT|ENFORCE)[A-Z0-9_]*|Runtime\w*Check")
_PRINTS_ALL = re.compile(r"RuntimeCheck|Panic|AT_ERROR|TORCH_WARN\w*|CAFFE_(?:ENFORCE|THROW)")
# Macros that assert their first argument, unlike `CHECK_SHAPE(x, 1)` and `CUDA_CHECK(f())`.
_ASSERTING = re.compile(
    r"(?!\w*(?:CU|HIP|NCCL|ROC|MIOPEN|SYS|STATUS|ERR))\w*(?:CHECK|ASSERT|ENFORCE)(?:_MSG|_M|_HOST)?"
)
_UNEXPLAINED = (
    " to be true, but got false.  (Could this error message be improved?  If so, "
    "please report an enhancement request to PyTorch.)"
)


def known_report(syntax: "Cpp", call: Call, streamed: Sequence[Node]) -> ErrorReport | None:
    """`streamed` is what follows the call: `CHECK(x) << "a" << b`."""
    if not call.arguments:
        return None
    if _CHECKING.fullmatch(call.name) or call.name == "assert":
        return _assertion(syntax, call, streamed)
    return _python_error(syntax, call) or _printed(syntax, call, streamed)


def _assertion(syntax: "Cpp", call: Call, streamed: Sequence[Node]) -> ErrorReport | None:
    if "STATIC" in call.name or "BUILD" in call.name:
        return None
    condition, *rest = call.arguments
    report = ErrorReport(call.node, SiteKind.ASSERT, "", certain=True, arguments=call.arguments)
    torch = _TORCH_CHECK.fullmatch(call.name)
    if torch or _TORCH_ASSERT.fullmatch(call.name):
        error_class = _TORCH_CLASSES.get(torch[1] if torch else "", "RuntimeError")
        message = Concat(rest) if rest else _torch_default(syntax, condition, bool(torch))
        return replace(report, message=message, condition=condition, error_class=error_class)
    if call.name in ("assert", "CUDA_KERNEL_ASSERT"):
        # A device closes the quotation differently from glibc.
        on_host = call.name == "assert" and not syntax.path.endswith((".cu", ".cuh"))
        closing = "'" if on_host else "`"
        message = f"Assertion `{syntax.tokens(condition)}{closing} failed."
        return replace(report, message=message, condition=condition, error_type=ErrorType.PANIC)
    if _PRINTS_ALL.fullmatch(call.name):
        return replace(report, message=Concat(rest), condition=condition)
    return _other_assertion(syntax, call, streamed, report)


def _other_assertion(
    syntax: "Cpp", call: Call, streamed: Sequence[Node], report: ErrorReport
) -> ErrorReport:
    first, *rest = call.arguments
    glog = _GLOG_CHECK.fullmatch(call.name)
    if glog or _ASSERTING.fullmatch(call.name):
        report = replace(report, condition=first)
    if streamed:
        return replace(report, message=Concat(streamed))
    if glog and len(rest) == bool(glog[1]) and call.name not in syntax.macros:
        return replace(report, message=_glog_default(syntax, call, glog[1]))
    return replace(report, message=Among(rest or [first], separator=""))


def _torch_default(syntax: "Cpp", condition: Node, is_check: bool) -> Expression:
    written = syntax.tokens(condition)
    if is_check:
        return f"Expected {written}{_UNEXPLAINED}"
    place: list[Expression] = [
        Hole("directory"),
        f'/{PurePosixPath(syntax.path).name}":',
        Hole("line"),
    ]
    return Concat(
        [f'{written} INTERNAL ASSERT FAILED at "', *place, ", please report a bug to PyTorch."]
    )


def _glog_default(syntax: "Cpp", call: Call, comparison: str | None) -> Expression:
    written = [syntax.tokens(argument) for argument in call.arguments]
    if not comparison:
        return f"Check failed: {written[0]}"
    left, right = (
        text if text.isdecimal() else node
        for text, node in zip(written, call.arguments, strict=True)
    )
    opening = f"Check failed: {written[0]} {_COMPARISONS[comparison]} {written[1]} ("
    return Concat([opening, left, " vs. ", right, ")"])


def _python_error(syntax: "Cpp", call: Call) -> ErrorReport | None:
    """`PyErr_Format(PyExc_TypeError, ...)`, and any function that is given a class like it."""
    if call.name == "PySequence_Fast":
        return ErrorReport(call.node, SiteKind.RAISE, call.arguments[-1], "TypeError")
    first = syntax.brief(call.arguments[0])
    is_api = call.name.startswith(("PyErr_SetString", "PyErr_Format", "PyErr_Warn"))
    if not (is_api or first.startswith("PyExc_") or call.name == "C10_THROW_ERROR"):
        return None
    named = _PYTHON_ERROR.fullmatch(first)
    rest = call.arguments[2 if call.name == "PyErr_WarnFormat" else 1 :]
    message: Expression = Among(rest[:1] if call.name == "PyErr_WarnEx" else rest, least_words=1)
    if "Format" in call.name and rest:
        message = Format(rest[0], formats.printf, rest[1:])
    warns = "Warn" in call.name + first
    return ErrorReport(
        call.node,
        SiteKind.WARN if warns else SiteKind.RAISE,
        message,
        named[1] if named else "",
        severity=Severity.WARNING if warns else Severity.ERROR,
    )


def _printed(syntax: "Cpp", call: Call, streamed: Sequence[Node]) -> ErrorReport | None:
    first, *rest = call.arguments
    report = ErrorReport(call.node, SiteKind.RAISE, Concat(streamed or call.arguments))
    if call.name == "fprintf" and syntax.brief(first) == "stderr" and rest:
        report = replace(report, message=Format(rest[0], formats.printf, rest[1:]))
        return conventions.logged(report, Severity.ERROR)
    if call.name == "perror":
        report = replace(report, message=Concat([first, ": ", Hole("strerror(errno)")]))
        return conventions.logged(report, Severity.ERROR)
    if streamed and "log" in conventions.words(call.name).split() and "THROW" not in call.name:
        # `LOG(ERROR) << "..."`
        logger = syntax.guess_as(call, f"log_{conventions.level_in(syntax.brief(first))}")
        return logger and replace(logger, message=report.message)
    guess = conventions.guess(call, "")
    if guess and (streamed or _PRINTS_ALL.fullmatch(call.name)):
        return replace(guess, message=report.message)
    return None
