"""Mutations of weights and biases."""

from quale_core.jit.compile import inlined
from quale_core.jit.random import Stream, bell, below, chance, uniform
from quale_core.neat.draft import Draft
from quale_core.neat.mutation.rates import Rates
from quale_core.network.activations import clamp


@inlined
def perturb_weights(draft: Draft, rates: Rates, stream: Stream) -> bool:
    """Nudge a share of them, and always one. The step size is the child's own, so some tune and some leap."""
    step = rates.smallest_step * (rates.largest_step / rates.smallest_step) ** uniform(stream)
    count = _count(draft)
    certain = below(stream, count)
    for index in range(count):
        if index == certain or chance(stream, rates.perturbed_share):
            _set(draft, rates, index, _get(draft, index) + step * _scale(draft, rates, index) * bell(stream))
    return count > 0


@inlined
def replace_weight(draft: Draft, rates: Rates, stream: Stream) -> bool:
    if _count(draft) == 0:
        return False
    index = below(stream, _count(draft))
    _set(draft, rates, index, _scale(draft, rates, index) * fresh_weight(rates, stream))
    return True


@inlined
def fresh_weight(rates: Rates, stream: Stream) -> float:
    return clamp(rates.weight_spread * bell(stream), -rates.weight_limit, rates.weight_limit)


@inlined
def _count(draft: Draft) -> int:
    """Weights and biases share one numbering: the links, then the nodes that are not sensors."""
    return draft.size.links + draft.size.nodes - draft.sensors


@inlined
def _scale(draft: Draft, rates: Rates, index: int) -> float:
    return 1.0 if index < draft.size.links else rates.bias_scale


@inlined
def _get(draft: Draft, index: int) -> float:
    if index < draft.size.links:
        return draft.links[index].weight
    return draft.nodes[index - draft.size.links + draft.sensors].bias


@inlined
def _set(draft: Draft, rates: Rates, index: int, value: float) -> None:
    value = clamp(value, -rates.weight_limit, rates.weight_limit)
    if index < draft.size.links:
        draft.links[index].weight = value
    else:
        draft.nodes[index - draft.size.links + draft.sensors].bias = value
