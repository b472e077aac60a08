"""The table behind the World interface."""

from typing import Any

import numpy as np

from quale_core.genome.packed import Ports
from quale_core.jit.records import Floats, Ints, new_rows
from quale_core.worlds.cast import Cast, Span
from quale_core.worlds.table import rules
from quale_core.worlds.table.rules import TALLY, Table, Tallies
from quale_core.worlds.table.settings import TableSettings
from quale_core.worlds.world import World


class TableWorld(World):
    """Its one scenario goes through the rows in order, so a recurrent network can learn a sequence."""

    terms = rules.TERMS
    metrics = rules.METRICS
    bytes_per_episode = TALLY.itemsize
    settings: TableSettings

    def __init__(self, settings: TableSettings) -> None:
        self.settings = settings
        self.ports = Ports(settings.inputs, settings.outputs)
        self.columns = tuple(f"target_{name}" for name in settings.outputs)
        self.ticks = len(settings.rows)
        rows, split = np.array(settings.rows), len(settings.inputs)
        self.table = Table(rows[:, :split].copy(), rows[:, split:].copy())
        self._error = [*self.terms, *self.metrics].index(settings.solved_by)

    def scenario_name(self, scenario: int) -> str:
        return "All rows"

    def start(self, scenarios: Ints, founders: int = 1) -> Tallies:
        return Tallies(new_rows(len(scenarios), TALLY))

    def advance(self, state: Tallies, cast: Cast, span: Span) -> bool:
        return rules.advance_tallies(self.table, state, cast, span)

    def measure(self, state: Tallies) -> Floats:
        return rules.measure_tallies(self.table, state)

    def solved(self, measures: Floats) -> Any:
        return measures.T[self._error] < self.settings.tolerance

    def describe(self, measures: Floats) -> str:
        return f"mean error {measures[1]:.3g}, largest {measures[2]:.3g}"
