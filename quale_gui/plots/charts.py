"""Which columns of a history each plot shows."""

from typing import NamedTuple

from quale_core.runs.history import validated_column
from quale_core.worlds.world import World

NAMES = ("fitness", "terms", "species", "complexity", "behaviour")
_COUNTS = ("ticks", "eaten", "poisoned", "drunk")


class Chart(NamedTuple):
    axis: str
    lines: dict[str, str]  # column -> label
    band: tuple[str, ...] = ()  # the columns of its lower and upper edges
    stacked: bool = False
    hidden: tuple[str, ...] = ()  # at first, since they would dwarf the rest


def chart_for(name: str, world: World) -> Chart:
    match name:
        case "fitness":
            lines = {"best_fitness": "best", "mean_fitness": "mean", "champion_fitness": "champion"}
            if world.founders > 1:
                lines = {name: f"arena {label}" for name, label in list(lines.items())[:2]}
                lines |= {"champion_fitness": "solo champion", validated_column(world): "solo best"}
            return Chart("fitness", lines, band=("lower_quartile", "upper_quartile"))
        case "terms":
            return Chart("terms of the best", {term: term for term in world.terms})
        case "species":
            return Chart("genomes by species", {}, stacked=True)
        case "complexity":
            lines = {
                "hidden_nodes": "best: hidden nodes",
                "connections": "best: connections",
                "enabled_connections": "best: enabled",
                "mean_hidden_nodes": "mean: hidden nodes",
                "mean_connections": "mean: connections",
            }
            return Chart("genes", lines)
    names = [*world.metrics, *(f"walker_{name}" for name in world.confounded), *world.population_metrics]
    hidden = _COUNTS if len(names) > 1 else ()
    return Chart("metrics of the best", {name: name for name in names}, hidden=hidden)
