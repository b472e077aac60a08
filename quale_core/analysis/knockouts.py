"""The fitness that is left when one part of a genome is taken away."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from quale_core.files.numbers import short
from quale_core.genome.edits import Gene
from quale_core.genome.genome import Genome
from quale_core.genome.packed import chosen, pack, slots
from quale_core.genome.structure import dead_parts
from quale_core.jit.threads import Crew
from quale_core.runs.experiment import Stage
from quale_core.runs.scoring import Scores, score

_GENES_AT_ONCE = 1_000_000


class Knockouts(NamedTuple):
    fitness: float  # of the whole genome
    without: dict[Gene, float]  # by enabled link, hidden node and sensor, the greatest loss first
    shifts: dict[Gene, dict[str, float]]  # how far each weighted term moves, the furthest first

    def loss(self, gene: Gene) -> float:
        return 0.0 if self.without[gene] == self.fitness else self.fitness - self.without[gene]

    def describe(self, gene: Gene) -> str:
        return ", ".join(f"{term} {short(shift, 2, signed=True)}" for term, shift in self.shifts.get(gene, {}).items())


def knockouts(genome: Genome, stage: Stage, seed: int = 1, crew: Crew | None = None) -> Knockouts:
    """Each variant is alone in the stage's fixed scenarios. A node is silenced by cutting all of its links."""
    genes: list[Gene] = [link.ends for link in genome.connections if link.enabled]
    genes += [node.id for node in genome.nodes if node.kind != "output"]
    dead = dead_parts(genome)
    living = [gene for gene in genes if gene not in dead.nodes and gene not in dead.connections]
    scores = scores_without(genome, [(), *((gene,) for gene in living)], stage, seed, crew or Crew())
    (whole, *rest), shifts = scores.fitness.tolist(), {}
    for gene, row in zip(living, (scores.measures[1:] - scores.measures[0]).tolist(), strict=True):
        moved = [
            (term, shift) for term, shift in zip(stage.fitness, row, strict=False) if shift and stage.fitness[term]
        ]
        shifts[gene] = dict(sorted(moved, key=lambda entry: -abs(entry[1])))
    without = dict.fromkeys(genes, whole) | dict(zip(living, rest, strict=True))
    return Knockouts(whole, dict(sorted(without.items(), key=lambda entry: entry[1])), shifts)


def scores_without(genome: Genome, groups: Sequence[Collection[Gene]], stage: Stage, seed: int, crew: Crew) -> Scores:
    """Of one variant for each group of genes."""
    whole = pack([genome], stage.world.ports)
    ids, links = [node.id for node in slots(genome, stage.world.ports)], len(whole.links)
    rows: dict[Gene, list[int]] = {id: [] for id in ids}
    for row, (source, target) in enumerate(whole.links[["source", "target"]].tolist()):  # type: ignore[call-overload]
        for gene in (ids[source], ids[target], (ids[source], ids[target])):
            rows.setdefault(gene, []).append(row)

    parts, step = [], _GENES_AT_ONCE // (links + len(ids)) + 1
    for first in range(0, len(groups), step):
        batch = groups[first : first + step]
        variants = chosen(whole, np.zeros(len(batch), np.int64))
        cut = [index * links + row for index, group in enumerate(batch) for gene in group for row in rows[gene]]
        variants.links["enabled"][cut] = False
        parts.append(score(variants, stage, stage.world.validation(seed), crew))
    return Scores(*map(np.concatenate, zip(*parts, strict=True)))
