"""Who would lead a generation under other weights."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from quale_core.runs.evolution import Generation


class Rank(NamedTuple):
    genome: int  # its index in the population
    fitness: float
    was: int  # its place under the weights that it was scored by, from 1


def reweighed(generation: Generation, weights: Mapping[str, float], count: int = 10) -> list[Rank]:
    """The best genomes, from their stored terms. A term left out weighs 0, and equals keep their order."""
    scores, terms = generation.scores, generation.stage.world.terms
    fitness = np.zeros(len(scores.fitness))
    for column, term in enumerate(terms):
        fitness += weights.get(term, 0.0) * scores.measures[:, column]
    fitness[~(np.isfinite(scores.fitness) & np.isfinite(fitness))] = -np.inf
    # Only those that reach the cut need sorting, which matters in a population of 100,000.
    leaders = np.flatnonzero(fitness >= np.partition(fitness, -min(count, len(fitness)))[-min(count, len(fitness))])
    order = leaders[np.lexsort((leaders != generation.census.best, -scores.fitness[leaders], -fitness[leaders]))]
    return [
        Rank(index, float(fitness[index]), 1 + int(np.count_nonzero(scores.fitness > scores.fitness[index])))
        for index in order[:count].tolist()
    ]
