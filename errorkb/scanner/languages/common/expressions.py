"""The few forms that every language's message expressions are reduced to.

A `Node` inside one is source that has not been read yet, so only what leads to a message is.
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
    """Arguments of which one, not known in advance, is a message or its format string."""

    arguments: Sequence[Node]
    # Fewer would be a name or a key: the "id" of `new CastError("id", value)`.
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
    # It is an error even if no message is found, rather than a guess from a name.
    certain: bool = False
    # What an assertion asserts.
    condition: Node | None = None
    # Where an error code, an HTTP status or a cause may be.
    arguments: Sequence[Node] = ()
