"""The compatibility distance between two genomes."""

from typing import NamedTuple

from quale_core.genome.packed import LinkGene, Packed, links_of
from quale_core.jit.compile import inlined, kernel
from quale_core.jit.records import Rows
from quale_core.neat.settings import NeatSettings

_SMALL_GENOME = 20


class Coefficients(NamedTuple):
    excess: float
    disjoint: float
    weight: float


def coefficients_of(settings: NeatSettings) -> Coefficients:
    return Coefficients(settings.excess_coefficient, settings.disjoint_coefficient, settings.weight_coefficient)


@kernel
def distance_between(pair: Packed, coefficients: Coefficients) -> float:
    return distance(links_of(pair, 0), links_of(pair, 1), coefficients)


@inlined
def distance(ours: Rows[LinkGene], theirs: Rows[LinkGene], coefficients: Coefficients) -> float:
    i = j = matching = 0
    difference = 0.0
    while i < len(ours) and j < len(theirs):
        our, their = ours[i], theirs[j]
        if our.innovation == their.innovation:
            difference += abs(our.weight - their.weight)
            matching += 1
        i += our.innovation <= their.innovation
        j += their.innovation <= our.innovation

    excess, disjoint = len(ours) - i + len(theirs) - j, i + j - 2 * matching
    larger = max(len(ours), len(theirs))
    unmatched = coefficients.excess * excess + coefficients.disjoint * disjoint
    scale = 1 if larger < _SMALL_GENOME else larger
    return unmatched / scale + coefficients.weight * difference / max(matching, 1)
