"""Making the next population from planned births."""

from typing import NamedTuple

import numpy as np

from quale_core.genome.packed import LINK_GENE, NODE_GENE, LinkGene, NodeGene, Packed, links_of, nodes_of
from quale_core.jit.compile import inlined, kernel
from quale_core.jit.random import STREAM, Stream, restart
from quale_core.jit.records import Rows, new_rows
from quale_core.jit.threads import Crew
from quale_core.neat.crossover import Genes, cross, extrapolate
from quale_core.neat.draft import SIZE, SPARE_LINKS, SPARE_NODES, Draft, Size
from quale_core.neat.ledger import Ledger, open_ledger
from quale_core.neat.mutation.apply import mutate
from quale_core.neat.mutation.rates import Rates
from quale_core.neat.population import NOBODY, ORIGIN, Origin, Population
from quale_core.neat.selection import Birth

_GENES_PER_SLICE = 400_000


class _Brood(NamedTuple):
    genomes: Packed
    origins: Rows[Origin]
    births: Rows[Birth]
    seed: int
    generation: int
    # Scratch rows. Compiled code frees an array of its own even while a row of it is in use.
    stream: Rows[Stream]
    size: Rows[Size]


def reproduce(parents: Population, births: Rows[Birth], rates: Rates, seed: int, crew: Crew) -> Population:
    old, parent, children = parents.genomes, births["parent"], len(births)
    nodes = (old.node_start[parent + 1] - old.node_start[parent]).sum() + SPARE_NODES * children
    links = (old.link_start[parent + 1] - old.link_start[parent]).sum() + SPARE_LINKS * children
    starts = np.zeros(children + 1, np.int64), np.zeros(children + 1, np.int64)
    genomes = Packed(np.empty(nodes, NODE_GENE), np.empty(links, LINK_GENE), *starts, old.sensors, old.outputs)
    scratch = new_rows(1, STREAM), new_rows(1, SIZE)
    brood = _Brood(genomes, new_rows(children, ORIGIN), births, seed, parents.generation + 1, *scratch)
    ledger = open_ledger(parents.counters, children)
    done = 0
    while done < children:
        crew.check()
        done = _breed(old, parents.origins, brood, rates, ledger, done)
    genomes = genomes._replace(nodes=genomes.nodes[: starts[0][-1]], links=genomes.links[: starts[1][-1]])
    return Population(brood.generation, genomes, brood.origins, births["home"].copy(), ledger.counters)


@kernel
def _breed(parents: Packed, origins: Rows[Origin], brood: _Brood, rates: Rates, ledger: Ledger, child: int) -> int:
    """Make children from `child` on for a while, and return the next one."""
    stream, size = brood.stream[0], brood.size[0]
    children, budget = brood.genomes, _GENES_PER_SLICE
    while child < len(brood.births) and budget > 0:
        birth = brood.births[child]
        nodes, links = (
            children.nodes[children.node_start[child] :],
            children.links[children.link_start[child] :],
        )
        draft = Draft(nodes, links, size, parents.sensors, parents.sensors + parents.outputs)
        _copy(nodes_of(parents, birth.parent), links_of(parents, birth.parent), draft)
        brood.origins[child] = origins[birth.parent]
        if not birth.unchanged:
            restart(stream, brood.seed, brood.generation, child)
            origin = brood.origins[child]
            origin.parent, origin.mate, origin.born = origin.id, NOBODY, brood.generation
            origin.extrapolated = birth.behind != NOBODY
            origin.id = ledger.counters[0].genome
            ledger.counters[0].genome += 1
            if birth.mate != NOBODY:
                # A parent may be one of its own guides, and then the lineage names the other.
                origin.mate = origins[birth.behind if birth.mate == birth.parent else birth.mate].id
                mate = Genes(nodes_of(parents, birth.mate), links_of(parents, birth.mate))
                if birth.behind == NOBODY:
                    cross(draft, mate, stream)
                else:
                    behind = Genes(nodes_of(parents, birth.behind), links_of(parents, birth.behind))
                    extrapolate(draft, mate, behind, rates.weight_limit, stream)
            # A mutation would throw an extrapolated child off the narrow ridge that its parents mark.
            origin.mutations = mutate(draft, rates, ledger, stream) if birth.behind == NOBODY else 0
        children.node_start[child + 1] = children.node_start[child] + size.nodes
        children.link_start[child + 1] = children.link_start[child] + size.links
        budget -= size.nodes + size.links
        child += 1
    return child


@inlined
def _copy(nodes: Rows[NodeGene], links: Rows[LinkGene], draft: Draft) -> None:
    draft.size.nodes, draft.size.links = len(nodes), len(links)
    for slot in range(len(nodes)):
        draft.nodes[slot] = nodes[slot]
    for index in range(len(links)):
        draft.links[index] = links[index]
