"""The loop for agents that share an arena. Each senses what the one before it did, so they cannot share lanes."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from quale_core.jit.compile import inlined, template
from quale_core.jit.random import uniform
from quale_core.jit.records import Floats
from quale_core.network.alone import think_alone
from quale_core.worlds.cast import EVERYONE, Cast, Span, begin_row, load_by_place, store_by_slot


class Turn(NamedTuple):
    agent: int  # its row in the state, which a later agent may take over
    id: int  # its own for good, within its arena
    role: int  # of its founder
    is_first: bool


@template
def take_turns[State](
    begin_tick: Callable[[State, int], int],
    whose_turn: Callable[[State, int, int], Turn],
    sense: Callable[[State, int, Floats], None],
    act: Callable[[State, int, Floats], None],
    observe: Callable[[State, int, Floats], None],
    end_tick: Callable[[State, int], bool],
    state: State,
    cast: Cast,
    span: Span,
) -> bool:
    """Advance the arenas, and say whether all have reached the end of the span or of their episode.

    `begin_tick` returns the number of turns, and `end_tick` whether the episode goes on.
    """
    networks, trace, budget = cast.networks, span.trace, span.budget
    values, outputs = np.zeros(2 * networks.most_neurons), np.zeros(networks.outputs)
    for arena in range(len(cast.roles) // cast.founders):
        clock = cast.roles[arena * cast.founders]
        while not clock.done and clock.tick < span.until:
            if budget <= 0:
                return False
            turns = begin_tick(state, arena)
            for position in range(turns):
                turn = whose_turn(state, arena, position)
                sense(state, turn.agent, values)
                _decide(cast, turn, values, outputs)
                act(state, turn.agent, outputs)
                if len(trace.rows) and (trace.agent == EVERYONE or trace.agent == turn.id):
                    row = begin_row(trace, networks, cast.roles[turn.role], clock.tick, turn.id, values)
                    observe(state, turn.agent, trace.rows[row, 2 + networks.most_neurons :])
            clock.done = not end_tick(state, arena)
            clock.tick += 1
            budget -= turns + 1
    return True


@inlined
def _decide(cast: Cast, turn: Turn, values: Floats, outputs: Floats) -> None:
    networks, role, network = cast.networks, turn.role, cast.roles[turn.role].network
    if len(cast.values):
        memory = cast.values[turn.agent]
        for slot in range(len(memory) if turn.is_first else 0):
            memory[slot] = 0.0
        load_by_place(networks, network, memory, values[networks.most_neurons :])
    think_alone(networks, network, values, outputs)
    if len(cast.values):
        store_by_slot(networks, network, values, cast.values[turn.agent])
    for output in range(len(outputs)):
        if len(cast.dice):
            outputs[output] = 2.0 * uniform(cast.dice[role]) - 1.0
        if not math.isfinite(outputs[output]):
            cast.roles[role].broken = True
