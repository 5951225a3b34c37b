"""Keeps a log's secrets out of a reply that is going to be posted or sent."""

import dataclasses
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache
from typing import Any, TypeVar, get_type_hints

from errorkb.logs.redaction.masker import Masker
from errorkb.logs.redaction.spans import MASK
from errorkb.reply import NOT_FROM_LOG, LoggedValue, ReplyPart

Part = TypeVar("Part", bound=ReplyPart)


def masked(reply: Part, secrets: Iterable[str] = ()) -> Part:
    """`secrets` are those learnt from the rest of the log, which the reply may quote bare."""
    masker = Masker(texts_of(reply), secrets)

    def mask(text: str) -> str:
        # A message's hole may hold only a part of a secret, such as what follows a colon.
        return MASK if masker.is_part_of_a_secret(text) else masker.mask(text)

    return with_text_changed(reply, mask)


def texts_of(part: ReplyPart) -> list[str]:
    """All of its text that may come from the log."""
    texts = []

    def note(text: str) -> str:
        texts.append(text)
        return text

    with_text_changed(part, note)
    return texts


def with_text_changed(part: Part, change: Callable[[str], str]) -> Part:
    """A copy in which `change` was applied to all text that may come from the log."""
    changed: Part = _changed(part, change)
    return changed


def _changed(value: Any, change: Callable[[str], str]) -> Any:
    match value:
        case Enum():
            return value
        case str():
            return change(value)
        case tuple() | list():
            return type(value)(_changed(item, change) for item in value)
        case dict():
            return {key: _changed_input(item, change) for key, item in value.items()}
        case LoggedValue():
            return _changed_value(value, change)
        case ReplyPart():
            return value.replace(**_changed_fields(value, change))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.replace(value, **_changed_fields(value, change))
    return value


def _changed_value(logged: LoggedValue, change: Callable[[str], str]) -> LoggedValue:
    """The source's name for a value may be all that shows it to be secret: f"Bad {api_key}"."""
    label = f"{logged.name}="
    is_secret = logged.name.isidentifier() and change(label + logged.value) == label + MASK
    return logged.replace(value=MASK if is_secret else change(logged.value))


def _changed_input(value: Any, change: Callable[[str], str]) -> Any:
    """A check reads a numeric secret as a number."""
    is_secret_number = isinstance(value, int) and change(str(value)) == MASK
    return MASK if is_secret_number else _changed(value, change)


def _changed_fields(value: Any, change: Callable[[str], str]) -> dict[str, Any]:
    kind: type = type(value)
    return {name: _changed(getattr(value, name), change) for name in _fields_from_log(kind)}


@cache
def _fields_from_log(kind: type) -> list[str]:
    hints = get_type_hints(kind, include_extras=True)
    return [
        name
        for name, hint in hints.items()
        if not any(mark is NOT_FROM_LOG for mark in getattr(hint, "__metadata__", ()))
    ]
