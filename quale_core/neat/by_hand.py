"""The engine's operators, applied to a Genome from outside a run."""

from typing import NamedTuple

import numpy as np

from quale_core.errors import QualeError
from quale_core.genome.genome import Genome
from quale_core.genome.packed import pack, ports_of, unpack
from quale_core.jit.threads import Crew
from quale_core.neat.mutation.rates import MUTATIONS, Rates, rates_of
from quale_core.neat.population import NOBODY, founded
from quale_core.neat.renumbering import numbered_like
from quale_core.neat.reproduction import reproduce
from quale_core.neat.selection import BIRTH
from quale_core.neat.settings import NeatSettings


class Mutation(NamedTuple):
    """Strength multiplies the steps of a perturbation. Any other operator is applied that many times, or once."""

    operator: str | None = None  # one of `MUTATIONS`, or None for a round of them all at the settings' rates
    strength: float = 1.0


def mutant(genome: Genome, mutation: Mutation, settings: NeatSettings, seed: int) -> Genome:
    (operator, strength), rates = mutation, rates_of(settings)
    rates = rates._replace(smallest_step=rates.smallest_step * strength, largest_step=rates.largest_step * strength)
    if operator:
        rates = rates._replace(chances=np.array([float(name == operator) for name in MUTATIONS]))
    rounds = 1 if operator in (None, "weight_mutation") else max(round(strength), 1)
    for number in range(rounds):
        genome, mutated = _child([genome], rates, seed, number)
        if operator and not mutated and number == 0:
            raise QualeError(f"This genome offers no way to {MUTATIONS[operator].lower()}.")
    return genome


def crossed(parent: Genome, mate: Genome, settings: NeatSettings, seed: int) -> Genome:
    """The parent's structure, with about half of the genes that match the mate's taken from the mate."""
    return _child(list(numbered_like(parent, mate)), rates_of(settings).without_mutation(), seed, 0)[0]


def _child(parents: list[Genome], rates: Rates, seed: int, generation: int) -> tuple[Genome, bool]:
    """The child of one genome or two, and whether it mutated."""
    genome, ports = parents[0], ports_of(parents[0])
    births = np.array([(0, 1 if parents[1:] else NOBODY, NOBODY, False, NOBODY)], BIRTH)
    child = reproduce(founded(pack(parents, ports))._replace(generation=generation), births, rates, seed, Crew())

    # Kernels carry no names, notes or positions, and they reorder the genes.
    result = unpack(child.genomes, 0, ports)
    nodes = [
        new._replace(name=old.name, note=old.note, position=old.position)
        for old in genome.nodes
        if (new := result.node.get(old.id))
    ]
    nodes += [node for node in result.nodes if node.id not in genome.node]
    order = dict.fromkeys([*genome.connection, *result.connection])
    links = (result.connection[ends] for ends in order if ends in result.connection)
    return Genome(tuple(nodes), tuple(links)), bool(child.origins[0].mutations)
