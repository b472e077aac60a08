"""Genomes as kernels see them: flat arrays of genes, with offsets.

A genome's nodes stand in *slots*: the world's sensors in its order, then its outputs, then the hidden nodes
by id. Its links name their ends by slot, and are sorted by innovation number.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from quale_core.errors import QualeError
from quale_core.genome.genome import ACTIVATIONS, AGGREGATIONS, Connection, Genome, Kind, Node
from quale_core.jit.compile import inner
from quale_core.jit.records import Byte, Int32, Ints, Rows, dtype_of


class NodeGene:
    id: int
    bias: float
    response: float
    activation: Byte
    aggregation: Byte


class LinkGene:
    innovation: int
    weight: float
    source: Int32
    target: Int32
    enabled: bool
    delayed: bool


NODE_GENE = dtype_of(NodeGene)
LINK_GENE = dtype_of(LinkGene)


class Ports(NamedTuple):
    """The names at which a network meets its world."""

    sensors: tuple[str, ...]
    outputs: tuple[str, ...]


class Packed(NamedTuple):
    """Genome `i` has the nodes from `node_start[i]` up to `node_start[i + 1]`, and so for its links."""

    nodes: Rows[NodeGene]
    links: Rows[LinkGene]
    node_start: Ints
    link_start: Ints
    sensors: int
    outputs: int

    @property
    def size(self) -> int:
        return len(self.node_start) - 1

    def part(self, first: int, stop: int) -> Packed:
        """Some of the genomes, sharing these arrays."""
        starts = self.node_start[first : stop + 1], self.link_start[first : stop + 1]
        return Packed(self.nodes, self.links, *starts, self.sensors, self.outputs)

    def only(self, index: int) -> Packed:
        """One genome, as a copy that keeps no other genes alive."""
        nodes = self.nodes[self.node_start[index] : self.node_start[index + 1]].copy()
        links = self.links[self.link_start[index] : self.link_start[index + 1]].copy()
        starts = np.array([0, len(nodes)]), np.array([0, len(links)])
        return Packed(nodes, links, *starts, self.sensors, self.outputs)


@inner
def nodes_of(genomes: Packed, index: int) -> Rows[NodeGene]:
    return genomes.nodes[genomes.node_start[index] : genomes.node_start[index + 1]]


@inner
def links_of(genomes: Packed, index: int) -> Rows[LinkGene]:
    return genomes.links[genomes.link_start[index] : genomes.link_start[index + 1]]


def ports_of(genome: Genome) -> Ports:
    sensors, outputs = genome.of_kind("input"), genome.of_kind("output")
    return Ports(tuple(node.name for node in sensors), tuple(node.name for node in outputs))


def slots(genome: Genome, ports: Ports) -> list[Node]:
    """The genome's nodes in slot order. Raises if its inputs and outputs are not the world's."""
    sides: tuple[tuple[Kind, str, tuple[str, ...]], ...] = (
        ("input", "sensors", ports.sensors),
        ("output", "outputs", ports.outputs),
    )
    ordered, differences = [], []
    for kind, what, names in sides:
        spare = {node.name.lower(): node for node in genome.of_kind(kind)}
        missing = [name for name in names if name.lower() not in spare]
        ordered += [spare.pop(name.lower()) for name in names if name.lower() in spare]
        if missing:
            differences.append(f"It lacks the {what} {', '.join(missing)}.")
        if spare:
            differences.append(f"The world has no {what} {', '.join(n.name for n in spare.values())}.")
    if differences:
        raise QualeError(f"the genome does not fit this world. {' '.join(differences)}")
    return ordered + sorted(genome.of_kind("hidden"))


def pack(genomes: Sequence[Genome], ports: Ports) -> Packed:
    nodes, links = [], []
    for genome in genomes:
        ordered = slots(genome, ports)
        slot = {node.id: index for index, node in enumerate(ordered)}
        nodes += [
            (n.id, n.bias, n.response, ACTIVATIONS.index(n.activation), AGGREGATIONS.index(n.aggregation))
            for n in ordered
        ]
        links += sorted(
            (c.innovation, c.weight, slot[c.source], slot[c.target], c.enabled, c.delayed) for c in genome.connections
        )
    return Packed(
        np.array(nodes, NODE_GENE),
        np.array(links, LINK_GENE),
        np.array([0, *accumulate(len(genome.nodes) for genome in genomes)]),
        np.array([0, *accumulate(len(genome.connections) for genome in genomes)]),
        len(ports.sensors),
        len(ports.outputs),
    )


def unpack(genomes: Packed, index: int, ports: Ports) -> Genome:
    one = genomes.only(index)
    roles: list[tuple[Kind, str]] = [("input", name) for name in ports.sensors]
    roles += [("output", name) for name in ports.outputs]
    roles += [("hidden", "")] * (len(one.nodes) - len(roles))
    nodes = tuple(
        Node(id, kind, name, bias, ACTIVATIONS[activation], response, AGGREGATIONS[aggregation])
        for (kind, name), (id, bias, response, activation, aggregation) in zip(roles, one.nodes.tolist(), strict=True)
    )
    connections = tuple(
        Connection(nodes[source].id, nodes[target].id, weight, enabled, delayed, innovation)
        for innovation, weight, source, target, enabled, delayed in one.links.tolist()
    )
    return Genome(nodes, connections)


def chosen(genomes: Packed, indices: Ints) -> Packed:
    """A copy of the genomes at these indices."""

    def gather(genes: Any, start: Ints) -> tuple[Any, Ints]:
        counts = start[indices + 1] - start[indices]
        new_start = np.append(0, np.cumsum(counts))
        return genes.take(np.arange(new_start[-1]) + np.repeat(start[indices] - new_start[:-1], counts)), new_start

    nodes, node_start = gather(genomes.nodes, genomes.node_start)
    links, link_start = gather(genomes.links, genomes.link_start)
    return Packed(nodes, links, node_start, link_start, genomes.sensors, genomes.outputs)
