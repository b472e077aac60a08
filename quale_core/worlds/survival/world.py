"""Survival behind the World interface."""

from typing import Any

from quale_core.genome.packed import Ports
from quale_core.jit.records import Floats, Rows
from quale_core.worlds.arena import behaviour
from quale_core.worlds.arena.state import Arenas, Lineage
from quale_core.worlds.arena.world import ArenaWorld
from quale_core.worlds.cast import Cast, Span
from quale_core.worlds.survival import rules
from quale_core.worlds.survival.settings import SurvivalSettings

_TERMS = {"lifetime": "Ticks lived, averaged over the agents."}
_INTAKE = {
    "eaten": "Safe items eaten, by agent.",
    "poisoned": "Harmful items eaten, by agent.",
    "drunk": "Items of water drunk, by agent.",
}


class SurvivalWorld(ArenaWorld):
    ports = Ports(rules.SENSORS, rules.OUTPUTS)
    terms = _TERMS
    metrics = behaviour.METRICS | _INTAKE
    settings: SurvivalSettings

    def __init__(self, settings: SurvivalSettings) -> None:
        self.clones, self.sight = settings.agents, settings.food_sight
        self.needs = rules.Needs(*(getattr(settings, name) for name in rules.Needs._fields))
        super().__init__(settings, settings.water, settings.water_regrowth, settings.poison)

    def most_bodies(self, founders: int) -> int:
        return founders * self.clones

    def advance(self, state: Arenas, cast: Cast, span: Span) -> bool:
        return rules.advance_agents(self.ground, state, self.needs, cast, span)

    def tallies(self, lineages: Rows[Lineage]) -> tuple[list[Any], list[Any]]:
        return [lineages["age"] / self.clones], [lineages[name] / self.clones for name in ("food", "poison", "water")]

    def describe(self, measures: Floats) -> str:
        eaten, poisoned, drunk = measures[-3:]
        harmful = f" (+{poisoned:.3g} bad)" if self.settings.poison else ""
        return f"lived {measures[0]:,.0f} ticks, ate {eaten:.3g}{harmful}, drank {drunk:.3g}"
