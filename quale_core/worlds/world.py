"""What a world tells the rest of Quale. It supplies rules only: it knows no weights and draws nothing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from quale_core.files.declaration import Declaration
from quale_core.genome.packed import Ports
from quale_core.jit.records import Floats, Ints
from quale_core.worlds.cast import Cast, Span

MAX_TICKS = 10_000_000

# A named tuple of plain arrays, random state included, so copying it forks the world. Its first array has a row
# per agent.
State = Any
# Plays one genome in the given scenarios, and returns a row of measures for each.
Trial = Callable[[Ints], Floats]


class World(ABC):
    """A scenario is a whole number whose meaning is the world's own: an index, or a seed."""

    settings: Declaration
    ports: Ports
    terms: Mapping[str, str]  # what fitness can be made of, each with a line of help
    metrics: Mapping[str, str]  # what else is measured
    columns: tuple[str, ...]  # what a trace records after each tick
    ticks: int  # the most that an episode of a fixed or drawn scenario lasts
    bytes_per_episode: int
    has_ticks = True  # if not, an episode is scored in one go: nothing to step through, trace or fork
    has_exam = False
    is_arena = False  # whether an episode can hold several agents
    founders = 1  # how many genomes share an episode during evolution
    population_metrics: Mapping[str, str] = {}
    confounded: tuple[str, ...] = ()  # metrics that mean something only beside a random walker's

    @property
    def kind(self) -> str:
        return str(vars(self.settings)["kind"])

    def validation(self, seed: int) -> Ints:
        """The fixed scenarios, which decide the champion."""
        return np.zeros(1, np.int64)

    def training(self, seed: int, generation: int) -> Ints | None:
        """The scenarios drawn for one generation, or None if every generation meets the fixed ones."""
        return None

    @abstractmethod
    def scenario_name(self, scenario: int) -> str: ...

    @abstractmethod
    def start(self, scenarios: Ints, founders: int = 1) -> State:
        """The state before the first tick, with an episode for each entry of `scenarios`."""

    @abstractmethod
    def advance(self, state: State, cast: Cast, span: Span) -> bool:
        """The shared loop, compiled with this world's rules."""

    @abstractmethod
    def measure(self, state: State) -> Floats:
        """A row per episode and founder, at any tick: its terms, then its metrics. A metric may be NaN: missing."""

    def measure_population(self, measures: Floats) -> list[float]:
        return []

    def row_of(self, state: State, agent: int) -> int | None:
        """Where the agent with this id is in the state of one episode, if it is there."""
        return 0

    def paint(self, state: State, x: int, y: int, present: bool) -> None:
        """Put food in a cell of the state of one episode, or take it out. Most worlds have none."""
        raise NotImplementedError

    @abstractmethod
    def solved(self, measures: Floats) -> Any:
        """Whether a row of measures, averaged over scenarios, solves the task. Takes many rows too."""

    def passes_exam(self, trial: Trial) -> bool:
        """A costly further test of a genome that looks solved. Only a generation's best sits it."""
        return True

    @abstractmethod
    def describe(self, measures: Floats) -> str:
        """One episode's behaviour, in a few words."""


def same_kind(one: World, other: World) -> bool:
    """Whether genomes and histories carry over from one to the other."""
    return (one.ports, [*one.terms], [*one.metrics]) == (other.ports, [*other.terms], [*other.metrics])
