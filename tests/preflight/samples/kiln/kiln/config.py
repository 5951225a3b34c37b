import os
from typing import Literal

from pydantic import Field
from pydantic.dataclasses import dataclass


@dataclass
class FiringConfig:
    heat: int = 900
    """The peak temperature, in degrees."""
    shelves: int = 1
    """How many shelves share the pots between them."""
    pots: int = 12
    damper: float = 0.5
    glaze: Literal["matt", "gloss"] = "matt"
    fan: bool = True
    vents: int = 1
    soak: int = 0

    def __post_init__(self):
        if self.pots % self.shelves:
            raise ValueError(f"{self.pots} pots cannot be spread over {self.shelves} shelves")
        if self.heat > 1300 and os.environ.get("KILN_ALLOW_HOT") != "1":
            raise ValueError(f"a heat of {self.heat} would melt the kiln")
        Airflow(opening=self.damper)

    def check(self):
        if self.shelves > 1:
            assert not self.fan, "the fan must be off with several shelves"
        assert self.vents <= 4, "at most 4 vents"
        assert self.soak >= 0, "the soak must not be negative"

    def never_called(self):
        raise ValueError(f"{self.heat} is checked off the way")


@dataclass
class Airflow:
    opening: float = Field(default=0.5, gt=0, le=1)
