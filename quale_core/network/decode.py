"""Putting each genome's nodes in the order in which they can be evaluated.

A node's *place* is its position in that order: the sensors first, then the rest in Kahn's order with ties
to the lowest id. A node adds up its inputs by the place of their source, the delayed ones last, so its
value depends on nothing but its own genome.
"""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from quale_core.genome.packed import LinkGene, NodeGene, Packed, links_of, nodes_of
from quale_core.genome.structure import live_nodes
from quale_core.jit.compile import inlined, inner, kernel
from quale_core.jit.records import Byte, Flags, Int32, Ints, Rows, dtype_of

# Added to the place of a source that is read as it was one tick ago.
DELAYED = 2**24


class Neuron:
    bias: float
    response: float
    first: int  # its synapses, from `first` up to `stop`
    stop: int
    slot: Int32
    activation: Byte
    aggregation: Byte


class Synapse:
    weight: float
    source: int


NEURON = dtype_of(Neuron)
SYNAPSE = dtype_of(Synapse)


class Networks(NamedTuple):
    """Network `i` has the neurons from `start[i]` up to `start[i + 1]`, by place."""

    neurons: Rows[Neuron]
    synapses: Rows[Synapse]
    start: Ints
    sensors: int
    outputs: int
    most_neurons: int
    most_synapses: int


class _Graph(NamedTuple):
    """One genome's enabled links, chained by source. All but `following` are indexed by slot."""

    leaving: Ints
    following: Ints
    unmet: Ints
    fan_in: Ints
    place: Ints


def decode(genomes: Packed, dead_too: bool = False) -> Networks:
    """Nodes that cannot affect an output are left out, unless someone wants to see their values."""
    nodes = genomes.node_start[-1] - genomes.node_start[0]
    return _decode(genomes, np.ones(nodes, np.bool_) if dead_too else live_nodes(genomes))


@kernel
def _decode(genomes: Packed, wanted: Flags) -> Networks:
    count = len(genomes.node_start) - 1
    most_nodes = most_links = 0
    for index in range(count):
        most_nodes = max(most_nodes, len(nodes_of(genomes, index)))
        most_links = max(most_links, len(links_of(genomes, index)))
    start, neurons = np.zeros(count + 1, np.int64), np.empty(len(wanted), NEURON)
    synapses = np.empty(genomes.link_start[count] - genomes.link_start[0], SYNAPSE)

    by_slot = np.empty((4, most_nodes), np.int64)
    graph = _Graph(by_slot[0], np.empty(most_links, np.int64), by_slot[1], by_slot[2], by_slot[3])
    ready = [(0, 0)]
    for index in range(count):
        nodes, links = nodes_of(genomes, index), links_of(genomes, index)
        own_wanted = wanted[genomes.node_start[index] - genomes.node_start[0] :]
        _chain(graph, len(nodes), links, own_wanted)
        ready.clear()
        for slot in range(genomes.sensors, len(nodes)):
            if own_wanted[slot] and graph.unmet[slot] == 0:
                heappush(ready, (nodes[slot].id, slot))
        start[index + 1] = start[index] + _order(graph, nodes, links, genomes.sensors, ready, neurons[start[index] :])
        own = neurons[start[index] : start[index + 1]]
        _wire(graph, links, own, synapses, genomes.link_start[index] - genomes.link_start[0])
    return Networks(neurons, synapses, start, genomes.sensors, genomes.outputs, most_nodes, most_links)


@inlined
def _chain(graph: _Graph, node_count: int, links: Rows[LinkGene], wanted: Flags) -> None:
    for slot in range(node_count):
        graph.leaving[slot] = -1
        graph.unmet[slot] = graph.fan_in[slot] = 0
    for index in range(len(links)):
        link = links[index]
        if link.enabled and wanted[link.target]:
            graph.following[index] = graph.leaving[link.source]
            graph.leaving[link.source] = index
            graph.fan_in[link.target] += 1
            graph.unmet[link.target] += not link.delayed


@inner
def _order(
    graph: _Graph,
    nodes: Rows[NodeGene],
    links: Rows[LinkGene],
    sensors: int,
    ready: list[tuple[int, int]],
    neurons: Rows[Neuron],
) -> int:
    """Fill in the neurons by place, and return their number."""
    place = 0
    while place < sensors or len(ready):
        slot = place if place < sensors else heappop(ready)[1]
        graph.place[slot] = place
        neuron, node = neurons[place], nodes[slot]
        neuron.slot, neuron.bias, neuron.response = slot, node.bias, node.response
        neuron.activation, neuron.aggregation = node.activation, node.aggregation
        index = graph.leaving[slot]
        while index >= 0:
            target = int(links[index].target)
            if not links[index].delayed:
                graph.unmet[target] -= 1
                if graph.unmet[target] == 0:
                    heappush(ready, (nodes[target].id, np.int64(target)))  # type: ignore[misc]
            index = graph.following[index]
        place += 1
    return place


@inlined
def _wire(graph: _Graph, links: Rows[LinkGene], neurons: Rows[Neuron], synapses: Rows[Synapse], free: int) -> None:
    for neuron in neurons:
        neuron.first = neuron.stop = free
        free += graph.fan_in[neuron.slot]
    for delayed in (False, True):
        for place in range(len(neurons)):
            index = graph.leaving[neurons[place].slot]
            while index >= 0:
                link = links[index]
                if link.delayed == delayed:
                    target = neurons[graph.place[link.target]]
                    synapses[target.stop].source = place + DELAYED * delayed
                    synapses[target.stop].weight = link.weight
                    target.stop += 1
                index = graph.following[index]
