"""A child while it is being made: packed genes with room to grow."""

from typing import NamedTuple

import numpy as np

from quale_core.genome.packed import LinkGene, NodeGene
from quale_core.jit.compile import inlined, inner
from quale_core.jit.records import Flags, Rows, dtype_of

# The most that one round of mutation adds.
SPARE_NODES = 1
SPARE_LINKS = 3


class Size:
    nodes: int
    links: int


SIZE = dtype_of(Size)


class Draft(NamedTuple):
    nodes: Rows[NodeGene]
    links: Rows[LinkGene]
    size: Size  # how many of each are in use
    sensors: int
    first_hidden: int


@inlined
def insert_link(draft: Draft, innovation: int, source: int, target: int, weight: float, delayed: bool) -> None:
    """Add an enabled link, keeping the links sorted by innovation number."""
    index = draft.size.links
    while index > 0 and draft.links[index - 1].innovation > innovation:
        draft.links[index] = draft.links[index - 1]
        index -= 1
    link = draft.links[index]
    link.innovation, link.source, link.target = innovation, source, target
    link.weight, link.enabled, link.delayed = weight, True, delayed
    draft.size.links += 1


@inner
def downstream(draft: Draft, slot: int) -> Flags:
    """The slot and all that it feeds within a tick: a link to it from any of them would close a cycle."""
    nodes, links = draft.size.nodes, draft.size.links
    scratch = np.empty(2 * nodes + links, np.int64)
    leaving, stack, following = scratch[:nodes], scratch[nodes : 2 * nodes], scratch[2 * nodes :]
    for node in range(nodes):
        leaving[node] = -1
    for index in range(links):
        # Disabled links count too, so that they can be enabled again later.
        if not draft.links[index].delayed:
            following[index] = leaving[draft.links[index].source]
            leaving[draft.links[index].source] = index

    reached = np.zeros(nodes, np.bool_)
    reached[slot], stack[0], depth = True, slot, 1
    while depth:
        depth -= 1
        index = leaving[stack[depth]]
        while index >= 0:
            target = draft.links[index].target
            if not reached[target]:
                reached[target], stack[depth] = True, target
                depth += 1
            index = following[index]
    return reached


@inner
def can_enable(draft: Draft, link: LinkGene) -> bool:
    if link.delayed or link.source < draft.sensors:
        return True
    return not downstream(draft, np.int64(link.target))[link.source]  # type: ignore[arg-type]
