"""The errors raised for a check that cannot be loaded or run."""

from errorkb.errors import InputError


class CheckError(InputError):
    pass


class MalformedCheckError(CheckError):
    """A stored check that is not in the format."""


class CheckSyntaxError(CheckError):
    """A typed condition that cannot become a check."""


class UnusableInputError(CheckError):
    """An input that is missing, unknown or of the wrong type."""

    def __init__(self, message: str, name: str) -> None:
        super().__init__(message)
        self.name = name


class BudgetError(CheckError):
    """A run that would take too many steps or too much memory."""
