"""A run's history: a row of numbers for each generation."""

import csv
import math
from collections.abc import Iterable
from typing import TextIO

import numpy as np

from quale_core.jit.records import Floats
from quale_core.jit.threads import Crew
from quale_core.neat.population import NOBODY
from quale_core.runs.evolution import Generation
from quale_core.runs.scoring import walker_metrics
from quale_core.worlds.world import World

# The last three describe the generation's best genome, as do the terms and metrics that follow them.
_LEADING = (
    "generation",
    "best_fitness",
    "mean_fitness",
    "species",
    "hidden_nodes",
    "connections",
    "enabled_connections",
)
_TRAILING = (
    "champion_fitness",
    "lower_quartile",
    "median_fitness",
    "upper_quartile",
    "mean_hidden_nodes",
    "mean_connections",
    "invalid",
    "fresh_start",
    "evaluations",
)


def history_columns(world: World) -> tuple[str, ...]:
    walkers = (f"walker_{name}" for name in world.confounded)
    return (
        *_LEADING,
        *world.terms,
        *world.metrics,
        *walkers,
        *world.population_metrics,
        validated_column(world),
        *_TRAILING,
    )


def validated_column(world: World) -> str:
    """The fitness of a generation's best in the fixed scenarios. In an arena it is there without rivals."""
    return "best_solo_fitness" if world.is_arena else "best_validated_fitness"


def history_row(generation: Generation) -> Floats:
    """Genomes whose fitness is not finite are counted as `invalid`, and left out of the statistics."""
    world, census, best = generation.stage.world, generation.census, generation.census.best
    genomes, size = census.population.genomes, len(census.fitness)
    ports = genomes.sensors + genomes.outputs
    links = genomes.links[genomes.link_start[best] : genomes.link_start[best + 1]]
    origins = census.population.origins
    ordered = np.sort(census.fitness)
    invalid = int(ordered.searchsorted(-math.inf, "right"))
    finite = ordered[invalid:] if invalid < size else np.array([math.nan])
    return np.array(
        [
            generation.number,
            finite[-1],
            finite.sum() / len(finite),
            len(census.species),
            genomes.node_start[best + 1] - genomes.node_start[best] - ports,
            len(links),
            np.count_nonzero(links["enabled"]),
            *generation.scores.measures[best].tolist(),
            *walker_metrics(world, generation.experiment.general.seed, world.founders, Crew()).values(),
            *world.measure_population(generation.scores.measures),
            *(
                each if math.isfinite(each) else math.nan
                for each in (generation.validated, generation.champion.fitness)
            ),
            *(finite[(len(finite) - 1) * quarter // 4] for quarter in (1, 2, 3)),
            len(genomes.nodes) / size - ports,
            len(genomes.links) / size,
            invalid,
            0 < generation.number == origins[0].born and (origins["parent"] == NOBODY).all(),
            generation.evaluations,
        ]
    )


def write_numbers(file: TextIO, columns: Iterable[str], blocks: Iterable[Floats]) -> None:
    """CSV that loses no digit. A whole number has no decimal point, and a missing one is an empty cell."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    for block in blocks:
        writer.writerows(
            [int(cell) if cell.is_integer() and abs(cell) < 2**53 else "" if math.isnan(cell) else cell for cell in row]
            for row in block.tolist()
        )
