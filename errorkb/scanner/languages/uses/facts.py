"""The two halves of a message that is defined apart from its use. Both can be pickled."""

from dataclasses import dataclass

from errorkb.scanner.site import ErrorSite


@dataclass(frozen=True, slots=True)
class MessageDefinition:
    # What code calls it: "jwt.ErrTokenExpired", "ParseError::TooLong", "RangeException".
    name: str
    site: ErrorSite
    # For each hole, the field or the argument's position that fills it; "" if not known.
    slots: tuple[str, ...]
    # A constructor's number of parameters.
    arity: int | None = None


@dataclass(frozen=True, slots=True)
class MessageUse:
    name: str
    # Its template is one hole for each argument. None inside a macro, whose code is not parsed.
    site: ErrorSite | None
    slots: tuple[str, ...] = ()
