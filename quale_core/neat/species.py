"""Sorting a scored population into species."""

import math
from typing import NamedTuple

import numpy as np

from quale_core.genome.packed import Packed
from quale_core.jit.compile import inlined, kernel
from quale_core.jit.records import Floats, Ints, Rows, dtype_of, new_rows
from quale_core.jit.threads import Crew
from quale_core.neat.distance import Coefficients, coefficients_of, distance
from quale_core.neat.population import NOBODY, Population
from quale_core.neat.settings import NeatSettings

_GENES_PER_SLICE = 10_000_000
_OVERSHOOT = 1.25  # the most species, as a multiple of the target
_THRESHOLD_GAIN = 0.3


class Species:
    id: int
    age: int  # in generations
    stagnation: int  # generations since `record` rose
    size: int
    first: int  # where its members start in the ranking
    champion: int  # the index of its best genome
    best: float
    mean: float
    shared: float  # its members' mean fitness, from 0 at the population's worst to 1 at its best
    record: float


SPECIES = dtype_of(Species)


class Census(NamedTuple):
    """A scored and speciated population: all that the next one is bred from."""

    population: Population
    fitness: Floats  # minus infinity where it was not a finite number
    species: Rows[Species]
    ranking: Ints  # genome indices, species by species, each from its best down
    threshold: float  # for the next generation
    next_species: int

    @property
    def best_species(self) -> int:
        return int(self.species["best"].argmax())

    @property
    def best(self) -> int:
        return int(self.species["champion"][self.best_species])

    def members(self, row: int) -> Ints:
        first = self.species["first"][row]
        return self.ranking[first : first + self.species["size"][row]]


class _Sorting(NamedTuple):
    """Species that live on are represented by their last champions, and new ones by their founders."""

    elders: Packed
    genomes: Packed
    home: Ints
    representative: Ints  # by species
    old_species: int
    row_of: Ints  # by genome
    threshold: float
    coefficients: Coefficients


def speciate(
    population: Population, fitness: Floats, last: Census | None, settings: NeatSettings, crew: Crew
) -> Census:
    genomes = population.genomes
    old = last.species if last else new_rows(0, SPECIES)
    threshold = last.threshold if last and settings.target_species else settings.compatibility_threshold
    representative = np.zeros(max(_room(settings), len(old)), np.int64)
    representative[: len(old)] = old["champion"]
    sorting = _Sorting(
        last.population.genomes if last else genomes,
        genomes,
        population.home,
        representative,
        len(old),
        np.zeros(genomes.size, np.int64),
        threshold,
        coefficients_of(settings),
    )
    done, count = (0, len(old)) if settings.speciation else (genomes.size, 1)
    while done < genomes.size:
        crew.check()
        done, count = _assign(sorting, done, count)

    # Among equals the youngest ranks first, which lets a species drift across a plateau. A gene outweighs any age.
    seniority = -population.origins["id"]
    if settings.prefer_smaller:
        starts = genomes.node_start + genomes.link_start
        seniority += (starts[1:] - starts[:-1]) * population.counters[0].genome
    ranking = np.lexsort((seniority, -fitness, sorting.row_of))
    first_id = last.next_species if last else 0
    species = _tally(old, first_id, sorting.row_of, ranking, fitness)
    if settings.speciation and settings.target_species:
        factor = (len(species) / settings.target_species) ** _THRESHOLD_GAIN
        threshold = min(max(threshold * factor, 1e-3), 1e6)
    return Census(population, fitness, species, ranking, threshold, first_id + max(count - len(old), 0))


def forget_records(census: Census) -> Census:
    """Start every species' stagnation afresh: records set under other rules cannot be compared."""
    species = census.species.copy()
    species["record"], species["stagnation"] = -math.inf, 0
    return census._replace(species=species)


def _room(settings: NeatSettings) -> int:
    """The most species. The threshold alone is too slow: a large population has outliers at any distance."""
    return min(settings.max_species, math.ceil(settings.target_species * _OVERSHOOT) or settings.max_species)


@kernel
def _assign(sorting: _Sorting, genome: int, species: int) -> tuple[int, int]:
    """Sort genomes from `genome` on for a while. Returns the next one, and the number of species."""
    budget = _GENES_PER_SLICE
    while genome < len(sorting.row_of) and budget > 0:
        genes = sorting.genomes.link_start[genome + 1] - sorting.genomes.link_start[genome] + 1
        # Most children stay in their parent's species, which spares comparing them with the others.
        row, nearest = sorting.home[genome], math.inf
        if row != NOBODY:
            nearest = _distance_to(sorting, genome, row)
        other = 0
        while nearest >= sorting.threshold and other < species:
            gap = _distance_to(sorting, genome, other)
            if gap < nearest or row == NOBODY:
                row, nearest = other, gap
            other += 1
        if nearest >= sorting.threshold and species < len(sorting.representative):
            row, sorting.representative[species] = species, genome
            species += 1
        sorting.row_of[genome] = row
        budget -= genes * (other + 1)
        genome += 1
    return genome, species


@inlined
def _distance_to(sorting: _Sorting, genome: int, row: int) -> float:
    ours, index = sorting.genomes, sorting.representative[row]
    theirs = sorting.elders if row < sorting.old_species else ours
    return distance(
        ours.links[ours.link_start[genome] : ours.link_start[genome + 1]],
        theirs.links[theirs.link_start[index] : theirs.link_start[index + 1]],
        sorting.coefficients,
    )


@kernel
def _tally(old: Rows[Species], first_id: int, row_of: Ints, ranking: Ints, fitness: Floats) -> Rows[Species]:
    """The table of the species that have members."""
    lowest, highest = math.inf, -math.inf
    for value in fitness:
        if value > -math.inf:
            lowest, highest = min(lowest, value), max(highest, value)

    table: Rows[Species] = np.zeros(row_of[ranking[-1]] + 1, SPECIES)
    count = first = 0
    while first < len(ranking):
        row, species = row_of[ranking[first]], table[count]
        species.first, species.champion = first, ranking[first]
        species.best = species.record = fitness[ranking[first]]
        species.id = first_id + row - len(old)
        if row < len(old):
            species.id, species.age = old[row].id, old[row].age + 1
            if species.best <= old[row].record:
                species.record, species.stagnation = old[row].record, old[row].stagnation + 1
        finite = 0
        while first < len(ranking) and row_of[ranking[first]] == row:
            value = fitness[ranking[first]]
            if value > -math.inf:
                finite += 1
                species.mean += value
                species.shared += (value - lowest) / (highest - lowest) if highest > lowest else 1.0
            first += 1
        species.size = first - species.first
        species.mean = species.mean / finite if finite else -math.inf
        species.shared /= species.size
        count += 1
    return table[:count]
