"""The networks of a batch of episodes, and how far they have got."""

from typing import NamedTuple

import numpy as np

from quale_core.jit.compile import inlined
from quale_core.jit.random import STREAM, Stream
from quale_core.jit.records import Floats, Ints, Rows, dtype_of, new_rows
from quale_core.network.decode import Networks

EVERYONE = -1


class Role:
    """One genome's part in one episode."""

    network: int
    tick: int  # how many the episode has had
    done: bool
    broken: bool  # an output was not a finite number


ROLE = dtype_of(Role)


class Cast(NamedTuple):
    networks: Networks
    roles: Rows[Role]  # by episode and founder
    founders: int
    values: Floats  # by agent and slot, as of the agent's last tick; no rows if nothing needs them
    dice: Rows[Stream]  # by role, for agents that act at random; else empty


class Trace(NamedTuple):
    rows: Floats  # the tick, the agent's id, its slots, then the world's columns
    used: Ints  # one number
    agent: int  # whose ticks to record, or EVERYONE


class Span(NamedTuple):
    """How far one call advances a cast."""

    until: int  # the tick at which episodes wait
    budget: int  # roughly how many agent-ticks to simulate before returning
    trace: Trace


NO_TRACE = Trace(np.zeros((0, 0)), np.zeros(1, np.int64), EVERYONE)
_NO_DICE = new_rows(0, STREAM)


def new_cast(networks: Networks, network_of_role: Ints, founders: int, remembered_agents: int) -> Cast:
    roles = new_rows(len(network_of_role), ROLE)
    roles["network"] = network_of_role
    return Cast(networks, roles, founders, np.zeros((remembered_agents, networks.most_neurons)), _NO_DICE)


@inlined
def size_of(networks: Networks, network: int) -> int:
    return int(networks.start[network + 1] - networks.start[network])


@inlined
def store_by_slot(networks: Networks, network: int, by_place: Floats, by_slot: Floats) -> None:
    for place in range(size_of(networks, network)):
        by_slot[networks.neurons[networks.start[network] + place].slot] = by_place[place]


@inlined
def load_by_place(networks: Networks, network: int, by_slot: Floats, by_place: Floats) -> None:
    for place in range(size_of(networks, network)):
        by_place[place] = by_slot[networks.neurons[networks.start[network] + place].slot]


@inlined
def begin_row(trace: Trace, networks: Networks, role: Role, tick: int, agent: int, by_place: Floats) -> int:
    """Write a row of the trace up to the world's columns, and return its index."""
    row = trace.rows[trace.used[0]]
    row[0], row[1] = tick, agent
    store_by_slot(networks, role.network, by_place, row[2:])
    trace.used[0] += 1
    return int(trace.used[0] - 1)
