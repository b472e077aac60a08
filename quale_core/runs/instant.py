"""One tick of a network by itself, with every node in view."""

import numpy as np

from quale_core.jit.compile import kernel
from quale_core.jit.records import Floats
from quale_core.network.alone import net_input, think_alone
from quale_core.network.decode import Networks
from quale_core.worlds.cast import load_by_place, size_of, store_by_slot


@kernel
def think_once(networks: Networks, sensors: Floats, before: Floats) -> tuple[Floats, Floats]:
    """For each row of sensors, after a tick that left `before`: the nodes' values and their inputs, all by slot."""
    values, inputs = np.zeros((len(sensors), len(before))), np.zeros((len(sensors), len(before)))
    by_place, outputs = np.zeros(2 * networks.most_neurons), np.zeros(networks.outputs)
    load_by_place(networks, 0, before, by_place[networks.most_neurons :])
    for row in range(len(sensors)):
        for sensor in range(networks.sensors):
            by_place[sensor] = sensors[row, sensor]
        think_alone(networks, 0, by_place, outputs)
        store_by_slot(networks, 0, by_place, values[row])
        for place in range(networks.sensors, size_of(networks, 0)):
            neuron = networks.neurons[place]
            inputs[row, neuron.slot] = net_input(networks, neuron, by_place)
    return values, inputs
