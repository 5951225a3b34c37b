"""The template itself, and the form in which it is stored."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from errorkb.portable import Portable

UNKNOWN = "value"

StoredPart = str | dict[str, str]


@dataclass(frozen=True, slots=True)
class Hole(Portable):
    """A value in a message, named by its source expression.

    `conversion` ("r") and `spec` (".2f") are Python's, whichever language formatted the value.
    """

    name: str = UNKNOWN
    conversion: str = ""
    spec: str = ""


Part = str | Hole


@dataclass(frozen=True, slots=True)
class Template(Portable):
    """Build one with `of`, so that no literal is empty and no two are adjacent."""

    parts: tuple[Part, ...] = ()

    @classmethod
    def of(cls, parts: Iterable[Part]) -> Self:
        joined: list[Part] = []
        for part in parts:
            if isinstance(part, str) and joined and isinstance(joined[-1], str):
                joined[-1] += part
            elif part:
                joined.append(part)
        return cls(tuple(joined))

    @property
    def literals(self) -> tuple[str, ...]:
        return tuple(part for part in self.parts if isinstance(part, str))

    @property
    def holes(self) -> tuple[Hole, ...]:
        return tuple(part for part in self.parts if isinstance(part, Hole))

    @property
    def literal_length(self) -> int:
        return sum(map(len, self.literals))

    @property
    def has_words(self) -> bool:
        """False for "{a}: {b}", which any line could be."""
        return any(character.isalnum() for literal in self.literals for character in literal)

    @property
    def key(self) -> str:
        """The same for templates that differ only in hole names and white space."""
        shape = "".join(part if isinstance(part, str) else "\0" for part in self.parts)
        squeezed = "".join(shape.split()).encode(errors="replace")
        return hashlib.sha256(squeezed).hexdigest()[:16]

    def spell(self, language: str = "python") -> str:
        """Schema 2's `errorMessage`. Literal braces stay single, so it cannot be parsed back."""
        opening = "{" if language == "python" else "${"
        return "".join(
            part if isinstance(part, str) else f"{opening}{part.name}}}" for part in self.parts
        )

    def render(self, values: Sequence[str]) -> str:
        """The message with one ready-formatted value for each hole, in order."""
        if len(values) != len(self.holes):
            raise ValueError(f"{len(self.holes)} holes but {len(values)} values")
        remaining = iter(values)
        return "".join(part if isinstance(part, str) else next(remaining) for part in self.parts)

    def to_json(self) -> list[StoredPart]:
        return [part if isinstance(part, str) else _stored(part) for part in self.parts]

    @classmethod
    def from_json(cls, stored: Iterable[StoredPart]) -> Self:
        return cls(tuple(part if isinstance(part, str) else Hole(**part) for part in stored))


def _stored(hole: Hole) -> dict[str, str]:
    fields = {"name": hole.name, "conversion": hole.conversion, "spec": hole.spec}
    return {field: value for field, value in fields.items() if value}
