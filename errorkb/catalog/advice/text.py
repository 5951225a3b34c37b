"""The content of a piece of advice, whoever wrote it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from errorkb.catalog.exchange.readers.fields import Fields
from errorkb.vocabulary import Nature, Retry

STRATEGIES = ("try-catch", "type-guard", "validation", "retry", "fallback")
RETRIES = tuple(map(str, Retry))

_CHOICES = {"strategy": STRATEGIES, "retry": RETRIES, "nature": tuple(Nature)}
_PROSE = ("meaning", "triggers", "situations")
_PROSE_LISTS = ("solutions", "prevention", "look_next")


@dataclass(frozen=True, slots=True)
class AdviceText:
    """Plain text in which `backticks` mark code and `{hole name}` quotes the log's value."""

    meaning: str = ""
    triggers: str = ""
    situations: str = ""
    solutions: tuple[str, ...] = ()
    example_fix: str = ""
    strategy: str = ""
    validation_code: str = ""
    type_guard: str = ""
    try_catch: str = ""
    prevention: tuple[str, ...] = ()
    look_next: tuple[str, ...] = ()
    retry: str = ""
    nature: str = ""
    family: str = ""
    tags: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    # For the check's suggestions: what a user calls an input, and inputs not to propose.
    rename_inputs: Mapping[str, str] = field(default_factory=dict)
    never_suggest: tuple[str, ...] = ()
    # The language model that generated it.
    model: str = ""
    # The message that it was written for, where that is another wording of this one.
    written_for: str = ""

    @classmethod
    def read(cls, given: Fields) -> Self:
        """From untrusted data, whose faults are named by field."""
        values: dict[str, Any] = {}
        for each in fields(cls):
            if each.name in _CHOICES:
                values[each.name] = given.choice(each.name, _CHOICES[each.name], default="")
            elif each.default == ():
                values[each.name] = given.texts(each.name)
            elif each.name == "rename_inputs":
                values[each.name] = given.mapping(each.name)
            else:
                limit = 255 if each.name == "family" else None
                values[each.name] = given.text(each.name, default="", limit=limit).rstrip()
        return cls(**values)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in stored.items()
        }
        return cls(**values)

    def to_json(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name in self.__slots__
            if (value := getattr(self, name))
        }

    def quoting(self, values: Mapping[str, str]) -> Self:
        """With each `{name}` replaced by its value, in one pass so that values stay text."""
        if not values:
            return self
        placeholder = re.compile(r"\$?\{(" + "|".join(map(re.escape, values)) + r")\}")

        def fill(text: str) -> str:
            return placeholder.sub(lambda found: values[found[1]], text)

        filled: dict[str, Any] = {name: fill(getattr(self, name)) for name in _PROSE}
        filled |= {name: tuple(map(fill, getattr(self, name))) for name in _PROSE_LISTS}
        return replace(self, **filled)
