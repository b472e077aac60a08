"""The loop that runs networks between a world's `sense` and `act`.

Evolution advances it by whole episodes and the window by single ticks, so what is watched is what was scored.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from quale_core.jit.compile import inlined, inner, template
from quale_core.jit.records import Floats, Ints, Rows, dtype_of, new_rows
from quale_core.network.decode import Networks
from quale_core.network.lanes import Bundle, Shape, new_bundle, remember, think, weave

State = TypeVar("State")

NO_TRACE = np.zeros((0, 0))


class Agent:
    network: int
    tick: int  # how many it has lived
    done: bool
    broken: bool  # an output was not a finite number


AGENT = dtype_of(Agent)


class Cast(NamedTuple):
    """The agents of a batch. A world's state has a row for each, under the same index."""

    networks: Networks
    agents: Rows[Agent]
    values: Floats  # by agent and slot, as of the agent's last tick


class Span(NamedTuple):
    """How far one call advances a cast."""

    until: int  # the tick at which agents wait
    budget: int  # roughly how many agent-ticks to simulate before returning
    trace: Floats  # of a lone agent: row `tick % len(trace)` gets its slots, then the world's columns


def new_cast(networks: Networks, network_of_agent: Ints) -> Cast:
    agents = new_rows(len(network_of_agent), AGENT)
    agents["network"] = network_of_agent
    return Cast(networks, agents, np.zeros((len(agents), networks.most_neurons)))


@template
def advance(
    sense: Callable[[State, int, Floats], None],
    act: Callable[[State, int, Floats], bool],
    observe: Callable[[State, int, Floats], None],
    state: State,
    cast: Cast,
    span: Span,
) -> bool:
    """Advance the agents, and say whether all have reached the end of the span or of their episode."""
    bundle = new_bundle(cast.networks, len(cast.agents))
    seats = np.zeros(len(bundle.network), np.int64)
    budget, waiting = span.budget, 0
    while budget > 0:
        while waiting < len(cast.agents) and not _is_due(cast.agents[waiting], span.until):
            waiting += 1
        if waiting == len(cast.agents):
            return True
        shape = _seat(bundle, seats, cast, waiting, span.until)
        running = shape.lanes
        # Weaving costs a few ticks, so lanes are refilled only once a good part of them is empty.
        while running * 4 > shape.lanes * 3 and budget > 0:
            budget -= running
            remember(bundle, shape)
            for lane in range(shape.lanes):
                if seats[lane] >= 0:
                    sense(state, seats[lane], bundle.values[:, lane])
            think(bundle, cast.networks, shape)
            for lane in range(shape.lanes):
                if seats[lane] < 0:
                    continue
                agent = cast.agents[seats[lane]]
                agent.broken = not bundle.finite[lane]
                agent.done = agent.broken or not act(state, seats[lane], bundle.outputs[:, lane])
                if len(span.trace):
                    row = span.trace[agent.tick % len(span.trace)]
                    _read_values(bundle, lane, cast.networks, row)
                    observe(state, seats[lane], row[cast.networks.most_neurons :])
                agent.tick += 1
                if agent.done or agent.tick == span.until:
                    _read_values(bundle, lane, cast.networks, cast.values[seats[lane]])
                    seats[lane] = -1
                    running -= 1
        for lane in range(shape.lanes):
            if seats[lane] >= 0:
                _read_values(bundle, lane, cast.networks, cast.values[seats[lane]])
    return False


@inner
def _seat(bundle: Bundle, seats: Ints, cast: Cast, first: int, until: int) -> Shape:
    """Give a lane to each of the first agents that have further to go, the largest networks first."""
    networks, wanted = cast.networks, 0
    for index in range(first, len(cast.agents)):
        agent = cast.agents[index]
        if _is_due(agent, until):
            lane = wanted
            while lane and _size(networks, bundle.network[lane - 1]) < _size(networks, agent.network):
                seats[lane], bundle.network[lane] = seats[lane - 1], bundle.network[lane - 1]
                lane -= 1
            seats[lane], bundle.network[lane] = index, agent.network
            wanted += 1
            if wanted == len(seats):
                break
    shape = weave(bundle, networks, wanted)
    if shape.remembers:
        for lane in range(shape.lanes):
            start = networks.start[bundle.network[lane]]
            for place in range(_size(networks, bundle.network[lane])):
                bundle.values[place, lane] = cast.values[seats[lane], networks.neurons[start + place].slot]
    return shape


@inlined
def _is_due(agent: Agent, until: int) -> bool:
    return not agent.done and agent.tick < until


@inlined
def _size(networks: Networks, network: int) -> int:
    return int(networks.start[network + 1] - networks.start[network])


@inlined
def _read_values(bundle: Bundle, lane: int, networks: Networks, by_slot: Floats) -> None:
    start = networks.start[bundle.network[lane]]
    for place in range(_size(networks, bundle.network[lane])):
        by_slot[networks.neurons[start + place].slot] = bundle.values[place, lane]
