"""Running many networks one tick at a time, for a world whose rules are not compiled into the loop."""

import numpy as np

from quale_core.jit.compile import kernel, specialised
from quale_core.jit.random import uniform
from quale_core.jit.records import Floats, Ints
from quale_core.network.lanes import Bundle, Shape, new_bundle, remember, think, weave
from quale_core.worlds.cast import Cast, load_by_place, store_by_slot

_MOST_LANES = 1024  # each bundle costs a call from Python in every tick


class Lockstep:
    """Keeps the agents in their lanes from one tick to the next."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._bundles: list[tuple[Bundle, Shape, Ints]] = []
        self._seated = 0
        self._agents: Ints | None = None
        self._rows = np.zeros(len(cast.roles), np.int64)  # by agent; -1 once it has left

    def decide(self, agents: Ints, sensors: Floats) -> tuple[Floats, bool]:
        """A row of outputs for each agent's row of sensors, and whether all are finite.

        Agents may leave or change places between ticks, and then come in another array.
        """
        if agents is not self._agents:
            self._line_up(agents)
        sensors = np.ascontiguousarray(sensors, np.float64)
        outputs, finite = np.empty((len(agents), self._cast.networks.outputs)), True
        for bundle, shape, seats in self._bundles:
            finite &= _decide(self._cast, bundle, shape, seats, self._rows, sensors, outputs)
        return outputs, finite

    def _line_up(self, agents: Ints) -> None:
        self._agents, self._rows[:] = agents, -1
        self._rows[agents] = np.arange(len(agents))
        if self._bundles and len(agents) * 4 > self._seated * 3:
            return
        sizes = np.diff(self._cast.networks.start)[self._cast.roles["network"][agents]]
        waiting, self._bundles, self._seated = agents[np.lexsort((agents, -sizes))], [], len(agents)
        while len(waiting):
            bundle, shape = _seat(self._cast, waiting)
            self._bundles.append((bundle, shape, waiting[: shape.lanes]))
            waiting = waiting[shape.lanes :]


@specialised
@kernel
def _seat(cast: Cast, waiting: Ints) -> tuple[Bundle, Shape]:
    bundle = new_bundle(cast.networks, min(len(waiting), _MOST_LANES))
    wanted = min(len(waiting), len(bundle.network))
    for lane in range(wanted):
        bundle.network[lane] = cast.roles[waiting[lane]].network
    shape = weave(bundle, cast.networks, wanted)
    for lane in range(shape.lanes if shape.remembers and len(cast.values) else 0):
        load_by_place(cast.networks, bundle.network[lane], cast.values[waiting[lane]], bundle.values[:, lane])
    return bundle, shape


@specialised
@kernel
def _decide(
    cast: Cast, bundle: Bundle, shape: Shape, seats: Ints, rows: Ints, sensors: Floats, outputs: Floats
) -> bool:
    networks, finite = cast.networks, True
    remember(bundle, shape)
    for sensor in range(networks.sensors):
        for lane in range(shape.lanes):
            # A lane whose agent has left computes on, and is never read.
            bundle.values[sensor, lane] = sensors[np.uint64(max(rows[np.uint64(seats[lane])], 0)), sensor]
    think(bundle, networks, shape)
    for output in range(networks.outputs):
        for lane in range(shape.lanes):
            row = rows[np.uint64(seats[lane])]
            if row >= 0:
                finite &= bundle.finite[lane]
                outputs[np.uint64(row), output] = bundle.outputs[output, lane]
    for lane in range(shape.lanes if len(cast.values) or len(cast.dice) else 0):
        agent = seats[lane]
        if rows[agent] >= 0 and len(cast.values):
            store_by_slot(networks, bundle.network[lane], bundle.values[:, lane], cast.values[agent])
        for output in range(networks.outputs if rows[agent] >= 0 and len(cast.dice) else 0):
            outputs[rows[agent], output] = 2.0 * uniform(cast.dice[agent]) - 1.0
    return finite
