"""Running different networks side by side, one to a SIMD lane.

A bundle has a *step* for every (source place, target place) that any of its networks connects, with a
weight per lane. Lanes without that synapse skip it, so no network's result depends on its neighbours.
"""

import math
from typing import NamedTuple

import numpy as np

from quale_core.jit.compile import inlined, inner
from quale_core.jit.records import Flags, Floats, Indices, Ints
from quale_core.network.activations import SUM, TANH, activate, tanh
from quale_core.network.alone import net_input
from quale_core.network.decode import DELAYED, Networks

USUAL_LANES = 256
_VECTOR = 8
# Unlike networks share few steps. Past this many weights, a bundle leaves lanes empty rather than grow.
_MOST_WEIGHTS = 2**20
_NO_SYNAPSE = math.nan
_NO_SOURCE = 2 * DELAYED


class Bundle(NamedTuple):
    network: Ints  # by lane
    values: Floats  # by place and lane; in its second half, as they were a tick ago
    bias: Floats  # by place and lane
    plain: Flags  # by place: every lane has tanh of a plain sum there
    width: Ints  # by place: the lanes that are computed there
    first_step: Ints  # by place
    source: Indices  # by step: a row of `values`
    weight: Floats  # by step and lane
    output_place: Indices  # by output and lane
    outputs: Floats  # by output and lane
    finite: Flags  # by lane: all of its outputs are
    cursor: Ints  # scratch, by lane
    stop: Ints  # scratch, by lane
    total: Floats  # scratch, by lane


class Shape(NamedTuple):
    """How much of a bundle is in use."""

    lanes: int
    places: int
    remembers: bool


@inner
def new_bundle(networks: Networks, agents: int) -> Bundle:
    """It is wider than usual only for networks so small that every possible step would still fit."""
    places, synapses = networks.most_neurons, networks.most_synapses
    widest = max(USUAL_LANES, _MOST_WEIGHTS // (2 * places * places) - _VECTOR)
    lanes = _whole_vectors(min(agents, widest, _MOST_WEIGHTS // (8 * (synapses + places)) + 1))
    steps = max(synapses, min(synapses * lanes, _MOST_WEIGHTS // lanes))
    return Bundle(
        np.zeros(lanes, np.int64),
        np.zeros((2 * places, lanes)),
        np.zeros((places, lanes)),
        np.zeros(places, np.bool_),
        np.zeros(places, np.int64),
        np.zeros(places + 1, np.int64),
        np.empty(steps, np.uint64),
        np.empty((steps, lanes)),
        np.zeros((networks.outputs, lanes), np.uint64),
        np.zeros((networks.outputs, lanes)),
        np.zeros(lanes, np.bool_),
        np.zeros(lanes, np.int64),
        np.zeros(lanes, np.int64),
        np.zeros(lanes),
    )


@inlined
def _whole_vectors(lanes: int) -> int:
    """A whole vector costs less than the odd lanes of one. What the spare lanes compute is never read."""
    return lanes if lanes < 3 else -(-lanes // _VECTOR) * _VECTOR


@inner
def weave(bundle: Bundle, networks: Networks, wanted: int) -> Shape:
    """Lay out the networks named in `bundle.network`: the first `wanted`, or as many as fit.

    They run fastest with the largest first, when the late places need few lanes.
    """
    lanes = places = steps = 0
    while lanes < wanted:
        network = bundle.network[lanes]
        first, stop = networks.start[network], networks.start[network + 1]
        if lanes == 0 or network != bundle.network[lanes - 1]:
            steps += networks.neurons[stop - 1].stop - networks.neurons[first].first
        places = max(places, stop - first)
        # The steps number at most the synapses, and at most the pairs of places, now and delayed.
        if min(steps, 2 * places * places) > len(bundle.source):
            break
        lanes += 1

    step, remembers = 0, False
    for place in range(networks.sensors, places):
        bundle.first_step[place] = step
        source = _open_place(bundle, networks, lanes, place)
        while source != _NO_SOURCE:
            remembers |= source >= DELAYED
            bundle.source[step] = source if source < DELAYED else source - DELAYED + len(bundle.bias)
            source = _fill_step(bundle, networks, bundle.width[place], step, source)
            step += 1
    bundle.first_step[places] = step
    return Shape(lanes, places, remembers)


@inlined
def _open_place(bundle: Bundle, networks: Networks, lanes: int, place: int) -> int:
    """Point each lane's cursor at its neuron's synapses, and return the lowest source among them."""
    lowest, plain, width = _NO_SOURCE, True, 0
    for lane in range(_whole_vectors(lanes)):
        index = networks.start[bundle.network[lane]] + place
        if lane >= lanes or index >= networks.start[bundle.network[lane] + 1]:
            bundle.cursor[lane] = bundle.stop[lane] = 0
            continue
        neuron, width = networks.neurons[index], lane + 1
        bundle.bias[place, lane] = neuron.bias
        bundle.cursor[lane], bundle.stop[lane] = neuron.first, neuron.stop
        plain &= neuron.activation == TANH and neuron.aggregation == SUM and neuron.response == 1.0
        if neuron.slot < networks.sensors + networks.outputs:
            bundle.output_place[neuron.slot - networks.sensors, lane] = place
        if neuron.first < neuron.stop:
            lowest = min(lowest, networks.synapses[neuron.first].source)
    bundle.plain[place], bundle.width[place] = plain, _whole_vectors(width)
    return lowest


@inlined
def _fill_step(bundle: Bundle, networks: Networks, lanes: int, step: int, source: int) -> int:
    """Take each lane's synapse from `source`, and return the lowest source that is left."""
    lowest = _NO_SOURCE
    for lane in range(lanes):
        cursor, weight = bundle.cursor[lane], _NO_SYNAPSE
        if cursor < bundle.stop[lane] and networks.synapses[cursor].source == source:
            weight = networks.synapses[cursor].weight
            cursor += 1
        if cursor < bundle.stop[lane]:
            lowest = min(lowest, networks.synapses[cursor].source)
        bundle.weight[step, lane], bundle.cursor[lane] = weight, cursor
    return lowest


@inlined
def remember(bundle: Bundle, shape: Shape) -> None:
    """Keep the values of the tick that ended, for delayed synapses."""
    if shape.remembers:
        for place in range(shape.places):
            for lane in range(shape.lanes):
                bundle.values[len(bundle.bias) + place, lane] = bundle.values[place, lane]


@inlined
def think(bundle: Bundle, networks: Networks, shape: Shape) -> None:
    """Compute every neuron in every lane from the sensors."""
    values, total = bundle.values, bundle.total
    for place in range(networks.sensors, shape.places):
        width = bundle.width[place]
        if bundle.plain[place]:
            _add_up(bundle, width, bundle.first_step[place], bundle.first_step[place + 1])
            for lane in range(width):
                values[place, lane] = tanh(bundle.bias[place, lane] + total[lane])
        else:
            _fire_one_by_one(bundle, networks, min(width, shape.lanes), place)

    _gather_outputs(bundle, shape.lanes)


@inlined
def _gather_outputs(bundle: Bundle, lanes: int) -> None:
    """Zero times a number is NaN unless that is finite. Summing those vectorises, and updating a flag does not."""
    whole, total = _whole_vectors(lanes), bundle.total
    for lane in range(whole):
        total[lane] = 0.0
    for output in range(len(bundle.outputs)):
        places, outputs = bundle.output_place[output], bundle.outputs[output]
        for lane in range(lanes):
            outputs[lane] = bundle.values[places[lane], lane]
        for lane in range(whole):
            total[lane] += 0.0 * outputs[lane]
    for lane in range(whole):
        bundle.finite[lane] = total[lane] == 0.0


@inlined
def _add_up(bundle: Bundle, lanes: int, first: int, stop: int) -> None:
    for lane in range(lanes):
        bundle.total[lane] = 0.0
    weight, values, source = bundle.weight, bundle.values, bundle.source
    # Four steps to a pass, in their order: starting a pass costs as much as most passes do.
    for step in range(first, stop - 3, 4):
        a, b, c, d = values[source[step]], values[source[step + 1]], values[source[step + 2]], values[source[step + 3]]
        for lane in range(lanes):
            total = _plus(_plus(bundle.total[lane], weight[step][lane], a[lane]), weight[step + 1][lane], b[lane])
            bundle.total[lane] = _plus(_plus(total, weight[step + 2][lane], c[lane]), weight[step + 3][lane], d[lane])
    for step in range(stop - (stop - first) % 4, stop):
        a = values[source[step]]
        for lane in range(lanes):
            bundle.total[lane] = _plus(bundle.total[lane], weight[step][lane], a[lane])


@inlined
def _plus(total: float, weight: float, value: float) -> float:
    return total if math.isnan(weight) else total + weight * value


@inlined
def _fire_one_by_one(bundle: Bundle, networks: Networks, lanes: int, place: int) -> None:
    for lane in range(lanes):
        index = networks.start[bundle.network[lane]] + place
        if index < networks.start[bundle.network[lane] + 1]:
            neuron = networks.neurons[index]
            bundle.values[place, lane] = activate(
                neuron.activation, net_input(networks, neuron, bundle.values[:, lane])
            )
