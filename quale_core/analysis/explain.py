"""Why a node has the value that it has, in one tick."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from quale_core.errors import QualeError
from quale_core.genome.genome import Ends, Genome, Node
from quale_core.genome.packed import pack, ports_of, slots
from quale_core.jit.records import Floats
from quale_core.network.decode import decode
from quale_core.runs.instant import think_once

_POINTS = 41
_MOST_SENSORS = 64
_NUDGE = 1e-4


class Response(NamedTuple):
    """How the node would answer to one sensor, with the others and the memory held as they are."""

    sensor: int
    now: float
    slope: float
    readings: Floats
    values: Floats


class Explanation(NamedTuple):
    """`input` is the bias plus the contributions, and `value` its activation."""

    node: Node
    contributions: dict[Ends, float]  # by enabled link, the greatest in size first
    input: float
    value: float
    responses: list[Response]  # of the first 64 sensors, the most influential first


def explain(
    genome: Genome,
    id: int,
    now: Mapping[int, float],
    before: Mapping[int, float] | None = None,
    ranges: Mapping[int, tuple[float, float]] | None = None,
) -> Explanation:
    """`now` has the sensors by node id, and `before` the nodes of the tick before. Each sensor sweeps its range."""
    if id not in genome.node or genome.node[id].kind == "input":
        raise QualeError(f"node {id} is no output or hidden node of this genome, so there is nothing to explain.")
    ports, before = ports_of(genome), before or {}
    ids = [node.id for node in slots(genome, ports)]
    networks, slot = decode(pack([genome], ports), dead_too=True), ids.index(id)
    sensors = np.array([[now[sensor] for sensor in ids[: len(ports.sensors)]]], float)
    memory = np.array([before.get(each, 0.0) for each in ids])
    values, inputs = think_once(networks, sensors, memory)

    def response(column: int) -> Response:
        here = sensors[0, column]
        low, high = (ranges or {}).get(ids[column], (-1.0, 1.0))
        readings = np.linspace(min(low, here), max(high, here), _POINTS)
        rows = sensors.repeat(_POINTS + 2, axis=0)
        rows[:, column] = [*readings, here - _NUDGE, here + _NUDGE]
        *curve, below, above = think_once(networks, rows, memory)[0][:, slot].tolist()
        return Response(ids[column], float(here), (above - below) / (2 * _NUDGE), readings, np.array(curve))

    node, value_of = genome.node[id], dict(zip(ids, values[0].tolist(), strict=True))
    links = [link for link in genome.connections if link.enabled and link.target == id]
    terms = np.array([link.weight * (before if link.delayed else value_of).get(link.source, 0.0) for link in links])
    shares = zip((link.ends for link in links), _shares(node, terms, inputs[0, slot]).tolist(), strict=True)
    responses = map(response, range(min(len(ports.sensors), _MOST_SENSORS)))
    return Explanation(
        node,
        dict(sorted(shares, key=lambda entry: -abs(entry[1]))),
        float(inputs[0, slot]),
        value_of[id],
        sorted(responses, key=lambda each: -float(np.ptp(np.nan_to_num(each.values).clip(-1e100, 1e100)))),
    )


def _shares(node: Node, terms: Floats, input: float) -> Floats:
    """An aggregation that picks one term owes all to its link, and one that mixes them owes each an equal part."""
    terms, total = node.response * terms, input - node.bias
    if node.aggregation == "sum" or not len(terms):
        return terms
    if node.aggregation == "mean":
        return terms / len(terms)
    nearest = np.abs(terms - total).argmin()
    if node.aggregation != "product" and np.isclose(terms[nearest], total):
        return np.where(np.arange(len(terms)) == nearest, total, 0.0)
    return np.full(len(terms), total / len(terms))
