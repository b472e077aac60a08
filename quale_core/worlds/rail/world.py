"""The rail behind the World interface."""

from typing import Any

import numpy as np

from quale_core.genome.packed import Ports
from quale_core.jit.records import Floats, Ints, new_rows
from quale_core.worlds.cast import Cast, Span
from quale_core.worlds.rail import measures, rules
from quale_core.worlds.rail.measures import CLASSES, COLUMN
from quale_core.worlds.rail.rules import GREEN, RED, TRAIN, Line, Trains
from quale_core.worlds.rail.settings import RailSettings
from quale_core.worlds.world import World

_ENDINGS = {
    "terminus": "reached the terminus",
    "ended_by_spad": "stopped by a SPAD",
    "held_at_red": "held at a red",
    "out_of_time": "out of time",
}


class RailWorld(World):
    """A scenario is an index into `aspects`."""

    ports = Ports(rules.SENSORS, rules.OUTPUTS)
    terms = measures.TERMS
    metrics = measures.METRICS
    columns = rules.COLUMNS
    settings: RailSettings

    def __init__(self, settings: RailSettings) -> None:
        self.settings = settings
        self.ticks = settings.ticks
        self.line = _line(settings)
        self.bytes_per_episode = TRAIN.itemsize + len(self.line.signals) + len(self.line.stations)
        self._letters = np.frombuffer("".join(settings.aspects).encode(), np.uint8)
        self._lengths = np.array([len(pattern) for pattern in settings.aspects])
        self._offsets = np.cumsum(self._lengths) - self._lengths

    def validation(self, seed: int) -> Ints:
        return np.arange(len(self._lengths))

    def training(self, seed: int, generation: int) -> Ints | None:
        if not 0 < self.settings.sample < len(self._lengths):
            return None
        drawn = np.random.default_rng([seed, generation]).permutation(len(self._lengths))
        return np.sort(drawn[: self.settings.sample])

    def scenario_name(self, scenario: int) -> str:
        return self.settings.aspects[scenario]

    def start(self, scenarios: Ints, founders: int = 1) -> Trains:
        trains = new_rows(len(scenarios), TRAIN)
        trains["signal"] = self.line.signals[0] == 0
        trains["section"] = self.line.sections[0] == 0
        letter = np.arange(len(self.line.signals)) % self._lengths[scenarios, None]
        red = self._letters[self._offsets[scenarios, None] + letter] == ord("R")
        aspects = np.where(red, np.uint8(RED), np.uint8(GREEN))
        aspects[:, -1] = GREEN
        return Trains(trains, aspects, np.zeros((len(scenarios), len(self.line.stations)), np.bool_))

    def advance(self, state: Trains, cast: Cast, span: Span) -> bool:
        return rules.advance_trains(self.line, state, cast, span)

    def measure(self, state: Trains) -> Floats:
        return measures.measure_trains(self.line, state)

    def solved(self, measures: Floats) -> Any:
        column = measures.T
        return (
            (column[COLUMN["terminus"]] == 1)
            & (column[COLUMN["spads"]] == 0)
            & (column[COLUMN["stations"]] == 1)
            & (column[COLUMN["overspeed"]] < 0.05)
            & (column[COLUMN["open_doors"]] < 0.05)
            & (column[COLUMN["arrival_speed"]] < 0.25)
        )

    def describe(self, measures: Floats) -> str:
        ending = [text for name, text in _ENDINGS.items() if measures[COLUMN[name]] == 1]
        behaviour = next(name for name in CLASSES if measures[COLUMN[name]] == 1)
        return ", ".join([*ending, f"classed as {behaviour}"])


def _line(settings: RailSettings) -> Line:
    return Line(
        signals=np.array([*settings.signals, np.inf]),
        stations=np.array([*settings.stations, np.inf]),
        sections=np.array([*(start for start, _ in settings.limits), np.inf]),
        limits=np.array([settings.top_speed, *(limit for _, limit in settings.limits)]),
        length=settings.length,
        ticks=settings.ticks,
        top_speed=settings.top_speed,
        acceleration=settings.acceleration,
        braking=settings.braking,
        binary=settings.throttle == "binary",
        clearing=settings.signal_mode == "clearing",
        approach=settings.approach,
        wait=settings.wait,
        spad_stops=settings.after_spad == "stop",
        half_platform=settings.platform / 2,
        dwell=settings.dwell,
        sight=settings.sight,
    )
