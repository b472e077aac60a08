"""One round of mutation."""

from quale_core.jit.compile import inner
from quale_core.jit.random import Stream, chance
from quale_core.neat.draft import Draft
from quale_core.neat.ledger import Ledger
from quale_core.neat.mutation.links import add_connection, remove_connection, toggle_connection
from quale_core.neat.mutation.nodes import add_node, change_activation, remove_node
from quale_core.neat.mutation.rates import Rates
from quale_core.neat.mutation.weights import perturb_weights, replace_weight


@inner
def mutate(draft: Draft, rates: Rates, ledger: Ledger, stream: Stream) -> int:
    """Give each of `MUTATIONS` its chance, in order, and return the bits of those that happened."""
    # Removal overtakes growth at some size, so genes that earn nothing cannot pile up.
    crowding = 1 + rates.removal_growth * (draft.size.nodes - draft.first_hidden)
    happened = (
        chance(stream, rates.chances[0]) and perturb_weights(draft, rates, stream),
        chance(stream, rates.chances[1]) and replace_weight(draft, rates, stream),
        chance(stream, rates.chances[2] * crowding) and remove_node(draft, stream),
        chance(stream, rates.chances[3] * crowding) and remove_connection(draft, stream),
        chance(stream, rates.chances[4]) and toggle_connection(draft, stream),
        chance(stream, rates.chances[5]) and add_node(draft, ledger, stream),
        chance(stream, rates.chances[6]) and add_connection(draft, rates, ledger, stream),
        chance(stream, rates.chances[7]) and change_activation(draft, rates, stream),
    )
    bits = 0
    for bit in range(len(happened)):
        bits |= happened[bit] << bit
    return bits
