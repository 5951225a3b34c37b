"""Fields that both import formats hold, read and checked."""

import re

import re2

from errorkb.catalog.exchange.readers.fields import Fields
from errorkb.errors import InputError
from errorkb.scanner.sources.names import checked_repo

LONGEST_MESSAGE = 20_000

_ID = re.compile(r"[0-9a-f]{16}")
_SLUG = re.compile(r"[A-Za-z0-9_-]{1,150}")
_WEB_ADDRESS = re.compile(r"https?://[^\s\0]+")
_QUIET = re2.Options()
_QUIET.log_errors = False


def read_id(given: Fields, name: str) -> str:
    return _shaped(given, name, _ID, "16 lower-case hexadecimal digits")


def read_slug(given: Fields, name: str) -> str:
    return _shaped(given, name, _SLUG, "up to 150 letters, digits and hyphens")


def read_address(given: Fields, name: str) -> str:
    return _shaped(given, name, _WEB_ADDRESS, "an http or https address")


def read_repo(given: Fields, name: str) -> str:
    repo = given.text(name)
    try:
        return checked_repo(repo)
    except InputError as error:
        given.fail(name, str(error))


def re2_refusal(pattern: str) -> str:
    """Why RE2 cannot run the pattern; empty if it can."""
    try:
        re2.compile(pattern, _QUIET)
    except re2.error as error:
        reason = error.args[0]
        return reason.decode(errors="replace") if isinstance(reason, bytes) else str(reason)
    return ""


def _shaped(given: Fields, name: str, shape: re.Pattern[str], described: str) -> str:
    value = given.text(name)
    if not shape.fullmatch(value):
        given.fail(name, f"expected {described}")
    return value
