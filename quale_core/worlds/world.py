"""What a world tells the rest of Quale. It supplies rules only: it knows no weights and draws nothing."""

from collections.abc import Mapping
from typing import Any, Protocol

from quale_core.files.declaration import Declaration
from quale_core.genome.packed import Ports
from quale_core.jit.records import Floats, Ints
from quale_core.worlds.loop import Cast, Span

MAX_TICKS = 10_000_000

# A named tuple of plain arrays with a row per agent, random state included. Copying it forks the world.
State = Any


class World(Protocol):
    """A scenario is a whole number whose meaning is the world's own: an index, or a seed."""

    @property
    def settings(self) -> Declaration: ...

    @property
    def ports(self) -> Ports: ...

    @property
    def terms(self) -> Mapping[str, str]:
        """What fitness can be made of, each with a line of help."""

    @property
    def metrics(self) -> Mapping[str, str]:
        """What else is measured, each with a line of help."""

    @property
    def columns(self) -> tuple[str, ...]:
        """What a trace records after each tick."""

    @property
    def ticks(self) -> int:
        """The most that an episode can last."""

    @property
    def bytes_per_agent(self) -> int: ...

    def validation(self, seed: int) -> Ints:
        """The fixed scenarios, which decide the champion."""

    def training(self, seed: int, generation: int) -> Ints | None:
        """The scenarios drawn for one generation, or None if every generation meets the fixed ones."""

    def scenario_name(self, scenario: int) -> str: ...

    def start(self, scenarios: Ints) -> State:
        """The state before the first tick, with an agent for each entry of `scenarios`."""

    def advance(self, state: State, cast: Cast, span: Span) -> bool:
        """The shared loop, compiled with this world's rules."""

    def measure(self, state: State) -> Floats:
        """A row per agent, at any tick: its terms, then its metrics."""

    def solved(self, measures: Floats) -> Any:
        """Whether a row of measures, averaged over scenarios, solves the task. Takes many rows too."""

    def describe(self, measures: Floats) -> str:
        """One episode's behaviour, in a few words."""


def same_kind(one: World, other: World) -> bool:
    """Whether genomes and histories carry over from one to the other."""
    return (one.ports, list(one.terms), list(one.metrics)) == (
        other.ports,
        list(other.terms),
        list(other.metrics),
    )
