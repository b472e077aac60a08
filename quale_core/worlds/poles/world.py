"""The poles behind the World interface."""

import math
from itertools import product
from typing import Any

import numpy as np

from quale_core.genome.packed import Ports
from quale_core.jit.records import Floats, Ints
from quale_core.worlds.cast import Cast, Span
from quale_core.worlds.poles import rules
from quale_core.worlds.poles.rules import CART, WINDOW, Carts
from quale_core.worlds.poles.settings import PolesSettings
from quale_core.worlds.world import Trial, World

_ENDURANCE, _FIRST_START = 1, 2
_START_RANGES = (2.16, 1.35, math.radians(3.6), math.radians(8.6))
_START_SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)
_STARTS_NEEDED = 200


class PolesWorld(World):
    """Scenario 0 is the task. The rest are the exam: the same start for 100,000 ticks, then 625 others."""

    terms = rules.TERMS
    metrics = rules.METRICS
    columns = rules.COLUMNS
    bytes_per_episode = CART.itemsize + 8 * WINDOW
    settings: PolesSettings

    def __init__(self, settings: PolesSettings) -> None:
        self.settings = settings
        self.ports = Ports(rules.BLIND_SENSORS if settings.blind else rules.SENSORS, ("force",))
        self.ticks = settings.ticks
        self.has_exam = settings.blind
        usual = (0, 0, math.radians(settings.start_angle), 0, 0, 0, 0)
        others = product(*([(2 * share - 1) * reach for share in _START_SHARES] for reach in _START_RANGES))
        starts = [(*usual, settings.ticks), (*usual, 100_000), *((*start, 0, 0, 0, 1000) for start in others)]
        self._starts = np.array(starts, CART)

    def scenario_name(self, scenario: int) -> str:
        return f"From {self.settings.start_angle:g}°"

    def start(self, scenarios: Ints, founders: int = 1) -> Carts:
        return Carts(self._starts.take(scenarios), np.zeros((len(scenarios), WINDOW)))

    def advance(self, state: Carts, cast: Cast, span: Span) -> bool:
        return rules.advance_carts(self.settings.blind, state, cast, span)

    def measure(self, state: Carts) -> Floats:
        return rules.measure_carts(state)

    def solved(self, measures: Floats) -> Any:
        return measures.T[0] == 1

    def passes_exam(self, trial: Trial) -> bool:
        if not self.solved(trial(np.array([_ENDURANCE]))).all():
            return False
        return bool(self.solved(trial(np.arange(_FIRST_START, len(self._starts)))).sum() >= _STARTS_NEEDED)

    def describe(self, measures: Floats) -> str:
        return f"balanced for {'all ' if self.solved(measures) else ''}{measures[2]:,.0f} ticks"
