"""Taking parts out of a genome for as long as its fitness holds."""

import math
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from quale_core.analysis.knockouts import scores_without
from quale_core.errors import QualeError
from quale_core.genome.edits import Gene, remove_genes
from quale_core.genome.genome import Genome
from quale_core.genome.structure import dead_parts
from quale_core.jit.threads import Crew
from quale_core.runs.experiment import Stage
from quale_core.runs.scoring import Score, evaluate

TOLERANCE = 0.01
_MOST_PAIRED = 40  # genes


class Simplified(NamedTuple):
    genome: Genome
    before: Score
    after: Score


def simplify(genome: Genome, stage: Stage, seed: int = 1, crew: Crew | None = None) -> Simplified:
    """The smallest genome found whose fitness is within 1% of this one's, and which solves the task if it does."""
    search = _Search(genome, stage, seed, crew or Crew())
    while search.remove_singles() or search.remove_pairs():
        pass
    return Simplified(search.genome, search.before, search.score)


class _Search:
    def __init__(self, genome: Genome, stage: Stage, seed: int, crew: Crew) -> None:
        self._trial = stage, seed, crew
        self.before = self.score = evaluate(genome, *self._trial)
        if not math.isfinite(self.before.fitness):
            raise QualeError("the network produces a number that is not finite, so it has no fitness to keep.")
        self.genome = _pruned(genome)

    def remove_singles(self) -> bool:
        return self._remove(self._harmless([(gene,) for gene in self._genes()]))

    def remove_pairs(self) -> bool:
        """Two parts that cancel each other can only go together."""
        genes = self._genes()
        pairs = self._harmless(list(combinations(genes, 2))) if len(genes) <= _MOST_PAIRED else []
        return any(self._attempt(pair) for pair in pairs)

    def _genes(self) -> list[Gene]:
        return [*(node.id for node in self.genome.of_kind("hidden")), *self.genome.connection]

    def _harmless(self, groups: Sequence[Collection[Gene]]) -> list[Collection[Gene]]:
        """Those that could each go, the least missed first."""
        fitness = scores_without(self.genome, groups, *self._trial).fitness.tolist() if groups else []
        order = sorted(range(len(groups)), key=lambda index: abs(fitness[index] - self.score.fitness))
        return [groups[index] for index in order if self._holds(fitness[index])]

    def _remove(self, groups: list[Collection[Gene]]) -> bool:
        """Remove them all or, if the fitness does not hold, what it can of each half."""
        if not groups or self._attempt([gene for group in groups for gene in group]):
            return bool(groups)
        middle = len(groups) // 2
        return middle > 0 and any([self._remove(groups[:middle]), self._remove(groups[middle:])])

    def _attempt(self, genes: Collection[Gene]) -> bool:
        smaller = _pruned(remove_genes(self.genome, genes))
        if smaller == self.genome:
            return False
        score = evaluate(smaller, *self._trial)
        if holds := self._holds(score.fitness) and score.solved >= self.before.solved:
            self.genome, self.score = smaller, score
        return holds

    def _holds(self, fitness: float) -> bool:
        return abs(fitness - self.before.fitness) <= TOLERANCE * abs(self.before.fitness)


def _pruned(genome: Genome) -> Genome:
    """Without the parts that cannot affect an output."""
    dead = dead_parts(genome)
    idle = [link.ends for link in genome.connections if not link.enabled]
    return remove_genes(genome, [*idle, *dead.connections, *(dead.nodes & {n.id for n in genome.of_kind("hidden")})])
