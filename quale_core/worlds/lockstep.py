"""One tick of many networks, for a world whose rules are not compiled into the loop."""

import math

import numpy as np

from quale_core.jit.compile import kernel, specialised
from quale_core.jit.random import uniform
from quale_core.jit.records import Floats, Ints
from quale_core.network.alone import think_alone
from quale_core.worlds.cast import Cast, load_by_place, store_by_slot


@specialised
@kernel
def decide(cast: Cast, agents: Ints, sensors: Floats, outputs: Floats) -> bool:
    """Fill a row of outputs for each of the agents from its row of sensors, and say whether all are finite."""
    networks, finite = cast.networks, True
    values = np.zeros(2 * networks.most_neurons)
    for row in range(len(agents)):
        agent = agents[row]
        network = cast.roles[agent].network
        for sensor in range(networks.sensors):
            values[sensor] = sensors[row, sensor]
        if len(cast.values):
            load_by_place(networks, network, cast.values[agent], values[networks.most_neurons :])
        think_alone(networks, network, values, outputs[row])
        if len(cast.values):
            store_by_slot(networks, network, values, cast.values[agent])
        for output in range(networks.outputs):
            if len(cast.dice):
                outputs[row, output] = 2.0 * uniform(cast.dice[agent]) - 1.0
            finite &= math.isfinite(outputs[row, output])
    return finite
