"""A network that Python code calls."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from quale_core.errors import QualeError
from quale_core.genome.genome import Genome
from quale_core.genome.packed import Ports, pack, ports_of
from quale_core.jit.compile import kernel, specialised
from quale_core.jit.records import Floats
from quale_core.network.alone import think_alone
from quale_core.network.decode import DELAYED, Networks, decode


class Network:
    """Call it with a number for each sensor, and it returns an array with a number for each output.

    Given a row of sensors for each of many cases, it returns a row of outputs for each. Every call is one tick:
    delayed links read the call before, each row its own, until `reset()`.
    """

    def __init__(self, genome: Genome, ports: Ports | None = None) -> None:
        """Sensors and outputs are in the order of `ports`, or else of the genome's nodes."""
        ports = ports or ports_of(genome)
        self._take(decode(pack([genome], ports)), 0, ports)

    @classmethod
    def among(cls, networks: Networks, index: int, ports: Ports) -> Self:
        network = cls.__new__(cls)
        network._take(networks, index, ports)
        return network

    def _take(self, networks: Networks, index: int, ports: Ports) -> None:
        self.sensors, self.outputs = ports
        self._networks, self._index = networks, int(index)
        first, last = networks.start[index], networks.start[index + 1] - 1
        sources = networks.synapses["source"][networks.neurons["first"][first] : networks.neurons["stop"][last]]
        self._remembers = bool(sources.max(initial=0) >= DELAYED)
        self.broken = False  # whether an output has ever not been a finite number
        self.reset()

    def reset(self) -> None:
        """Forget the calls so far."""
        self._rows: int | None = None
        self._values = np.zeros((1, 2 * self._networks.most_neurons))

    def __call__(self, sensors: ArrayLike) -> Floats:
        given = np.array(sensors, np.float64, order="C", ndmin=1)
        if given.ndim > 2 or given.shape[-1] != len(self.sensors):
            raise QualeError(
                f"the network takes {len(self.sensors)} sensors ({', '.join(self.sensors):.200}), or rows of as many, "
                f"but was given the shape {given.shape}."
            )
        if self._remembers:
            self._keep_apart(1 if given.ndim == 1 else len(given))
        outputs = np.empty(len(self.outputs) if given.ndim == 1 else (len(given), len(self.outputs)))
        if not _think(self._networks, self._index, given.ravel(), self._values, outputs.ravel()):
            if not np.isfinite(given).all():
                raise QualeError("the network was given a sensor that is NaN or infinite.")
            self.broken = True
        return outputs

    def _keep_apart(self, rows: int) -> None:
        if self._rows is None:
            self._rows, self._values = rows, np.zeros((max(rows, 1), self._values.shape[1]))
        elif rows != self._rows:
            raise QualeError(f"the network remembers {self._rows} rows, but was given {rows}. Call its reset() first.")


@specialised
@kernel
def _think(networks: Networks, network: int, sensors: Floats, values: Floats, outputs: Floats) -> bool:
    """`sensors` and `outputs` are rows laid end to end. Rows that need no memory share one row of `values`."""
    for row in range(len(outputs) // networks.outputs):
        own = values[row if len(values) > 1 else 0]
        for place in range(networks.most_neurons):
            own[networks.most_neurons + place] = own[place]
        for sensor in range(networks.sensors):
            own[sensor] = sensors[row * networks.sensors + sensor]
        think_alone(networks, network, own, outputs[row * networks.outputs :])
    finite = True
    for output in outputs:
        finite &= bool(np.isfinite(output))
    return finite
