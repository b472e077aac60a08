"""The `[world]` table of a survival experiment."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from quale_core.errors import QualeError
from quale_core.files.declaration import AnyCase, Chance, Real, Whole, setting
from quale_core.worlds.arena.settings import MAX_CELLS, MAX_SIDE, ArenaSettings


class SurvivalSettings(ArenaSettings):
    kind: Annotated[Literal["survival"], AnyCase] = setting("survival", "Which world this is.")
    agents: Whole = setting(1, "How many agents share an arena, all with the same genome.", ge=1, le=1000)
    water: Whole = setting(
        20, "Placed anywhere at the start, and the level that regrowth restores.", "items", ge=0, le=MAX_CELLS
    )
    water_regrowth: Real = setting(1.0, "Water added each tick.", "items", ge=0, le=MAX_CELLS)
    hunger: Real = setting(0.01, "How much hunger rises in a tick. It kills at 1.", ge=0)
    thirst: Real = setting(0.01, "How much thirst rises in a tick. It kills at 1.", ge=0)
    meal: Real = setting(0.4, "How much hunger an item of food takes away.", ge=0)
    drink: Real = setting(0.4, "How much thirst an item of water takes away.", ge=0)
    poison: Chance = setting(0.0, "The share of food that is harmful. Only the cue sensor tells which.")
    harm: Real = setting(0.4, "How much hunger a harmful item adds.", ge=0)
    food_sight: Whole = setting(MAX_SIDE, "How far away food can be sensed.", "cells", ge=0, le=2 * MAX_SIDE)
    peer_sight: Whole = setting(MAX_SIDE, "How far away another agent can be sensed.", "cells", ge=0, le=2 * MAX_SIDE)

    @model_validator(mode="after")
    def _check_room(self) -> Self:
        if self.agents > (cells := self.width * self.height):
            raise QualeError(f"agents is {self.agents:,}, but the arena has only {cells:,} cells.")
        return self
