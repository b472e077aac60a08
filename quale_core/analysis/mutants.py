"""A brood of mutants to choose from."""

from typing import NamedTuple

from quale_core.genome.genome import Genome
from quale_core.genome.packed import pack
from quale_core.jit.threads import Crew
from quale_core.neat.by_hand import Mutation, mutant
from quale_core.runs.experiment import Stage
from quale_core.runs.scoring import score


class Mutant(NamedTuple):
    genome: Genome
    fitness: float
    gain: float  # over its parent


def ranked_mutants(
    genome: Genome, mutation: Mutation, draw: int, stage: Stage, seed: int, crew: Crew, count: int = 12
) -> list[Mutant]:
    """The fittest first, in the stage's fixed scenarios. `draw` seeds the mutations."""
    brood = []
    for child in range(count):
        crew.check()
        brood.append(mutant(genome, mutation, stage.neat, draw + child))
    scores = score(pack([genome, *brood], stage.world.ports), stage, stage.world.validation(seed), crew)
    parent, *fitness = scores.fitness.tolist()
    mutants = (Mutant(child, value, value - parent) for child, value in zip(brood, fitness, strict=True))
    return sorted(mutants, key=lambda each: -each.fitness)
