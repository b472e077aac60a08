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
    total, synapses = 0.0, networks.synapses[neuron.first : neuron.stop]
    if neuron.aggregation == SUM:
        for synapse in synapses:
            total += _term(synapse, values, networks.most_neurons)
    elif neuron.aggregation == MEDIAN:
        total = _median(synapses, values, networks.most_neurons)
    else:
        for count in range(len(synapses)):
            total = aggregate(neuron.aggregation, total, count, _term(synapses[count], values, networks.most_neurons))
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
    """
    neurons, waiting = networks.neurons[networks.start[network] : networks.start[network + 1]], networks.sensors
    for place in range(networks.sensors, len(neurons)):
        neuron = neurons[place]
        if neuron.first < neuron.stop and networks.synapses[neuron.stop - 1].source >= waiting:
            _activate(networks, neurons[waiting:place], values[waiting:place], outputs)
            waiting = place
        values[place] = net_input(networks, neuron, values)
    _activate(networks, neurons[waiting:], values[waiting:], outputs)


@inlined
def _activate(networks: Networks, neurons: Rows[Neuron], values: Floats, outputs: Floats) -> None:
    for index in range(len(neurons)):
        neuron = neurons[index]
        value = tanh(values[index]) if neuron.activation == TANH else activate(neuron.activation, values[index])
        values[index] = value
        if neuron.slot < networks.sensors + networks.outputs:
            outputs[np.uint64(neuron.slot - networks.sensors)] = value
