"""The loop that runs networks between a world's `sense` and `act`, for agents that are each alone in a world.

Evolution advances it by whole episodes and the window by single ticks, so what is watched is what was scored.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from quale_core.jit.compile import inlined, inner, template
from quale_core.jit.records import Floats, Ints
from quale_core.network.lanes import USUAL_LANES, Bundle, Shape, new_bundle, remember, think, weave
from quale_core.worlds.cast import Cast, Role, Span, begin_row, load_by_place, size_of, store_by_slot

_unsigned: Any = np.uint64


@template
def advance[State](
    sense: Callable[[State, int, Floats], None],
    act: Callable[[State, int, Floats], bool],
    observe: Callable[[State, int, Floats], None],
    rest: Callable[[State, int, int], int],
    state: State,
    cast: Cast,
    span: Span,
) -> bool:
    """Advance the agents, and say whether all have reached the end of the span or of their episode.

    A network with no memory repeats itself for as long as it senses the same. Where a world knows that it will,
    `rest` passes up to so many of those ticks at once, though never the episode's last, and returns how many.
    """
    networks = cast.networks
    bundle = new_bundle(networks, min(len(cast.roles), USUAL_LANES))
    seats = np.zeros(len(bundle.network), np.int64)
    budget, waiting = span.budget, 0
    while budget > 0:
        while waiting < len(cast.roles) and not _is_due(cast.roles[waiting], span.until):
            waiting += 1
        if waiting == len(cast.roles):
            return True
        shape = _seat(bundle, seats, cast, waiting, span.until)
        running, may_rest = shape.lanes, not (shape.remembers or len(span.trace.rows))
        # Weaving costs a few ticks, so lanes are refilled only once a good part of them is empty.
        while running * 4 > shape.lanes * 3 and budget > 0:
            budget -= running
            remember(bundle, shape)
            # Unsigned, an agent's number needs no test for a negative index wherever the world uses it.
            for lane in range(shape.lanes):
                if seats[lane] >= 0:
                    sense(state, _unsigned(seats[lane]), bundle.values[:, lane])
            think(bundle, networks, shape)
            for lane in range(shape.lanes):
                if seats[lane] < 0:
                    continue
                agent = _unsigned(seats[lane])
                role = cast.roles[agent]
                role.broken = not bundle.finite[lane]
                role.done = role.broken or not act(state, agent, bundle.outputs[:, lane])
                if len(span.trace.rows):
                    row = begin_row(span.trace, networks, role, role.tick, agent, bundle.values[:, lane])
                    observe(state, agent, span.trace.rows[row, 2 + networks.most_neurons :])
                role.tick += 1
                if may_rest and not role.done:
                    role.tick += rest(state, agent, span.until - role.tick)
                if role.done or role.tick == span.until:
                    _unseat(bundle, seats, cast, lane)
                    running -= 1
        for lane in range(shape.lanes):
            if seats[lane] >= 0:
                _unseat(bundle, seats, cast, lane)
    return False


@inlined
def restless(state: object, agent: int, most: int) -> int:
    return 0


@inner
def _seat(bundle: Bundle, seats: Ints, cast: Cast, first: int, until: int) -> Shape:
    """Give a lane to each of the first agents that have further to go, the largest networks first."""
    networks, wanted = cast.networks, 0
    for index in range(first, len(cast.roles)):
        role = cast.roles[index]
        if _is_due(role, until):
            lane = wanted
            while lane and size_of(networks, bundle.network[lane - 1]) < size_of(networks, role.network):
                seats[lane], bundle.network[lane] = seats[lane - 1], bundle.network[lane - 1]
                lane -= 1
            seats[lane], bundle.network[lane] = index, role.network
            wanted += 1
            if wanted == len(seats):
                break
    shape = weave(bundle, networks, wanted)
    if shape.remembers:
        for lane in range(shape.lanes):
            load_by_place(networks, bundle.network[lane], cast.values[seats[lane]], bundle.values[:, lane])
    return shape


@inlined
def _unseat(bundle: Bundle, seats: Ints, cast: Cast, lane: int) -> None:
    if len(cast.values):
        store_by_slot(cast.networks, bundle.network[lane], bundle.values[:, lane], cast.values[seats[lane]])
    seats[lane] = -1


@inlined
def _is_due(role: Role, until: int) -> bool:
    return not role.done and role.tick < until
