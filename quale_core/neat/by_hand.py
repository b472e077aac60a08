"""The engine's operators, applied to a Genome from outside a run."""

import numpy as np

from quale_core.errors import QualeError
from quale_core.genome.genome import Genome
from quale_core.genome.packed import Ports, pack, ports_of, unpack
from quale_core.jit.threads import Crew
from quale_core.neat.mutation.rates import MUTATIONS, rates_of
from quale_core.neat.population import NOBODY, Population, founded
from quale_core.neat.reproduction import reproduce
from quale_core.neat.selection import BIRTH
from quale_core.neat.settings import NeatSettings


def mutant(genome: Genome, mutation: str | None, settings: NeatSettings, seed: int) -> Genome:
    """Apply one of `MUTATIONS`, or with None a round of them all at the settings' rates."""
    rates, ports = rates_of(settings), ports_of(genome)
    if mutation:
        rates = rates._replace(chances=np.array([float(name == mutation) for name in MUTATIONS]))
    births = np.array([(0, NOBODY, NOBODY, False, NOBODY)], BIRTH)
    child = reproduce(founded(pack([genome], ports)), births, rates, seed, Crew())
    if mutation and not child.origins[0].mutations:
        raise QualeError(f"This genome offers no way to {MUTATIONS[mutation].lower()}.")

    # Kernels carry no names, notes or positions, and they reorder the genes.
    result = unpack(child.genomes, 0, ports)
    nodes = [
        old._replace(bias=new.bias, activation=new.activation)
        for old in genome.nodes
        if (new := result.node.get(old.id))
    ]
    nodes += [node for node in result.nodes if node.id not in genome.node]
    order = dict.fromkeys([*genome.connection, *result.connection])
    return Genome(tuple(nodes), tuple(result.connection[ends] for ends in order if ends in result.connection))


def descendants(founder: Genome, ports: Ports, settings: NeatSettings, seed: int, crew: Crew) -> Population:
    """A first population of the founder itself and mutants of it."""
    packed = pack([founder], ports)
    # Its numbers mean nothing outside the run that gave them.
    packed.nodes["id"], packed.links["innovation"] = (
        np.arange(len(packed.nodes)),
        np.arange(len(packed.links)),
    )
    births = np.array([(0, NOBODY, NOBODY, child == 0, NOBODY) for child in range(settings.population)], BIRTH)
    return reproduce(founded(packed)._replace(generation=-1), births, rates_of(settings), seed, crew)
