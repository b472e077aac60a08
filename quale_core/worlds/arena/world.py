"""What the worlds on a grid share behind the World interface."""

from abc import abstractmethod
from functools import cache
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from quale_core.jit.records import Floats, Ints, Rows
from quale_core.worlds.arena import behaviour
from quale_core.worlds.arena.bodies import COLUMNS
from quale_core.worlds.arena.settings import ArenaSettings, Distribution
from quale_core.worlds.arena.start import bytes_per_arena, new_arenas, paint_food
from quale_core.worlds.arena.state import Arenas, Ground, Lineage
from quale_core.worlds.world import World

_SPIRAL_RADIUS = 24


class ArenaWorld(World):
    """A scenario is the seed of an arena. Nothing solves these worlds: there is only doing better."""

    is_arena = True
    columns = COLUMNS
    population_metrics = behaviour.POPULATION_METRICS
    confounded = ("food_alignment",)
    settings: ArenaSettings
    clones = 1  # the bodies that each founder starts with
    sight = 0  # how far around a body the canvas shows it sensing

    def __init__(
        self, settings: ArenaSettings, water: int = 0, water_regrowth: float = 0.0, poison: float = 0.0
    ) -> None:
        self.settings, self.ticks = settings, settings.ticks
        self.ground = Ground(
            settings.width,
            settings.height,
            settings.ticks,
            (settings.food, water),
            (settings.regrowth, water_regrowth),
            poison,
            get_args(Distribution).index(settings.distribution),
            settings.patch_spread,
            settings.drift,
            _spiral(),
        )
        self.bytes_per_episode = bytes_per_arena(self.ground, self.most_bodies(self.founders))

    @abstractmethod
    def most_bodies(self, founders: int) -> int:
        """How many rows an arena can ever need."""

    @abstractmethod
    def tallies(self, lineages: Rows[Lineage]) -> tuple[list[Any], list[Any]]:
        """The columns of the terms, and of the metrics that follow the behaviour metrics."""

    def validation(self, seed: int) -> Ints:
        return np.random.default_rng([seed, 0]).integers(2**53, size=self.settings.scenarios)

    def training(self, seed: int, generation: int) -> Ints:
        return np.random.default_rng([seed, 1, generation]).integers(2**53, size=self.settings.scenarios)

    def scenario_name(self, scenario: int) -> str:
        return f"Arena {scenario % 0x10000:04X}"

    def start(self, scenarios: Ints, founders: int = 1) -> Arenas:
        rows = self.most_bodies(founders)
        return new_arenas(self.ground, scenarios, founders, self.clones, rows, self.settings.patches)

    def measure(self, state: Arenas) -> Floats:
        lineages = state.lineages.copy()
        behaviour.add_the_living(state, lineages)
        terms, metrics = self.tallies(lineages)
        return np.column_stack([*terms, *behaviour.behaviour_of(lineages), *metrics])

    def measure_population(self, measures: Floats) -> list[float]:
        return [behaviour.diversity(measures[:, len(self.terms) :], len(self.ports.outputs))]

    def row_of(self, state: Arenas, agent: int) -> int | None:
        living = state.order[0, : state.arenas[0].living]
        rows = living[state.bodies["id"][living] == agent]
        return int(rows[0]) if len(rows) else None

    def paint(self, state: Arenas, x: int, y: int, present: bool) -> None:
        if 0 <= x < self.ground.width and 0 <= y < self.ground.height:
            paint_food(state, x, y, present)

    def solved(self, measures: Floats) -> Any:
        return np.zeros(measures.shape[:-1], np.bool_)


@cache
def _spiral() -> NDArray[np.int32]:
    span = range(-_SPIRAL_RADIUS, _SPIRAL_RADIUS + 1)
    offsets = sorted((x * x + y * y, y, x) for y in span for x in span if 0 < x * x + y * y <= _SPIRAL_RADIUS**2)
    return np.array([(x, y) for _, y, x in offsets], np.int32)
