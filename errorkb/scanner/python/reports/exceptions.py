"""The message, class, status and code of an expression that makes an exception."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TypeGuard

from errorkb.checks.expression.python_syntax import dotted
from errorkb.scanner.python.messages import filling, formats, prose
from errorkb.scanner.python.messages.passing import Passing
from errorkb.scanner.python.messages.variants import Variants, either
from errorkb.scanner.python.messages.wording import TemplateBuilder
from errorkb.scanner.python.reports import labels, names
from errorkb.scanner.python.reports.report import ReportedMessage
from errorkb.scanner.python.syntax.arguments import keywords, positional
from errorkb.scanner.python.syntax.place import Function, PlacedValue, Statement
from errorkb.scanner.python.syntax.spelling import last_name
from errorkb.scanner.site import SiteKind

_MESSAGE_ATTRIBUTES = (
    "msg_template",
    "message_template",
    "default_detail",
    "default_message",
    "message",
    "msg",
    "detail",
    "description",
)
_BUILT_IN = frozenset(filter(names.is_exception, vars(builtins)))
_MAX_HOPS = 4
_MAX_CLASS_VARIANTS = 3


class Exceptions:
    def __init__(self, wording: TemplateBuilder) -> None:
        self._wording = wording
        self._lookup = wording.lookup
        self._own_text: dict[ast.AST, Variants] = {}
        self._built: dict[ast.AST, list[ReportedMessage]] = {}

    def reports(self, term: PlacedValue, hops: int = _MAX_HOPS) -> list[ReportedMessage]:
        """What raising the expression would say; nothing if that is not known."""
        match node := term.node:
            case ast.Call(ast.Attribute(error, "with_traceback")) | ast.Await(error):
                return self.reports(term.at(error), hops)
            case ast.Call():
                return self._called(node, term.place)
            case ast.IfExp(_, first, second):
                return self.reports(term.at(first), hops) + self.reports(term.at(second), hops)
            case ast.Name() | ast.Attribute() if names.is_class(last_name(node)):
                return self._called(ast.Call(node, [], []), term.place)
            case ast.Name() | ast.Attribute() if hops:
                values = [
                    each for each in self._lookup.meanings(term) if isinstance(each, PlacedValue)
                ]
                found = (
                    report
                    for value in values[:_MAX_HOPS]
                    for report in self.reports(value, hops - 1)
                )
                return [report for report in found if report.has_words]
        return []

    def argument(self, call: ast.Call, place: Statement) -> Variants:
        """The message among a call's arguments: the one with most text."""
        named = [each.value for each in call.keywords if names.holds_message(each.arg or "")]
        terms = [PlacedValue(value, place) for value in (*named, *positional(call.args))]
        texts = [self._wording.message(term) for term in terms]
        if not texts:
            return ()
        best = max(texts, key=_weight)
        if last_name(call.func) in _BUILT_IN:
            # The built-in exceptions format nothing, and print several arguments as a tuple.
            return self._wording.listed(terms) if sum(map(_is_phrase, texts)) > 1 else best
        return filling.by_callee(self._wording, best, terms[texts.index(best)].node, call, place)

    def _called(self, call: ast.Call, place: Statement) -> list[ReportedMessage]:
        origin = self._lookup.origin(PlacedValue(call.func, place))
        defined = origin if isinstance(origin, Statement) else None
        if defined and isinstance(defined.node, Function):
            if built := self._from_factory(call, place, defined):
                return built
            defined = None
        status, code = labels.status_of_call(call), labels.code_of_call(call)
        if defined:
            attributes = partial(self._lookup.attributes, defined)
            status = status or labels.first_status(attributes(labels.STATUS_NAMES))
            code = code or labels.first_code(attributes(labels.CODE_NAMES))
        variants = self._constructed(call, place, defined)
        error_class = defined.node.name if defined else _class_named_by(call)
        return [
            ReportedMessage(
                SiteKind.RAISE, variants, error_class, error_code=code, http_status=status
            )
        ]

    def _from_factory(
        self, call: ast.Call, place: Statement, function: Statement
    ) -> list[ReportedMessage]:
        if function.node not in self._built:
            self._built[function.node] = []
            self._built[function.node] = [
                report
                for each in function.statements()
                if isinstance(each.node, ast.Return) and each.node.value
                for report in self.reports(PlacedValue(each.node.value, each))
            ]
        if not (built := self._built[function.node]):
            return []
        own = either(report.variants for report in built)
        classes = {report.error_class for report in built}
        return [
            replace(
                built[0],
                variants=self._printed(own, call, place, function),
                error_class=(classes.pop() if len(classes) == 1 else "") or _class_named_by(call),
                http_status=labels.status_of_call(call) or built[0].http_status,
            )
        ]

    def _constructed(self, call: ast.Call, place: Statement, owner: Statement | None) -> Variants:
        own = self._class_text(owner) if owner else ()
        return self._printed(own, call, place, owner and self._lookup.method(owner, "__init__"))

    def _printed(
        self, own: Variants, call: ast.Call, place: Statement, callee: Statement | None
    ) -> Variants:
        """What the exception prints: the caller's text, its own, or its own around the caller's."""
        given = self.argument(call, place)
        if not own:
            return given
        passing = Passing(self._wording.text, call, place, callee)
        carrying = [template for template in own if passing.parameters_with_text(template)]
        if _is_phrase(given):
            is_frame = len(own) == 1 and carrying and own[0].has_words
            is_detail = not carrying and all(map(prose.is_detail, given)) and own[0].holes
            if not (is_frame or is_detail):
                return given
        elif given and not any(template.holes for template in own) and _names_message(call):
            return given  # The caller's text replaces the class's default message.
        texts = carrying or own
        if len(texts) > _MAX_CLASS_VARIANTS:
            return given  # The class's own texts get their sites where they are defined.
        return max(either(map(passing.into, texts)), given, key=_weight)

    def _class_text(self, owner: Statement) -> Variants:
        """What a class prints, with the parameters of its `__init__` as holes."""
        if owner.node not in self._own_text:
            self._own_text[owner.node] = ()
            texts = list(self._possible_texts(owner))
            worded = (text for text in texts if _is_phrase(text))
            self._own_text[owner.node] = next(chain(worded, filter(None, texts)), ())
        return self._own_text[owner.node]

    def _possible_texts(self, owner: Statement) -> Iterator[Variants]:
        for name in _MESSAGE_ATTRIBUTES:
            if isinstance(member := next(self._lookup.members(owner, name), None), PlacedValue):
                text = tuple(map(formats.with_open_fields, self._wording.message(member)))
                yield text if _is_phrase(text) else ()
        if start := self._lookup.method(owner, "__init__"):
            yield either(
                self.passed_up(each.node.value, each)
                for each in start.statements()
                if isinstance(each.node, ast.Expr) and is_base_init(each.node.value)
            )
        if printer := self._lookup.method(owner, "__str__"):
            yield self._wording.returned(printer)

    def passed_up(self, call: ast.Call, place: Statement) -> Variants:
        """The text of `super().__init__(arguments)`."""
        owner = place.enclosing(ast.ClassDef)
        first = next(iter(owner.node.bases), None) if owner else None
        base = self._lookup.class_of(PlacedValue(first, owner)) if owner and first else None
        return self._constructed(call, place, base)


def is_base_init(node: ast.expr) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and last_name(node.func) == "__init__"


def _class_named_by(call: ast.Call) -> str:
    """The exception class of `Error(…)`, `Error.create(…)` or `make(Error, …)`."""
    holder = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    others = (last_name(node) for node in (*holder, *call.args) if dotted(node))
    name = last_name(call.func)
    return name if names.is_class(name) else next(filter(names.is_exception, others), "")


def _names_message(call: ast.Call) -> bool:
    named = (*map(last_name, call.args), *keywords(call))
    return any(map(names.holds_message, named))


def _is_phrase(variants: Variants) -> bool:
    return any(map(prose.is_phrase, variants))


def _weight(variants: Variants) -> tuple[bool, int]:
    return _is_phrase(variants), max((each.literal_length for each in variants), default=0)
