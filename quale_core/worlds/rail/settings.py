"""The `[world]` table of a rail experiment."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from quale_core.errors import QualeError
from quale_core.files.declaration import AnyCase, Declaration, Real, Whole, setting
from quale_core.worlds.world import MAX_TICKS

_MOST_ENTRIES = 100_000


def _pattern(letters: str) -> str:
    if not letters or letters.upper().strip("RG"):
        raise ValueError("should be made of the letters R (red) and G (green)")
    return letters.upper()


Pattern = Annotated[str, AfterValidator(_pattern)]
Metres = Annotated[Real, Field(ge=0)]
Speed = Annotated[Real, Field(gt=0, le=1e6)]


class RailSettings(Declaration):
    kind: Annotated[Literal["rail"], AnyCase] = setting("rail", "Which world this is.")
    length: Real = setting(9000.0, "From the start to the terminus.", "m", gt=0, le=1e12)
    ticks: Whole = setting(1000, "The longest run. A tick is one second.", "ticks", ge=1, le=MAX_TICKS)
    top_speed: Speed = setting(30.0, "The speed at full throttle.", "m/s")
    acceleration: Speed = setting(0.8, "The most speed gained in a tick.", "m/s²")
    braking: Speed = setting(0.7, "The most speed lost in a tick.", "m/s²")
    throttle: Annotated[Literal["continuous", "binary"], AnyCase] = setting(
        "continuous", "Whether the throttle picks any target speed, or only top speed or rest."
    )
    signals: tuple[Metres, ...] = setting(
        (1500.0, 3000.0, 4500.0, 6000.0, 7500.0), "Where the signals stand.", "m", max_length=_MOST_ENTRIES
    )
    aspects: tuple[Pattern, ...] = setting(
        ("RGRGR",),
        "A scenario per pattern of R and G: a letter for each signal, repeating.",
        min_length=1,
        max_length=_MOST_ENTRIES,
    )
    sample: Whole = setting(
        0, "How many of the patterns each generation draws; 0 for all. All decide the champion.", ge=0
    )
    signal_mode: Annotated[Literal["clearing", "static"], AnyCase] = setting(
        "clearing", "Whether a red clears for a train that waits at it, or stays red."
    )
    approach: Metres = setting(200.0, "How near to a red a train must stand for it to clear.", "m")
    wait: Whole = setting(10, "How long it must stand there.", "ticks", ge=1, le=MAX_TICKS)
    after_spad: Annotated[Literal["stop", "continue"], AnyCase] = setting(
        "stop", "Whether passing a red (a SPAD) ends the run."
    )
    stations: tuple[Metres, ...] = setting(
        (2250.0, 5250.0, 8250.0), "The centres of the platforms.", "m", max_length=_MOST_ENTRIES
    )
    platform: Real = setting(100.0, "The length of a platform.", "m", gt=0)
    dwell: Whole = setting(10, "How long at rest with open doors serves a station.", "ticks", ge=1, le=MAX_TICKS)
    limits: tuple[tuple[Metres, Speed], ...] = setting(
        ((0.0, 25.0), (1500.0, 20.0), (3000.0, 30.0), (4500.0, 15.0), (6000.0, 25.0), (7500.0, 20.0)),
        "Speed limits, each as [from, limit]. Before the first, the limit is the top speed.",
        "m, m/s",
        max_length=_MOST_ENTRIES,
    )
    sight: Real = setting(1000.0, "The distance that a distance sensor reads as 1.", "m", gt=0)

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        sections = [start for start, _ in self.limits]
        for name, positions in (("signals", self.signals), ("stations", self.stations), ("limits", sections)):
            for earlier, later in pairwise(positions):
                if later <= earlier:
                    raise QualeError(f"{name} should go along the line in order, but {later:g} follows {earlier:g}.")
        return self
