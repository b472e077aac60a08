"""Which columns of a history each plot shows."""

from typing import NamedTuple

from quale_core.worlds.world import World

NAMES = ("fitness", "terms", "species", "complexity", "behaviour")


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
    hidden = ("ticks",) if len(world.metrics) > 1 else ()
    return Chart("metrics of the best", {metric: metric for metric in world.metrics}, hidden=hidden)
