"""What files declare about settings, and where inputs come from. All of it can be pickled."""

from dataclasses import dataclass, field
from typing import NamedTuple

from errorkb.checks.expression.tree import Node, Scalar
from errorkb.checks.model import InputKind
from errorkb.portable import Portable


class ValueOrigin(NamedTuple):
    """Where a value is read from, as far as its own file can tell."""

    # "attribute", "parameter" or "environment".
    kind: str
    # An attribute's root's possible classes, or a parameter's qualified function.
    owners: tuple[str, ...]
    # The root's name, then each attribute.
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class FieldFact(Portable):
    kind: InputKind | None = None
    nullable: bool = False
    classes: tuple[str, ...] = ()
    doc: str = ""
    default: Scalar = None
    choices: tuple[Scalar, ...] = ()
    rules: tuple[Node, ...] = ()
    # Declared on the field itself, as SGLang's ServerArgs does.
    flag: str = ""
    aliases: tuple[str, ...] = ()
    # The namespaces through which it is also read: `get_parallel().tp_size`.
    groups: tuple[str, ...] = ()
    # Computed by the class, not given to it.
    internal: bool = False
    # As a setting's page shows it. Only a class that may hold settings has the texts.
    line: int = 0
    annotation: str = ""
    default_text: str = ""
    bounds: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class ClassFact(Portable):
    name: str
    path: str
    bases: tuple[str, ...]
    # A dataclass or the like, whose fields are its constructor's parameters.
    is_record: bool
    fields: dict[str, FieldFact] = field(default_factory=dict)
    # Attributes that `__init__` only copies from somewhere.
    copies: dict[str, ValueOrigin] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class FlagFact:
    names: tuple[str, ...]
    dest: str
    path: str
    # The class or function whose field or parameter it fills, where the source says so.
    owner: str = ""
    doc: str = ""
    choices: tuple[Scalar, ...] = ()


@dataclass(frozen=True, slots=True)
class EnvironmentFact:
    name: str


@dataclass(frozen=True, slots=True)
class ExportFact:
    """Names that a package's `__init__.py` offers."""

    path: str
    names: frozenset[str]
