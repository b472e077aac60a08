"""Who gets offspring, and which parents each child has."""

import math
from typing import NamedTuple

import numpy as np

from quale_core.jit.compile import inlined, kernel
from quale_core.jit.random import STREAM, Stream, below, chance, restart
from quale_core.jit.records import Floats, Ints, Rows, dtype_of, new_rows
from quale_core.neat.population import NOBODY
from quale_core.neat.settings import NeatSettings
from quale_core.neat.species import Census, Species

# An extrapolation takes its direction from this share of the species: survivors are too alike to show a slope.
_GUIDING_SHARE = 0.5


class Birth:
    parent: int  # genome indices
    mate: int
    home: int
    unchanged: bool
    behind: int  # in an extrapolation, a genome that the mate has outdone; otherwise NOBODY


BIRTH = dtype_of(Birth)


class _Mating(NamedTuple):
    survival: float
    crossover: float
    interspecies: float
    extrapolation: float
    seed: int
    generation: int
    stream: Rows[Stream]


def deal_offspring(census: Census, settings: NeatSettings) -> Ints:
    """Each species' part of the next population, in proportion to its shared fitness.

    `species_pressure` discounts it by the share of the living species that have a better champion.
    A stagnant species gets none, but the one with the best genome always gets at least one.
    """
    best = census.best_species
    alive = census.species["stagnation"] < (settings.stagnation or math.inf)
    alive[best] = True
    losses = -census.species["best"]
    rivals = np.sort(losses[alive])
    outdone = rivals.searchsorted(losses) / len(rivals)
    share = census.species["shared"] * alive * np.exp(-settings.species_pressure * outdone)
    reached = np.cumsum(share if share.sum() > 0 else alive)
    # Rounding the running total, not each part, makes the parts add up.
    offspring: Ints = np.rint(reached / reached[-1] * (settings.population - 1)).astype(np.int64)
    offspring[1:] -= offspring[:-1].copy()
    offspring[best] += 1
    return offspring


def plan_births(census: Census, settings: NeatSettings, seed: int) -> Rows[Birth]:
    mating = _Mating(
        settings.survival,
        settings.crossover * settings.crossover_rate,
        settings.interspecies_rate,
        settings.extrapolation,
        seed,
        census.population.generation + 1,
        new_rows(1, STREAM),
    )
    births: Rows[Birth] = new_rows(settings.population, BIRTH)
    offspring = deal_offspring(census, settings)
    _choose_parents(births, census.species, offspring, census.ranking, census.fitness, mating)
    return births


@kernel
def _choose_parents(
    births: Rows[Birth],
    species: Rows[Species],
    offspring: Ints,
    ranking: Ints,
    fitness: Floats,
    mating: _Mating,
) -> None:
    stream = mating.stream[0]
    # The streams with lower indices are the children's own.
    restart(stream, mating.seed, mating.generation, len(births))
    child = 0
    for row in range(len(species)):
        for sibling in range(offspring[row]):
            birth = births[child]
            birth.home, birth.mate, birth.unchanged = row, NOBODY, sibling == 0
            birth.parent, birth.behind = species[row].champion, NOBODY
            child += 1
            if birth.unchanged:
                continue
            birth.parent = ranking[_survivor(species[row], mating, stream)]
            if not chance(stream, mating.crossover):
                continue
            if species[row].size > 1 and chance(stream, mating.extrapolation):
                ahead, behind = _guides(species[row], stream)
                birth.mate, birth.behind = ranking[ahead], ranking[behind]
            else:
                other = below(stream, len(species)) if chance(stream, mating.interspecies) else row
                mate = ranking[_survivor(species[other], mating, stream)]
                if fitness[mate] > fitness[birth.parent]:
                    birth.parent, mate, birth.home = mate, birth.parent, other
                birth.mate = NOBODY if mate == birth.parent else mate


@inlined
def _survivor(species: Species, mating: _Mating, stream: Stream) -> int:
    """The rank of a parent."""
    return species.first + below(stream, max(1, math.ceil(species.size * mating.survival - 1e-9)))


@inlined
def _guides(species: Species, stream: Stream) -> tuple[int, int]:
    """The ranks of two different members, the better one first."""
    count = max(2, math.ceil(species.size * _GUIDING_SHARE))
    one = below(stream, count)
    other = (one + 1 + below(stream, count - 1)) % count
    return species.first + min(one, other), species.first + max(one, other)
