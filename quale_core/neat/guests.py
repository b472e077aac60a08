"""Letting a genome from outside into a run."""

import numpy as np

from quale_core.genome.genome import Genome
from quale_core.genome.packed import Packed, Ports, pack
from quale_core.jit.records import Rows
from quale_core.jit.threads import Crew
from quale_core.neat.mutation.rates import rates_of
from quale_core.neat.population import NOBODY, ORIGIN, Population, founded
from quale_core.neat.renumbering import renumbered
from quale_core.neat.reproduction import reproduce
from quale_core.neat.selection import BIRTH, Birth
from quale_core.neat.settings import NeatSettings

_BROOD_SHARE = 0.05


def descendants(founder: Genome, ports: Ports, settings: NeatSettings, seed: int, crew: Crew) -> Population:
    """A first population of the founder itself and mutants of it."""
    packed = pack([founder], ports)
    # Its numbers mean nothing outside the run that gave them.
    packed.nodes["id"], packed.links["innovation"] = np.arange(len(packed.nodes)), np.arange(len(packed.links))
    births = _brood(0, settings.population)
    return reproduce(founded(packed)._replace(generation=-1), births, rates_of(settings), seed, crew)


def admit(guest: Genome, ports: Ports, parents: Population, births: Rows[Birth]) -> tuple[Population, Rows[Birth]]:
    """Make the guest one of the parents, and give it a twentieth of the births: itself, and mutants of it.

    It takes them evenly from all species. It takes a champion's only if there is no other.
    """
    packed, counters = pack([renumbered(guest, ports, parents)], ports), parents.counters.copy()
    origin = np.array([(counters[0].genome, NOBODY, NOBODY, parents.generation + 1, 0, False)], ORIGIN)
    counters[0].genome += 1
    counters[0].node = max(counters[0].node, packed.nodes["id"].max() + 1)
    counters[0].innovation = max(counters[0].innovation, packed.links["innovation"].max(initial=-1) + 1)

    open_seats = np.flatnonzero(~births["unchanged"])
    open_seats = open_seats if len(open_seats) else np.arange(len(births))[-1:]
    count = min(max(round(_BROOD_SHARE * len(births)), 2), len(open_seats))
    births = births.copy()
    births[open_seats[np.arange(count) * len(open_seats) // count]] = _brood(parents.genomes.size, count)
    origins = np.concatenate([parents.origins, origin])
    return parents._replace(genomes=_joined(parents.genomes, packed), origins=origins, counters=counters), births


def _brood(parent: int, count: int) -> Rows[Birth]:
    births: Rows[Birth] = np.array([(parent, NOBODY, NOBODY, child == 0, NOBODY) for child in range(count)], BIRTH)
    return births


def _joined(many: Packed, one: Packed) -> Packed:
    nodes, links = np.concatenate([many.nodes, one.nodes]), np.concatenate([many.links, one.links])
    starts = np.append(many.node_start, len(nodes)), np.append(many.link_start, len(links))
    return Packed(nodes, links, *starts, many.sensors, many.outputs)
