"""The grid behind the World interface."""

from typing import Any

from quale_core.genome.packed import Ports
from quale_core.jit.records import Floats, Rows
from quale_core.worlds.arena import behaviour
from quale_core.worlds.arena.state import Arenas, Lineage
from quale_core.worlds.arena.world import ArenaWorld
from quale_core.worlds.cast import Cast, Span
from quale_core.worlds.grid import rules
from quale_core.worlds.grid.settings import GridSettings

_TERMS = {
    "food": "Items eaten by the founder and all its descendants.",
    "age": "Ticks lived by them.",
    "offspring": "Organisms born to them.",
}


class GridWorld(ArenaWorld):
    ports = Ports(rules.SENSORS, rules.OUTPUTS)
    terms = _TERMS
    metrics = behaviour.METRICS
    settings: GridSettings

    def __init__(self, settings: GridSettings) -> None:
        self.founders, self.sight = settings.founders, settings.radius
        self.life = rules.Life(
            settings.food_energy,
            settings.metabolism,
            settings.reproduce_at,
            settings.offspring_share,
            settings.radius,
            settings.frame == "body",
            settings.eat_on_entry,
        )
        super().__init__(settings)

    def most_bodies(self, founders: int) -> int:
        """Each cell can hold one that lives and, until the tick ends, have lost one that died."""
        cells = self.ground.width * self.ground.height
        return founders if self.life.reproduce_at > 1 else min(2 * cells, founders * 2 ** min(self.ticks, 30))

    def advance(self, state: Arenas, cast: Cast, span: Span) -> bool:
        return rules.advance_organisms(self.ground, state, self.life, cast, span)

    def tallies(self, lineages: Rows[Lineage]) -> tuple[list[Any], list[Any]]:
        return [lineages[term] for term in self.terms], []

    def describe(self, measures: Floats) -> str:
        return f"{measures[0]:,.0f} eaten, {measures[1]:,.0f} ticks lived, {measures[2]:,.0f} born"
