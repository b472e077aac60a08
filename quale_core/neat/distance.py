"""The compatibility distance between two genomes."""

from typing import NamedTuple

from quale_core.genome.packed import LinkGene
from quale_core.jit.compile import inlined
from quale_core.jit.records import Rows

_SMALL_GENOME = 20


class Coefficients(NamedTuple):
    excess: float
    disjoint: float
    weight: float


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
