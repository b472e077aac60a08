"""Giving a genome from elsewhere the numbers of a population. Its own mean nothing there."""

from itertools import count

import numpy as np

from quale_core.genome.genome import Genome
from quale_core.genome.packed import Ports, pack, ports_of, slots
from quale_core.neat.population import Population, founded

Wire = tuple[int, int, bool]  # the ids of its ends, and whether it is delayed


def renumbered(genome: Genome, ports: Ports, population: Population) -> Genome:
    """A link takes the number of the commonest like it, and what is new takes the population's next numbers.

    A hidden node is one of the population's only if a link of it has the same ends and number there.
    """
    known, counters = _wires(population), population.counters[0]
    ordered, port_count = slots(genome, ports), sum(map(len, ports))
    id_of = dict(zip((node.id for node in ordered), population.genomes.nodes["id"][:port_count].tolist(), strict=False))
    taken = set(id_of.values())
    for link in genome.connections:
        wire = id_of.get(link.source, link.source), id_of.get(link.target, link.target), link.delayed
        if known.get(link.innovation) == wire:
            id_of |= {end: end for end in link.ends if end not in id_of and end not in taken}
    new_nodes, new_links = count(int(counters.node)), count(int(counters.innovation))
    id_of |= {node.id: next(new_nodes) for node in ordered if node.id not in id_of}

    commonest, links = {wire: number for number, wire in known.items()}, []
    for link in genome.connections:
        wire = id_of[link.source], id_of[link.target], link.delayed
        number = link.innovation if known.get(link.innovation) == wire else commonest.get(wire)
        links.append(
            link._replace(source=wire[0], target=wire[1], innovation=next(new_links) if number is None else number)
        )
    return Genome(tuple(node._replace(id=id_of[node.id]) for node in genome.nodes), tuple(links))


def numbered_like(model: Genome, other: Genome) -> tuple[Genome, Genome]:
    """Two genomes in one numbering: the model's, unless a hand gave two of its links one number."""
    if len({link.innovation for link in model.connections}) < len(model.connections):
        links = (link._replace(innovation=number) for number, link in enumerate(model.connections))
        model = Genome(model.nodes, tuple(links))
    ports = ports_of(model)
    return model, renumbered(other, ports, founded(pack([model], ports)))


def numbers_agree(one: Genome, other: Genome) -> bool:
    """Whether, across both, each number stands for one link and each link has one number."""
    ports = ({(node.id, node.name) for node in each.nodes if node.kind != "hidden"} for each in (one, other))
    genes = {(link.innovation, link.ends) for link in (*one.connections, *other.connections)}
    return next(ports) == next(ports) and len(genes) == len(dict(genes)) == len({ends for _, ends in genes})


def _wires(population: Population) -> dict[int, Wire]:
    """By innovation number, from the rarest to the commonest."""
    genomes = population.genomes
    numbers, first, counts = np.unique(genomes.links["innovation"], return_index=True, return_counts=True)
    order = np.argsort(counts, kind="stable")
    links = genomes.links[first[order]]
    start = genomes.node_start[np.searchsorted(genomes.link_start, first[order], "right") - 1]
    source, target = (genomes.nodes["id"][start + links[end]].tolist() for end in ("source", "target"))
    return dict(zip(numbers[order].tolist(), zip(source, target, links["delayed"].tolist(), strict=True), strict=True))
