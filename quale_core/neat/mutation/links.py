"""Mutations that add, toggle and remove a connection."""

import numpy as np

from quale_core.genome.genome import MAX_CONNECTIONS
from quale_core.jit.compile import inlined, inner
from quale_core.jit.random import Stream, below, chance
from quale_core.neat.draft import Draft, can_enable, downstream, insert_link
from quale_core.neat.ledger import LINK, Ledger, look_up
from quale_core.neat.mutation.rates import Rates
from quale_core.neat.mutation.weights import fresh_weight

# How often a recurrent run delays a link that would not have closed a loop.
_NEEDLESS_DELAY = 0.25


@inner
def add_connection(draft: Draft, rates: Rates, ledger: Ledger, stream: Stream) -> bool:
    """Connect a random target that can take another input to a random source that it can take."""
    targets = draft.size.nodes - draft.sensors
    first = below(stream, targets)
    for turn in range(targets if draft.size.links < MAX_CONNECTIONS else 0):
        target = draft.sensors + (first + turn) % targets
        closes_loop = downstream(draft, target)
        taken = np.zeros(draft.size.nodes, np.bool_)
        for index in range(draft.size.links):
            taken[draft.links[index].source] |= draft.links[index].target == target

        source, candidates = -1, 0
        for slot in range(draft.size.nodes):
            if not taken[slot] and (rates.recurrent or not closes_loop[slot]):
                candidates += 1
                source = slot if below(stream, candidates) == 0 else source
        if candidates:
            delayed = rates.recurrent and (closes_loop[source] or chance(stream, _NEEDLESS_DELAY))
            entry = look_up(ledger, LINK, draft.nodes[source].id, draft.nodes[target].id, delayed)
            insert_link(draft, entry.innovation, source, target, fresh_weight(rates, stream), delayed)
            return True
    return False


@inner
def toggle_connection(draft: Draft, stream: Stream) -> bool:
    if draft.size.links == 0:
        return False
    link = draft.links[below(stream, draft.size.links)]
    if not link.enabled and not can_enable(draft, link):
        return False
    link.enabled = not link.enabled
    return True


@inlined
def remove_connection(draft: Draft, stream: Stream) -> bool:
    if draft.size.links == 0:
        return False
    for index in range(below(stream, draft.size.links), draft.size.links - 1):
        draft.links[index] = draft.links[index + 1]
    draft.size.links -= 1
    return True
