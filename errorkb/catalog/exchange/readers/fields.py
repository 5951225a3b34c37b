"""Reading an untrusted object so that a fault is named by place and field.

DRF's serializers do this too, at over a millisecond a record; an import holds 150,000.
"""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Any, NoReturn

from errorkb.errors import InputError
from errorkb.text import shorten, storable

_LARGEST_NUMBER = 2**31 - 1


class FieldError(InputError):
    pass


class Fields:
    """Null counts as absent. A reader given no default requires its field."""

    def __init__(self, data: object, place: str) -> None:
        if not isinstance(data, dict):
            raise FieldError(f"{place}: expected an object, got {_shown(data)}")
        self.data: dict[str, Any] = data
        self.place = place

    def fail(self, name: str, problem: str) -> NoReturn:
        raise FieldError(f"{self.place}, field {name}: {problem}")

    def only(self, known: Collection[str]) -> None:
        for name in sorted(self.data.keys() - known, key=str):
            self.fail(_shown(name), "is not a known field")

    def text(self, name: str, *, default: str | None = None, limit: int | None = None) -> str:
        value = self.data.get(name)
        if not isinstance(value, str):
            value = str(self._typed(name, str, "text", default))
        if default is None and not value.strip():
            self.fail(name, "is empty")
        if limit and len(value) > limit:
            self.fail(name, f"is longer than {limit:,} characters")
        return storable(value)

    def choice(self, name: str, allowed: Collection[str], *, default: str | None = None) -> str:
        value = self.text(name, default=default)
        if value != default and value not in allowed:
            self.fail(name, f"expected one of {', '.join(allowed)}; got {_shown(value)}")
        return value

    def number(self, name: str, *, largest: int = _LARGEST_NUMBER) -> int:
        value: int = self._typed(name, int, "a whole number", 0)
        if not 0 <= value <= largest:
            self.fail(name, f"expected a number from 0 to {largest:,}")
        return value

    def flag(self, name: str, *, default: bool = False) -> bool:
        return bool(self._typed(name, bool, "true or false", default))

    def moment(self, name: str) -> datetime:
        value = self.text(name)
        try:
            moment = datetime.fromisoformat(value)
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        except (ValueError, OverflowError):
            self.fail(name, f"expected an ISO 8601 time, got {_shown(value)}")

    def items(self, name: str) -> list[Any]:
        return list(self._typed(name, list, "a list", []))

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(self._all_text(name, self.items(name)))

    def mapping(self, name: str) -> Mapping[str, str]:
        value = self._typed(name, dict, "an object", {})
        keys, values = self._all_text(name, value), self._all_text(name, value.values())
        return dict(zip(keys, values, strict=True))

    def _all_text(self, name: str, values: Collection[object]) -> list[str]:
        texts = []
        for value in values:
            if not isinstance(value, str):
                self.fail(name, f"expected only text in it, got {_shown(value)}")
            texts.append(storable(value))
        return texts

    def _typed(self, name: str, kind: type, described: str, default: object) -> Any:
        value = self.data.get(name)
        if value is None:
            if default is None:
                self.fail(name, "is missing")
            return default
        if type(value) is not kind:
            self.fail(name, f"expected {described}, got {_shown(value)}")
        return value


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return shorten(repr(value), 60)
