"""Crossover. The child has the fitter parent's structure, so it gains no duplicate link."""

from quale_core.genome.packed import LinkGene, NodeGene
from quale_core.jit.compile import inner
from quale_core.jit.random import Stream, chance
from quale_core.jit.records import Rows
from quale_core.neat.draft import Draft, can_enable


@inner
def cross(draft: Draft, nodes: Rows[NodeGene], links: Rows[LinkGene], stream: Stream) -> None:
    """Into a copy of the fitter parent, take about half of the mate's matching genes."""
    theirs = 0
    for index in range(draft.size.links):
        link = draft.links[index]
        while theirs < len(links) and links[theirs].innovation < link.innovation:
            theirs += 1
        if theirs < len(links) and links[theirs].innovation == link.innovation and chance(stream, 0.5):
            link.weight = links[theirs].weight
            link.enabled = links[theirs].enabled and (link.enabled or can_enable(draft, link))

    theirs = draft.sensors
    for slot in range(draft.sensors, draft.size.nodes):
        while theirs < len(nodes) and nodes[theirs].id < draft.nodes[slot].id:
            theirs += 1
        if theirs < len(nodes) and nodes[theirs].id == draft.nodes[slot].id and chance(stream, 0.5):
            draft.nodes[slot] = nodes[theirs]
