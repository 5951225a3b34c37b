"""Keeps a log's secrets out of a reply that is going to be posted or sent."""

import dataclasses
import re
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any, get_type_hints

from errorkb.logs.redaction import MASK, redact
from errorkb.reply import NOT_FROM_LOG, Reply, ReplyPart

_WORD = re.compile(r"""[^\s"'`,;=:@&()\[\]{}<>]+""")


def masked(reply: Reply) -> Reply:
    secrets = {secret for finding in reply.findings for secret in _secrets(finding.text)}

    def mask(text: str) -> str:
        if text in secrets:
            return MASK
        return _WORD.sub(lambda word: _masked_word(word[0], secrets), redact(text))

    result: Reply = _with_text_changed(reply, mask)
    return result


def _with_text_changed(value: Any, change: Callable[[str], str]) -> Any:
    """A copy in which `change` was applied to all text that may come from the log."""
    if isinstance(value, str) and not isinstance(value, Enum):
        return change(value)
    if isinstance(value, tuple | list):
        return type(value)(_with_text_changed(item, change) for item in value)
    if isinstance(value, dict):
        return {key: _with_text_changed(item, change) for key, item in value.items()}
    if not (isinstance(value, ReplyPart) or dataclasses.is_dataclass(value)):
        return value
    names = _fields_from_log(type(value))  # type: ignore[arg-type]
    changed = {name: _with_text_changed(getattr(value, name), change) for name in names}
    if isinstance(value, ReplyPart):
        return value.replace(**changed)
    return dataclasses.replace(value, **changed)  # type: ignore[type-var]


@cache
def _fields_from_log(kind: type) -> list[str]:
    hints = get_type_hints(kind, include_extras=True)
    return [
        name
        for name, hint in hints.items()
        if not any(mark is NOT_FROM_LOG for mark in getattr(hint, "__metadata__", ()))
    ]


def _secrets(text: str) -> set[str]:
    """Values, checks and advice quote a secret without the "password=" that gives it away."""
    return _words(text) - _words(redact(text))


def _words(text: str) -> set[str]:
    return {word.rstrip(".") for word in _WORD.findall(text)} - {""}


def _masked_word(word: str, secrets: set[str]) -> str:
    stem = word.rstrip(".…")
    is_cut = "…" in word and any(secret.startswith(stem) for secret in secrets)
    # The "a" of a@example.com must not blot out that word in the advice.
    is_secret = len(stem) > 2 and (is_cut or stem in secrets)
    return MASK + word.removeprefix(stem) if is_secret else word
