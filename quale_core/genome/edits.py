"""Edits by hand. Each returns a new genome, or raises and says why it cannot be made."""

from typing import Any

from quale_core.errors import QualeError
from quale_core.genome.genome import Connection, Ends, Genome, Node


def change_node(genome: Genome, id: int, **changes: Any) -> Genome:
    nodes = tuple(node._replace(**changes) if node.id == id else node for node in genome.nodes)
    return Genome(nodes, genome.connections)


def change_connection(genome: Genome, ends: Ends, **changes: Any) -> Genome:
    connections = tuple(
        connection._replace(**changes) if connection.ends == ends else connection for connection in genome.connections
    )
    return Genome(genome.nodes, connections)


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
    genome = add_node(change_connection(genome, ends, enabled=False))
    middle = genome.nodes[-1].id
    genome = add_connection(genome, (old.source, middle), delayed=old.delayed)
    return add_connection(genome, (middle, old.target), old.weight)


def remove_connection(genome: Genome, ends: Ends) -> Genome:
    return Genome(genome.nodes, tuple(kept for kept in genome.connections if kept.ends != ends))


def remove_node(genome: Genome, id: int) -> Genome:
    """Remove a hidden node with its connections."""
    node = genome.node[id]
    if node.kind != "hidden":
        raise QualeError(f"{node.label} is an {node.kind}, which the world needs. Remove its connections.")
    return Genome(
        tuple(kept for kept in genome.nodes if kept.id != id),
        tuple(kept for kept in genome.connections if id not in kept.ends),
    )
