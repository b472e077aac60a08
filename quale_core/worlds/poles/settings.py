"""The `[world]` table of a poles experiment."""

from typing import Annotated, Literal

from quale_core.files.declaration import AnyCase, Declaration, Real, Whole, setting
from quale_core.worlds.world import MAX_TICKS


class PolesSettings(Declaration):
    kind: Annotated[Literal["poles"], AnyCase] = setting("poles", "Which world this is.")
    ticks: Whole = setting(100_000, "The longest run. A tick is 0.02 s.", "ticks", ge=1, le=MAX_TICKS)
    blind: bool = setting(
        False, "Hide the speed and the spins. A solution must then also last 100,000 ticks and generalise."
    )
    start_angle: Real = setting(1.0, "The long pole's lean at the start.", "°", ge=-36, le=36)
