"""Calls that report a message: loggers, warnings, exits, error objects and a project's helpers."""

import ast
from collections.abc import Callable
from dataclasses import replace

from errorkb.checks.expression.python_syntax import dotted
from errorkb.scanner.python.messages import filling, formats, prose
from errorkb.scanner.python.messages.passing import Passing
from errorkb.scanner.python.messages.variants import Variants, either
from errorkb.scanner.python.messages.wording import TemplateBuilder
from errorkb.scanner.python.reports import labels, names
from errorkb.scanner.python.reports.exceptions import Exceptions, is_base_init
from errorkb.scanner.python.reports.report import ReportedMessage
from errorkb.scanner.python.syntax.arguments import keywords, positional
from errorkb.scanner.python.syntax.place import Function, Meaning, PlacedValue, Statement
from errorkb.scanner.python.syntax.spelling import last_name
from errorkb.scanner.site import SiteKind
from errorkb.vocabulary import Severity

_LEVELS = {
    "info": Severity.INFO,
    "warn": Severity.WARNING,
    "warning": Severity.WARNING,
    "error": Severity.ERROR,
    "exception": Severity.ERROR,
    "critical": Severity.CRITICAL,
    "fatal": Severity.CRITICAL,
}
_LOGGER_WORDS = frozenset({"log", "logger", "logging", "loguru", "glog"})
_EXITS = ("sys.exit", "exit", "quit")


# What a function's own body reports.
_ReportsIn = Callable[[Statement], list[ReportedMessage]]


class Calls:
    def __init__(self, wording: TemplateBuilder, exceptions: Exceptions) -> None:
        self._wording = wording
        self._lookup = wording.lookup
        self._exceptions = exceptions

    def reports(
        self, call: ast.Call, place: Statement, inner: _ReportsIn
    ) -> list[ReportedMessage] | None:
        """None if the callee is not known to report errors. Its arguments may still be messages."""
        if (logged := self._logged(call.func, call, place)) is not None:
            return logged
        if is_base_init(call):
            return self._base_init(call, place)
        origin = self._lookup.origin(PlacedValue(call.func, place))
        if isinstance(origin, Statement) and isinstance(origin.node, Function):
            helped = self._through_helper(call, place, origin, inner(origin))
            return helped or self._by_key(call, place) or None
        if isinstance(origin, Statement):
            return self._error_object(call, place, origin)
        aliased = (
            self._logged(origin.node, call, place) if isinstance(origin, PlacedValue) else None
        )
        if aliased is not None:
            return aliased
        return self._standard(call, place, origin) or self._error_object(call, place, None)

    def _logged(
        self, callee: ast.expr, call: ast.Call, place: Statement
    ) -> list[ReportedMessage] | None:
        if not isinstance(callee, ast.Attribute) or not _is_logger(callee.value):
            return None
        level, values = callee.attr.partition("_")[0], positional(call.args)
        if level == "log" and len(values) > 1:
            level, values = last_name(values[0]).lower(), values[1:]
            level = level if level in (*_LEVELS, "debug") else "info"
        if level == "debug":
            return []
        message = values[0] if values else keywords(call).get("msg")
        if level not in _LEVELS or message is None:
            return None
        text = self._wording.message(PlacedValue(message, place))
        variants = filling.by_callee(self._wording, text, message, call, place)
        if level == "info":
            variants = tuple(filter(prose.complains, variants))
        return [ReportedMessage(SiteKind.LOG, variants, severity=_LEVELS[level])]

    def _standard(
        self, call: ast.Call, place: Statement, origin: Meaning
    ) -> list[ReportedMessage] | None:
        path = origin if isinstance(origin, str) else dotted(call.func) or ""
        holder, _, method = path.rpartition(".")
        if path in ("warnings.warn", "warnings.warn_explicit"):
            return self._warned(call, place)
        if path in _EXITS or (method in ("error", "exit") and "parser" in names.words(holder)):
            return [
                ReportedMessage(SiteKind.EXIT, self._exceptions.argument(call, place), "SystemExit")
            ]
        if holder == "logging":
            return self._logged(ast.Attribute(ast.Name(holder), method), call, place)
        return None

    def _warned(self, call: ast.Call, place: Statement) -> list[ReportedMessage] | None:
        given = dict(zip(("message", "category"), call.args, strict=False)) | keywords(call)
        if "message" not in given:
            return None
        message = PlacedValue(given["message"], place)
        warning = ReportedMessage(SiteKind.WARN, severity=Severity.WARNING, framed=True)
        made = self._lookup.value(message)
        if isinstance(made.node, ast.Call) and names.is_class(name := last_name(made.node)):
            variants = either(report.variants for report in self._exceptions.reports(made))
            return [replace(warning, variants=variants, error_class=name)]
        name = last_name(given["category"]) if "category" in given else "UserWarning"
        error_class = name if names.is_class(name) else ""
        return [replace(warning, variants=self._wording.message(message), error_class=error_class)]

    def _base_init(self, call: ast.Call, place: Statement) -> list[ReportedMessage] | None:
        owner = place.enclosing(ast.ClassDef)
        if not owner or not self._lookup.is_exception(owner):
            return None
        variants = self._exceptions.passed_up(call, place)
        return [
            replace(
                definition_in(owner), variants=variants, http_status=labels.status_of_call(call)
            )
        ]

    def _error_object(
        self, call: ast.Call, place: Statement, owner: Statement | None
    ) -> list[ReportedMessage] | None:
        """An exception that is made here, to be returned, collected or handed on."""
        name = last_name(call.func)
        if not (names.is_exception(name) or (owner and self._lookup.is_exception(owner))):
            return None
        return [
            replace(
                report,
                kind=SiteKind.RETURN,
                severity=_severity_of(name),
                # A stored error's text may be formatted later, when it is copied.
                variants=tuple(map(formats.with_open_percent_fields, report.variants)),
            )
            for report in self._exceptions.reports(PlacedValue(call, place))
            if any(prose.is_phrase(each) or not each.has_words for each in report.variants)
        ]

    def _through_helper(
        self, call: ast.Call, place: Statement, helper: Statement, inner: list[ReportedMessage]
    ) -> list[ReportedMessage]:
        passing = Passing(self._wording.text, call, place, helper)
        status = labels.status_of_call(call) or labels.first_status(
            passing.values(labels.STATUS_NAMES)
        )
        # A helper that logs its argument and raises it gives one error.
        for report in sorted(inner, key=lambda report: report.kind is not SiteKind.RAISE):
            if variants := self._carried(report.variants, passing, call, place):
                labelled = replace(
                    report,
                    http_status=status or report.http_status,
                    error_code=labels.code_of_call(call) or report.error_code,
                )
                return [replace(labelled, variants=variants, framed=False)]
        if not status or not names.reports(helper.node.name):
            return []
        # The helper is given an HTTP error status, so it builds an error reply.
        error_class = labels.first_class(passing.values(labels.CLASS_NAMES))
        variants = self._exceptions.argument(call, place)
        return [ReportedMessage(SiteKind.RETURN, variants, error_class, http_status=status)]

    def _carried(
        self, own: Variants, passing: Passing, call: ast.Call, place: Statement
    ) -> Variants:
        """A helper's message, if its text comes from this call."""
        terms = [
            passing.given[name]
            for template in own
            for name in passing.parameters_with_text(template) or passing.relayed(template)
            if name in passing.given
        ]
        if not terms:
            return ()
        term = max(terms, key=lambda term: self._wording.message(term)[0].literal_length)
        # If the helper can wrap the text in several ways, keep only the caller's own text.
        variants = passing.into(own[0]) if len(own) == 1 else self._wording.message(term)
        return filling.by_callee(self._wording, variants, term.node, call, place)

    def _by_key(self, call: ast.Call, place: Statement) -> list[ReportedMessage]:
        """`self.fail("blank")`, which looks its message up in the class's table."""
        match call:
            case ast.Call(ast.Attribute(ast.Name("self") as holder, name), [ast.Constant() as key]):
                table = PlacedValue(ast.Attribute(holder, "error_messages"), place)
                if names.words(name) & names.FAILURE and (text := self._wording.entry(table, key)):
                    variants = filling.by_method(self._wording, text, call, place, skip=1)
                    return [ReportedMessage(SiteKind.RAISE, variants, "ValidationError")]
        return []


def _is_logger(node: ast.expr) -> bool:
    """True for `self.log`, `get_logger()` and `logger.bind(user=user)`."""
    if names.words(last_name(node)) & _LOGGER_WORDS:
        return True
    match node:
        case ast.Call(ast.Attribute(holder)):
            return _is_logger(holder)
    return False


def definition_in(owner: Statement) -> ReportedMessage:
    """Text that an exception class holds."""
    name = owner.node.name
    return ReportedMessage(SiteKind.DEFINITION, error_class=name, severity=_severity_of(name))


def _severity_of(error_class: str) -> Severity:
    return Severity.WARNING if error_class.endswith("Warning") else Severity.ERROR
