"""What `fixtures/programs.toml` says about a program, which its source cannot."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from errorkb.assets import FIXTURES


@dataclass(frozen=True)
class StandIns:
    """The fixture explains each field."""

    entries: tuple[str, ...] = ()
    entries_by_model: tuple[str, ...] = ()
    hardware_name: str = ""
    hardware: Mapping[str, Any] = field(default_factory=dict)
    model_config: Mapping[str, str] = field(default_factory=dict)
    model_flags: tuple[str, ...] = ()
    results: Mapping[str, Any] = field(default_factory=dict)
    unknown: tuple[str, ...] = ()
    images: Mapping[str, list[str]] = field(default_factory=dict)
    logged_arguments: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def calls(self) -> frozenset[str]:
        return frozenset({*self.hardware, *self.model_config, *self.results})


@cache
def known_programs() -> dict[str, StandIns]:
    """By top-level package."""
    text = (FIXTURES / "programs.toml").read_text(encoding="utf-8")
    return {name: StandIns(**fields) for name, fields in tomllib.loads(text).items()}


def stand_ins_for(module: str) -> StandIns:
    return known_programs().get(module.partition(":")[0].partition(".")[0], StandIns())
