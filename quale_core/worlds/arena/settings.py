"""The settings that every world on a grid has."""

from typing import Annotated, Literal

from quale_core.files.declaration import AnyCase, Declaration, Real, Whole, setting
from quale_core.worlds.world import MAX_TICKS

MAX_SIDE = 2000
MAX_CELLS = MAX_SIDE**2

Distribution = Literal["uniform", "patches", "gradient", "drifting"]


class ArenaSettings(Declaration):
    kind: str
    width: Whole = setting(20, "From west to east.", "cells", ge=2, le=MAX_SIDE)
    height: Whole = setting(20, "From south to north.", "cells", ge=2, le=MAX_SIDE)
    ticks: Whole = setting(300, "The longest episode.", "ticks", ge=1, le=MAX_TICKS)
    scenarios: Whole = setting(
        3, "Arenas drawn for each generation. As many fixed ones decide the champion.", ge=1, le=100_000
    )
    food: Whole = setting(60, "Placed at the start, and the level that regrowth restores.", "items", ge=0, le=MAX_CELLS)
    regrowth: Real = setting(1.0, "Food added each tick; fractions accumulate.", "items", ge=0, le=MAX_CELLS)
    distribution: Annotated[Distribution, AnyCase] = setting(
        "uniform", "Where food grows: anywhere, in patches, more toward the east, or in patches that move."
    )
    patches: Whole = setting(3, "How many patches there are.", ge=1, le=1000)
    patch_spread: Real = setting(1.5, "The standard deviation of food around its patch.", "cells", gt=0, le=MAX_SIDE)
    drift: Real = setting(0.05, "How far a drifting patch moves in a tick.", "cells", ge=0, le=1)
