"""Running one network by itself, for agents that must take turns."""

import math

import numpy as np

from quale_core.jit.compile import inlined, inner
from quale_core.jit.records import Floats, Rows
from quale_core.network.activations import MEDIAN, SUM, TANH, activate, aggregate, tanh
from quale_core.network.decode import DELAYED, Networks, Neuron, Synapse

# A prime above any number of synapses: stepping by it visits each of them once, out of order.
_SCATTER = 2_654_435_761


@inlined
def net_input(networks: Networks, neuron: Neuron, values: Floats) -> float:
    """What a neuron's activation is applied to. `values` is by place; in its second half, as of a tick ago."""
    total, synapses, half = 0.0, networks.synapses, networks.most_neurons
    if neuron.aggregation == SUM:
        # The delayed come last. Stopping at them spares the others a test, and keeps LLVM from unrolling a short loop.
        prompt = neuron.first
        while prompt < neuron.stop and synapses[np.uint64(prompt)].source < DELAYED:
            total += _term(synapses[np.uint64(prompt)], values, half)
            prompt += 1
        for index in range(prompt, neuron.stop):
            total += _term(synapses[np.uint64(index)], values, half)
    elif neuron.aggregation == MEDIAN:
        total = _median(synapses[neuron.first : neuron.stop], values, half)
    else:
        for index in range(neuron.first, neuron.stop):
            total = aggregate(neuron.aggregation, total, index - neuron.first, _term(synapses[index], values, half))
    return neuron.bias + neuron.response * total


@inlined
def _term(synapse: Synapse, values: Floats, half: int) -> float:
    source = synapse.source if synapse.source < DELAYED else synapse.source - DELAYED + half
    return float(synapse.weight * values[np.uint64(source)])


@inner
def _median(synapses: Rows[Synapse], values: Floats, half: int) -> float:
    """With no room to sort in, close in on the middle from both sides: about log n terms need ranking."""
    count, low, high = len(synapses), math.nan, math.nan
    for turn in range(count):
        pivot = _term(synapses[turn * _SCATTER % count], values, half)
        if pivot <= low or pivot >= high:
            continue
        below = above = 0
        for index in range(count):
            term = _term(synapses[index], values, half)
            if math.isnan(term):
                return term
            below += term < pivot
            above += term > pivot
        if 2 * above >= count:
            low = pivot
        elif 2 * below >= count:
            high = pivot
        else:
            return pivot
    return (low + high) / 2.0 if count else 0.0


@inlined
def think_alone(networks: Networks, network: int, values: Floats, outputs: Floats) -> None:
    """Compute every neuron from the sensors.

    Activations wait until a value is needed, and then go together, so that the processor overlaps them.
    Unsigned indices take the place of slices, whose bounds would cost as much as a neuron.
    """
    first, place = networks.start[network], networks.sensors
    size = networks.start[network + 1] - first
    while place < size:
        waiting = place
        while place < size:
            neuron = networks.neurons[np.uint64(first + place)]
            if place > waiting and _last_source(networks, neuron) >= waiting:
                break
            values[np.uint64(place)] = net_input(networks, neuron, values)
            place += 1
        for ready in range(waiting, place):
            _activate(networks, networks.neurons[np.uint64(first + ready)], np.uint64(ready), values, outputs)


@inlined
def _last_source(networks: Networks, neuron: Neuron) -> int:
    return networks.synapses[np.uint64(neuron.stop - 1)].source if neuron.first < neuron.stop else -1


@inlined
def _activate(networks: Networks, neuron: Neuron, place: np.uint64, values: Floats, outputs: Floats) -> None:
    z = values[place]
    values[place] = value = tanh(z) if neuron.activation == TANH else activate(neuron.activation, z)
    if neuron.slot < networks.sensors + networks.outputs:
        outputs[np.uint64(neuron.slot - networks.sensors)] = value
