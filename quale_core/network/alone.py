"""Running one network by itself, for agents that must take turns."""

from quale_core.jit.compile import inlined
from quale_core.jit.records import Floats
from quale_core.network.activations import SUM, TANH, activate, aggregate, tanh
from quale_core.network.decode import DELAYED, Networks, Neuron


@inlined
def fire(networks: Networks, neuron: Neuron, values: Floats) -> float:
    """A neuron's value. `values` is by place; in its second half, as they were a tick ago."""
    total = 0.0
    for index in range(neuron.first, neuron.stop):
        synapse = networks.synapses[index]
        source = synapse.source if synapse.source < DELAYED else synapse.source - DELAYED + networks.most_neurons
        term = synapse.weight * values[source]
        total = (
            total + term
            if neuron.aggregation == SUM
            else aggregate(neuron.aggregation, total, index - neuron.first, term)
        )
    z = neuron.bias + neuron.response * total
    return tanh(z) if neuron.activation == TANH else activate(neuron.activation, z)


@inlined
def think_alone(networks: Networks, network: int, values: Floats, outputs: Floats) -> None:
    """Compute every neuron from the sensors."""
    start = networks.start[network]
    for place in range(networks.sensors, networks.start[network + 1] - start):
        neuron = networks.neurons[start + place]
        values[place] = value = fire(networks, neuron, values)
        if neuron.slot < networks.sensors + networks.outputs:
            outputs[neuron.slot - networks.sensors] = value
