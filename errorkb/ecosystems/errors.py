"""Why a source could not be read, in words that are safe to show."""

import re

from errorkb.errors import InputError

# The `me:secret@` of https://me:secret@host/simple
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


class SourceError(InputError):
    """The source is misspelt, missing, damaged or past a limit."""


class UnknownPackageError(SourceError):
    """No configured registry has a package of that name."""


class NoSourceError(SourceError):
    """The release exists, but has no source that can be scanned."""


class FetchError(SourceError):
    """Network trouble: the same request may work later."""


def root_cause(error: BaseException) -> str:
    """Just "Connection refused", from the chain of errors that an HTTP library wraps it in."""
    while deeper := error.__cause__ or error.__context__:
        error = deeper
    return getattr(error, "strerror", "") or str(error)


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)
