"""The few forms to which every language's message expressions are reduced.

A `Node` inside one is source that is read later, and only if a message needs it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from tree_sitter import Node

from errorkb.patterns import Hole
from errorkb.scanner.languages.common.formats import Splitter
from errorkb.scanner.site import SiteKind
from errorkb.vocabulary import ErrorType, Severity


@dataclass(frozen=True, slots=True)
class Concat:
    items: Sequence["Expression"]


@dataclass(frozen=True, slots=True)
class Alternatives:
    options: Sequence["Expression"]


@dataclass(frozen=True, slots=True)
class NameUse:
    name: str
    node: Node


@dataclass(frozen=True, slots=True)
class Call:
    node: Node
    # As written, "log.error", and its last part, "error".
    callee: str
    name: str
    receiver: Node | None
    arguments: Sequence[Node]
    constructs: bool = False


@dataclass(frozen=True, slots=True)
class Format:
    """A format string, the function that finds its slots, and their values."""

    text: "Expression"
    split: Splitter
    arguments: Sequence[Node] = ()


@dataclass(frozen=True, slots=True)
class Among:
    """A call's arguments, one of which is the message or its format string. We look for which."""

    arguments: Sequence[Node]
    # Text with fewer words is a name or a key, like the "id" of `new CastError("id", value)`.
    least_words: int = 2
    # What the callee prints before each further argument, if it prints them.
    separator: str | None = None


Expression = Node | str | Hole | Concat | Alternatives | NameUse | Call | Format | Among


@dataclass(frozen=True, slots=True)
class Assignment:
    """A statement that gives a variable its text, or adds to it."""

    name: str
    node: Node
    value: Expression
    appends: bool = False
    # A declaration is visible in its own block only.
    declares: bool = False


@dataclass(frozen=True, slots=True)
class ErrorReport:
    """A statement that gives an error, before its message has been worked out."""

    node: Node
    kind: SiteKind
    message: Expression
    error_class: str = ""
    error_type: ErrorType = ErrorType.EXCEPTION
    severity: Severity = Severity.ERROR
    # True if it is surely an error, so it gets a site even if no message is found.
    certain: bool = False
    # What an assertion asserts.
    condition: Node | None = None
    # Where an error code, an HTTP status or a cause may be.
    arguments: Sequence[Node] = ()
