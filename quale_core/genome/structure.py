"""Which parts of a genome can affect an output."""

from typing import NamedTuple

import numpy as np

from quale_core.genome.genome import Ends, Genome
from quale_core.genome.packed import Packed, links_of, nodes_of, pack, ports_of, slots
from quale_core.jit.compile import kernel
from quale_core.jit.records import Flags


class DeadParts(NamedTuple):
    """The nodes (unused sensors among them) and the enabled connections with no path to an output."""

    nodes: frozenset[int] = frozenset()
    connections: frozenset[Ends] = frozenset()


def dead_parts(genome: Genome) -> DeadParts:
    ports = ports_of(genome)
    alive = live_nodes(pack([genome], ports))
    dead = frozenset(node.id for node, lives in zip(slots(genome, ports), alive, strict=True) if not lives)
    return DeadParts(dead, frozenset(c.ends for c in genome.connections if c.enabled and c.target in dead))


@kernel
def live_nodes(genomes: Packed) -> Flags:
    """For the genomes' nodes, one genome after another: whether it is an output or feeds one."""
    count, base = len(genomes.node_start) - 1, genomes.node_start[0]
    alive = np.zeros(genomes.node_start[count] - base, np.bool_)
    entering, stack = np.empty(len(alive), np.int64), np.empty(len(alive), np.int64)
    following = np.empty(genomes.link_start[count] - genomes.link_start[0], np.int64)
    for genome in range(count):
        links, own = links_of(genomes, genome), alive[genomes.node_start[genome] - base :]
        for slot in range(len(nodes_of(genomes, genome))):
            entering[slot] = -1
        for index in range(len(links)):
            if links[index].enabled:
                following[index], entering[links[index].target] = entering[links[index].target], index
        for output in range(genomes.outputs):
            own[genomes.sensors + output], stack[output] = True, genomes.sensors + output
        depth = genomes.outputs
        while depth:
            depth -= 1
            index = entering[stack[depth]]
            while index >= 0:
                source = links[index].source
                if not own[source]:
                    own[source], stack[depth] = True, source
                    depth += 1
                index = following[index]
    return alive
