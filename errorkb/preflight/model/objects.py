"""The walked program's functions, classes, instances and modules."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from errorkb.preflight.model.values import ABSENT, UNKNOWN, Value

FunctionNode: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Keywords: TypeAlias = dict[str, Value]
# In a call's keywords: it may have others too, which are not known.
OTHER_KEYWORDS = "**"


class SourceLine(NamedTuple):
    path: str
    line: int


class External(NamedTuple):
    """Something outside the stored source, by its dotted name: `int`, `torch.dtype`."""

    name: str


class TypeHint(NamedTuple):
    """`list[int]`, `Literal["a"]` or `int | None`."""

    origin: Value
    args: tuple[Value, ...]


class Deferred:
    """An import or a module's variable, worked out when first read."""

    __slots__ = ("compute",)

    def __init__(self, compute: Callable[[], Value]) -> None:
        self.compute = compute


class Variables:
    """The names of a module, class body, call or comprehension."""

    __slots__ = ("attributes", "cls", "module", "outer", "parent", "region")

    def __init__(self, module: "ModuleValue", parent: "Variables | None", region: int) -> None:
        self.attributes: dict[str, Value] = {}
        self.module = module
        self.parent = parent
        self.region = region
        # The class, for a class's body.
        self.cls: ClassValue | None = None
        # Names declared `global` or `nonlocal`, with where they live.
        self.outer: dict[str, Variables] | None = None


class ModuleValue:
    def __init__(self, name: str, path: str) -> None:
        self.name = name
        self.path = path
        self.variables = Variables(self, None, 0)
        # The modules of its `from … import *` statements.
        self.starred: list[str] = []
        # The names of the functions that it has defined so far.
        self.functions: set[str] = set()


@dataclass(eq=False, slots=True)
class FunctionValue:
    node: FunctionNode
    closure: Variables
    name: str
    owner: "ClassValue | None" = None
    # "method", "classmethod", "staticmethod" or "property".
    binding: str = "method"
    is_context_manager: bool = False
    # An inner function's defaults, which are worked out where it is defined.
    defaults: dict[ast.expr, Value] = field(default_factory=dict)
    # Results by arguments, where the program caches them.
    cache: dict[Any, Value] | None = None
    attributes: dict[str, Value] = field(default_factory=dict)
    region: int = 0


@dataclass(eq=False, slots=True)
class RecordField:
    """An annotated name in a class's body."""

    name: str
    node: ast.AnnAssign
    variables: Variables
    doc: str = ""
    hint: Value = ABSENT

    @property
    def place(self) -> SourceLine:
        return SourceLine(self.variables.module.path, self.node.lineno)


@dataclass(eq=False, slots=True)
class ClassValue:
    name: str
    place: SourceLine
    module: str
    # Its ancestors in the order of lookup. The last ones may be external or unknown.
    ancestors: list[Value]
    attributes: dict[str, Value] = field(default_factory=dict)
    fields: dict[str, RecordField] = field(default_factory=dict)
    # "dataclass", "pydantic" or "enum", if it is one.
    kind: str = ""
    # Pydantic's `extra="forbid"` and the like.
    options: dict[str, Any] = field(default_factory=dict)
    members: "dict[str, EnumMember]" = field(default_factory=dict)
    region: int = 0

    def lineage(self) -> list["ClassValue"]:
        return [self, *(each for each in self.ancestors if isinstance(each, ClassValue))]

    def all_fields(self) -> dict[str, RecordField]:
        return {name: each for cls in self.lineage()[::-1] for name, each in cls.fields.items()}


class Instance:
    __slots__ = ("attributes", "cls", "is_open", "region")

    def __init__(self, cls: ClassValue | External, region: int, /, **attributes: Value) -> None:
        self.cls = cls
        self.region = region
        self.attributes: dict[str, Value] = attributes
        # Whether code that was not followed may have added to it.
        self.is_open = False

    def external_bases(self) -> list[str]:
        bases = [self.cls] if isinstance(self.cls, External) else self.cls.ancestors
        return [each.name for each in bases if isinstance(each, External)]


class EnumMember(Instance):
    __slots__ = ("raw",)
    # The string or number that it equals, if its enum derives from one.
    raw: Value

    def __eq__(self, other: object) -> bool:
        return self is other or (self.raw is not ABSENT and bool(self.raw == other))

    def __hash__(self) -> int:
        return id(self) if self.raw is ABSENT else hash(self.raw)


@dataclass(eq=False, slots=True)
class Bound:
    """A function with its first arguments: a method, or `functools.partial`."""

    function: Value
    args: tuple[Value, ...]
    keywords: Keywords = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Native:
    """A function of ours that stands for one of Python's or a library's."""

    function: Callable[..., Value]


@dataclass(eq=False, slots=True)
class SuperValue:
    after: ClassValue
    receiver: Value


@dataclass(eq=False, slots=True)
class Thrown:
    """An exception."""

    # The names of its class and of that class's ancestors, its own first.
    lineage: tuple[str, ...]
    message: Value = UNKNOWN
