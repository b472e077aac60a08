"""A generation as arrays: all that a run needs to go on exactly as it would have."""

from typing import Any, NamedTuple

import numpy as np

from quale_core.genome.packed import LINK_GENE, NODE_GENE, Packed
from quale_core.jit.records import Rows, dtype_of
from quale_core.neat.ledger import COUNTERS
from quale_core.neat.population import NOBODY, ORIGIN, Origin, Population
from quale_core.neat.species import SPECIES, Census
from quale_core.runs.evolution import Champion, Generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.scoring import Scores
from quale_core.runs.store.blobs import FLOATS, INTS, require
from quale_core.runs.store.soundness import check_census, check_genomes
from quale_core.worlds.world import World


class _Header:
    generation: int
    evaluations: int
    next_species: int
    threshold: float
    validated: float
    failed_exams: int
    champion_solves: bool


_HEADER = dtype_of(_Header)
_SCORED = (NODE_GENE, LINK_GENE, INTS, INTS, ORIGIN, FLOATS, FLOATS)
LAYOUT = (_HEADER, COUNTERS, SPECIES, INTS, ORIGIN, *_SCORED, *_SCORED)


class Checkpoint(NamedTuple):
    generation: Generation
    unwritten: Rows[Origin]  # ancestors of the living that have not yet led to a generation's best


def checkpoint_arrays(checkpoint: Checkpoint) -> list[Any]:
    """With the dtypes of `LAYOUT`."""
    generation = checkpoint.generation
    census, population, champion = generation.census, generation.census.population, generation.champion
    header = np.array(
        [
            (
                generation.number,
                generation.evaluations,
                census.next_species,
                census.threshold,
                generation.validated,
                generation.failed_exams,
                champion.solves,
            )
        ],
        _HEADER,
    )
    arrays: list[Any] = [header, population.counters, census.species, census.ranking, checkpoint.unwritten]
    arrays += [*population.genomes[:4], population.origins, *generation.scores]
    arrays += [*champion.genomes[:4], champion.origins, *champion.scores]
    return arrays


def checkpoint_from(arrays: list[Any], number: int, experiment: Experiment) -> Checkpoint:
    header, counters, species, ranking, unwritten, *rest = arrays
    require(len(header) == 1 and header[0].generation == number, "a checkpoint is misplaced")
    _, evaluations, next_species, threshold, validated, failed_exams, solves = header.tolist()[0]
    stage = experiment.stage_at(number)
    genomes, origins, scores = _scored(rest[: len(_SCORED)], stage.world)
    champion = Champion(*_scored(rest[len(_SCORED) :], stage.world), solves)
    population = Population(number, genomes, origins, np.full(len(origins), NOBODY), counters)
    census = Census(population, scores.fitness, species, ranking, threshold, next_species)
    check_census(census)
    check_genomes(champion.genomes)
    require(champion.genomes.size == len(champion.origins) == 1, "its champion is incomplete")
    return Checkpoint(
        Generation(experiment, stage, census, scores, champion, evaluations, validated, failed_exams), unwritten
    )


def _scored(arrays: list[Any], world: World) -> tuple[Packed, Rows[Origin], Scores]:
    nodes, links, node_start, link_start, origins, fitness, measures = arrays
    columns = len(world.terms) + len(world.metrics)
    require(len(origins) == len(fitness) and len(measures) == len(fitness) * columns, "its scores are incomplete")
    genomes = Packed(nodes, links, node_start, link_start, len(world.ports.sensors), len(world.ports.outputs))
    return genomes, origins, Scores(fitness, measures.reshape(-1, columns))
