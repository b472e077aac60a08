"""Running one network by itself, for agents that must take turns."""

import numpy as np

from quale_core.jit.compile import inlined
from quale_core.jit.records import Floats, Rows
from quale_core.network.activations import SUM, TANH, activate, aggregate, tanh
from quale_core.network.decode import DELAYED, Networks, Neuron, Synapse


@inlined
def net_input(networks: Networks, neuron: Neuron, values: Floats) -> float:
    """What a neuron's activation is applied to. `values` is by place; in its second half, as of a tick ago."""
    total, synapses = 0.0, networks.synapses[neuron.first : neuron.stop]
    if neuron.aggregation == SUM:
        for synapse in synapses:
            total += _term(networks, synapse, values)
    else:
        for count in range(len(synapses)):
            total = aggregate(neuron.aggregation, total, count, _term(networks, synapses[count], values))
    return neuron.bias + neuron.response * total


@inlined
def _term(networks: Networks, synapse: Synapse, values: Floats) -> float:
    source = synapse.source if synapse.source < DELAYED else synapse.source - DELAYED + networks.most_neurons
    return float(synapse.weight * values[np.uint64(source)])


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
