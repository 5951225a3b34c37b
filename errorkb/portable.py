"""Quick pickling, for values that pass between processes by the hundred thousand."""

from typing import Any, ClassVar


class Portable:
    """A base for a dataclass with slots, whose own pickling lists its fields for each object."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]]

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), tuple([getattr(self, name) for name in self.__match_args__])
