"""Mutations that add, remove and change a node."""

from quale_core.genome.genome import MAX_CONNECTIONS, MAX_NODES
from quale_core.jit.compile import inlined
from quale_core.jit.random import Stream, below
from quale_core.neat.draft import Draft, insert_link
from quale_core.neat.ledger import SPLIT, Ledger, look_up
from quale_core.neat.mutation.rates import Rates
from quale_core.network.activations import SUM, TANH


@inlined
def add_node(draft: Draft, ledger: Ledger, stream: Stream) -> bool:
    """Disable a link and lead it through a new node: in with weight 1, out with the old weight."""
    chosen, enabled = -1, 0
    for index in range(draft.size.links):
        if draft.links[index].enabled:
            enabled += 1
            chosen = index if below(stream, enabled) == 0 else chosen
    if not enabled or draft.size.nodes == MAX_NODES or draft.size.links + 2 > MAX_CONNECTIONS:
        return False

    link = draft.links[chosen]
    link.enabled = False
    source, target, weight, delayed = link.source, link.target, link.weight, link.delayed
    entry = look_up(ledger, SPLIT, draft.nodes[source].id, draft.nodes[target].id, delayed)
    slot = draft.size.nodes
    draft.size.nodes += 1
    node = draft.nodes[slot]
    node.id, node.bias, node.response, node.activation, node.aggregation = entry.node, 0.0, 1.0, TANH, SUM
    insert_link(draft, entry.innovation, source, slot, 1.0, delayed)
    insert_link(draft, entry.innovation + 1, slot, target, weight, False)
    return True


@inlined
def remove_node(draft: Draft, stream: Stream) -> bool:
    if draft.size.nodes == draft.first_hidden:
        return False
    removed = draft.first_hidden + below(stream, draft.size.nodes - draft.first_hidden)
    draft.size.nodes -= 1
    for slot in range(removed, draft.size.nodes):
        draft.nodes[slot] = draft.nodes[slot + 1]

    kept = 0
    for index in range(draft.size.links):
        link = draft.links[index]
        if link.source != removed and link.target != removed:
            link.source -= link.source > removed
            link.target -= link.target > removed
            draft.links[kept] = link
            kept += 1
    draft.size.links = kept
    return True


@inlined
def change_activation(draft: Draft, rates: Rates, stream: Stream) -> bool:
    if draft.size.nodes == draft.sensors:
        return False
    node = draft.nodes[draft.sensors + below(stream, draft.size.nodes - draft.sensors)]
    old, others = node.activation, 0
    for activation in rates.activations:
        if activation != old:
            others += 1
            if below(stream, others) == 0:
                node.activation = activation
    return others > 0
