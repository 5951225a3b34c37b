"""What a front allows a diagnosis to look up, and what it knows of the user's environment."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class LookupOptions:
    # Without it, a diagnosis uses only what earlier lookups have kept.
    online: bool = False
    # Whether a release that the log names may be added to the catalog.
    may_scan: bool = True
    # Installed versions by distribution. They outrank any that the log lists.
    versions: Mapping[str, str] = field(default_factory=dict)
    # The pins of the deployment that the user named. Any version in the log outranks them.
    pinned: Mapping[str, str] = field(default_factory=dict)
    # The distributions that the user's own project depends on.
    declared: Iterable[str] = ()
    # Why a lookup that was asked for is not allowed, as a note for the reply.
    refusal: str = ""
    # Is told each step as a short sentence, from any thread.
    progress: Callable[[str], None] = lambda step: None


OFFLINE = LookupOptions()
