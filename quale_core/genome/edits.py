"""Edits by hand. Each returns a new genome, or raises and says why it cannot be made."""

from collections.abc import Collection, Mapping
from typing import Any

from quale_core.errors import QualeError
from quale_core.genome.genome import Connection, Ends, Genome, Node
from quale_core.genome.packed import Ports

Gene = int | Ends  # a node's id, or a connection's ends


def blank_genome(ports: Ports) -> Genome:
    """A world's sensors and outputs, with nothing between them."""
    sensors = (Node(id, "input", name) for id, name in enumerate(ports.sensors))
    outputs = (Node(id, "output", name) for id, name in enumerate(ports.outputs, len(ports.sensors)))
    return Genome((*sensors, *outputs), ())


def label_of(genome: Genome, gene: Gene) -> str:
    return genome.node[gene].label if isinstance(gene, int) else genome.label(gene)


def change_genes(genome: Genome, changes: Mapping[Gene, Mapping[str, Any]]) -> Genome:
    """Give fields of nodes and connections new values."""
    nodes = (node._replace(**changes[node.id]) if node.id in changes else node for node in genome.nodes)
    links = (link._replace(**changes[link.ends]) if link.ends in changes else link for link in genome.connections)
    return Genome(tuple(nodes), tuple(links))


def add_node(genome: Genome) -> Genome:
    """Add an unconnected hidden node, as the last one."""
    return Genome((*genome.nodes, Node(max(genome.node, default=-1) + 1, "hidden")), genome.connections)


def add_connection(genome: Genome, ends: Ends, weight: float = 1.0, delayed: bool = False) -> Genome:
    if ends in genome.connection:
        raise QualeError(f"the connection {genome.label(ends)} is already there.")
    innovation = max((connection.innovation for connection in genome.connections), default=-1) + 1
    added = Connection(*ends, weight, delayed=delayed, innovation=innovation)
    return Genome(genome.nodes, (*genome.connections, added))


def split_connection(genome: Genome, ends: Ends) -> Genome:
    """Disable the connection, and lead it through a new last node instead."""
    old = genome.connection[ends]
    genome = add_node(change_genes(genome, {ends: {"enabled": False}}))
    middle = genome.nodes[-1].id
    genome = add_connection(genome, (old.source, middle), delayed=old.delayed)
    return add_connection(genome, (middle, old.target), old.weight)


def remove_genes(genome: Genome, genes: Collection[Gene]) -> Genome:
    """Remove connections, and hidden nodes with theirs."""
    gone = set(genes)
    for node in genome.nodes:
        if node.id in gone and node.kind != "hidden":
            raise QualeError(f"{node.label} is an {node.kind}, which the world needs. Remove its connections.")
    return Genome(
        tuple(kept for kept in genome.nodes if kept.id not in gone),
        tuple(kept for kept in genome.connections if gone.isdisjoint((kept.ends, *kept.ends))),
    )
