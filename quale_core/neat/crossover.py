"""Crossover. The child has one parent's structure, so it gains no duplicate link."""

from typing import NamedTuple

from quale_core.genome.packed import LinkGene, NodeGene
from quale_core.jit.compile import inlined, inner
from quale_core.jit.random import Stream, chance, uniform
from quale_core.jit.records import Rows
from quale_core.neat.draft import Draft, can_enable
from quale_core.network.activations import clamp

# How far an extrapolation goes, in multiples of the gap that it follows.
_SHORTEST_REACH = 0.3
_LONGEST_REACH = 1.4


class Genes(NamedTuple):
    nodes: Rows[NodeGene]
    links: Rows[LinkGene]


@inner
def cross(draft: Draft, mate: Genes, stream: Stream) -> None:
    """Into a copy of the fitter parent, take about half of the mate's matching genes."""
    nodes, links, theirs = mate.nodes, mate.links, 0
    for index in range(draft.size.links):
        link = draft.links[index]
        theirs = _seek_link(links, theirs, link.innovation)
        if theirs < len(links) and links[theirs].innovation == link.innovation and chance(stream, 0.5):
            link.weight = links[theirs].weight
            link.enabled = links[theirs].enabled and (link.enabled or can_enable(draft, link))

    theirs = draft.sensors
    for slot in range(draft.sensors, draft.size.nodes):
        theirs = _seek_node(nodes, theirs, draft.nodes[slot].id)
        if theirs < len(nodes) and nodes[theirs].id == draft.nodes[slot].id and chance(stream, 0.5):
            draft.nodes[slot] = nodes[theirs]


@inlined
def extrapolate(draft: Draft, ahead: Genes, behind: Genes, limit: float, stream: Stream) -> None:
    """Move a copy of the parent the way that leads from `behind` to `ahead`, in the genes that all three have."""
    reach = _SHORTEST_REACH + (_LONGEST_REACH - _SHORTEST_REACH) * uniform(stream)
    i = j = 0
    for index in range(draft.size.links):
        link = draft.links[index]
        i, j = _seek_link(ahead.links, i, link.innovation), _seek_link(behind.links, j, link.innovation)
        if i == len(ahead.links) or j == len(behind.links):
            break
        if ahead.links[i].innovation == link.innovation == behind.links[j].innovation:
            link.weight = clamp(link.weight + reach * (ahead.links[i].weight - behind.links[j].weight), -limit, limit)

    i = j = draft.sensors
    for slot in range(draft.sensors, draft.size.nodes):
        node = draft.nodes[slot]
        i, j = _seek_node(ahead.nodes, i, node.id), _seek_node(behind.nodes, j, node.id)
        if i == len(ahead.nodes) or j == len(behind.nodes):
            break
        if ahead.nodes[i].id == node.id == behind.nodes[j].id:
            node.bias = clamp(node.bias + reach * (ahead.nodes[i].bias - behind.nodes[j].bias), -limit, limit)


@inlined
def _seek_link(links: Rows[LinkGene], index: int, innovation: int) -> int:
    while index < len(links) and links[index].innovation < innovation:
        index += 1
    return index


@inlined
def _seek_node(nodes: Rows[NodeGene], slot: int, id: int) -> int:
    while slot < len(nodes) and nodes[slot].id < id:
        slot += 1
    return slot
