"""The `[world]` table of a grid experiment."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from quale_core.errors import QualeError
from quale_core.files.declaration import AnyCase, Real, Whole, setting
from quale_core.worlds.arena.settings import MAX_SIDE, ArenaSettings


class GridSettings(ArenaSettings):
    kind: Annotated[Literal["grid"], AnyCase] = setting("grid", "Which world this is.")
    founders: Whole = setting(20, "How many genomes share one arena.", ge=1)
    food_energy: Real = setting(0.5, "What an item gives. Energy starts at 1, and is capped there.", ge=0)
    metabolism: Real = setting(0.005, "The energy that a tick costs.", ge=0)
    reproduce_at: Real = setting(0.7, "An organism with this much energy reproduces; above 1, never.", ge=0)
    offspring_share: Real = setting(0.5, "The share of its energy that goes to the offspring.", ge=0, le=1)
    radius: Whole = setting(2, "Of the square window that the density sensors count in.", "cells", ge=1, le=MAX_SIDE)
    frame: Annotated[Literal["body", "world"], AnyCase] = setting(
        "body", "Whether food is sensed as right and ahead, or as east and north."
    )
    eat_on_entry: bool = setting(False, "Whether moving onto food eats it. If not, food blocks the way.")

    @model_validator(mode="after")
    def _check_room(self) -> Self:
        if self.founders > (cells := self.width * self.height):
            raise QualeError(f"founders is {self.founders:,}, but the arena has only {cells:,} cells.")
        return self
