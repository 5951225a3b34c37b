"""Which statements report an error. Each language is a subclass of `Reporter`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from tree_sitter import Node

from errorkb.scanner.languages.common import conventions
from errorkb.scanner.languages.common.expressions import Among, Call, ErrorReport
from errorkb.scanner.languages.common.syntax import Syntax
from errorkb.scanner.languages.common.tree import children, field, last_name
from errorkb.scanner.site import SiteKind

_QUOTES = ('"', "'", "`")
_PARENTS = ("super", "base", "parent")


class Reporter(Syntax):
    trigger_words: ClassVar[str] = conventions.TRIGGER_WORDS
    # What a logger prints between its arguments.
    separator: ClassVar[str | None] = None

    @classmethod
    def may_have_sites(cls, text: str) -> bool:
        lowered = text.lower()
        return any(word in lowered for word in cls.trigger_words.split())

    def candidates(self) -> list[Node]:
        """The statements and calls that may report something."""
        return self.nodes_with(self.reporting, (*self.trigger_words.split(), *_QUOTES, *_PARENTS))

    def line_of(self, node: Node) -> int:
        return node.start_point.row + 1

    def is_test(self, node: Node) -> bool:
        return False

    def report(self, node: Node) -> ErrorReport | None:
        if node.type in self.throws:
            return self.thrown(node, operand[0]) if (operand := children(node)) else None
        call = self.call(node)
        return self.report_call(call) if call else None

    def report_call(self, call: Call) -> ErrorReport | None:
        if call.constructs:
            return self.built(call) if conventions.is_error_class(call.name) else None
        if self.calls_super(call):
            name = self.error_class_of(call.node)
            return replace(self.built(call, name), kind=SiteKind.DEFINITION) if name else None
        if name := self.factory_of(call):
            return self.built(call, name)
        if level := self._level_argument(call):
            return self.guess_as(replace(call, arguments=call.arguments[1:]), f"log_{level}")
        if self.prints(call):
            return self._printed(call)
        if conventions.collects_errors(call):
            warns = "warnings" in call.callee.lower()
            return self.guess_as(call, "addWarning" if warns else "addError")
        return conventions.guess(call, self.separator)

    def prints(self, call: Call) -> bool:
        return conventions.is_print(call.name)

    def _printed(self, call: Call) -> ErrorReport | None:
        if not self.complains(call.arguments):
            return None
        warns = "warning" in self.brief(call.arguments[0], 24).lower()
        return self.guess_as(call, "logWarning" if warns else "logError")

    def _level_argument(self, call: Call) -> str:
        """The level of `logger.log(Level.WARNING, "...")`, which outranks the call's name."""
        is_logger = len(call.arguments) > 1 and "log" in call.callee.lower()
        return conventions.level_in(self.brief(call.arguments[0])) if is_logger else ""

    def guess_as(self, call: Call, name: str) -> ErrorReport | None:
        """Judges a call as if its function had this other name."""
        return conventions.guess(replace(call, callee=name, name=name), self.separator)

    def complains(self, printed: Sequence[Node]) -> bool:
        """Whether the arguments of a plain print read like an error."""
        literals = (self.brief(each) for each in printed[:2])
        return any(text[:1] in "\"'`" and conventions.is_complaint(text) for text in literals)

    def factory_of(self, call: Call) -> str:
        """The class of `ParseError.create(...)`."""
        owner = last_name(call.callee.removesuffix(call.name).rstrip(".:"))
        return owner if owner[:1].isupper() and conventions.is_error_class(owner) else ""

    def calls_super(self, call: Call) -> bool:
        return call.callee == "super"

    def built(self, call: Call, error_class: str = "") -> ErrorReport:
        """An error object that is made here, and may be thrown, returned or passed on."""
        error_class = error_class or self.class_name(call)
        return ErrorReport(
            call.node,
            SiteKind.RETURN,
            Among(call.arguments, self._least_words(call, error_class)),
            error_class,
            severity=conventions.severity_of(error_class),
            arguments=call.arguments,
        )

    def _least_words(self, call: Call, error_class: str) -> int:
        is_alone = len(call.arguments) == 1
        if self.calls_super(call):
            return 1 if is_alone else 2
        # A class with a long name mostly has its own message, and is given only the details.
        is_specific = conventions.words(error_class).count(" ") > 2
        return (1 if is_alone and call.constructs else 2) + is_specific

    def class_name(self, call: Call) -> str:
        return call.name

    def thrown(self, statement: Node, operand: Node) -> ErrorReport:
        call = self.call(operand)
        if call is None:
            return ErrorReport(statement, SiteKind.RAISE, operand)
        # `throw new Failure("...").withCode(1)`
        while (inner := self.call(call.receiver)) and not call.constructs:
            call = inner
        report = self.built(call)
        if not call.constructs:
            name = self.factory_of(call)
            report = replace(report, error_class=name, message=Among(call.arguments))
        return replace(report, node=statement, kind=SiteKind.RAISE, certain=True)

    def error_class_of(self, node: Node) -> str:
        """The name of the class round a node, if it or its parent is named like an error."""
        owner = self.class_of(node)
        body = owner and field(owner, "body")
        if not (owner and body):
            return ""
        start = (field(owner, "name") or owner).start_byte
        heading = self.between(start, min(body.start_byte, start + 300))
        is_error = any(map(conventions.is_error_class, re.findall(r"\w+", heading)))
        return last_name(self.name_of(owner)) if is_error else ""
