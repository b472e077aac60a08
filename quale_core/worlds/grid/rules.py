"""What an organism senses, and what its turn does."""

from typing import NamedTuple

import numpy as np

from quale_core.jit.compile import inlined, kernel
from quale_core.jit.random import below
from quale_core.jit.records import Floats
from quale_core.network.activations import clamp
from quale_core.worlds.arena import bodies
from quale_core.worlds.arena.bodies import DIRECTIONS, NOTHING_LEFT, begin_tick, end_tick, observe, whose_turn
from quale_core.worlds.arena.state import BODY, EAT, EMPTY, FOOD, MEALS, MOVE, Arenas, Body, Ground
from quale_core.worlds.arena.supplies import nearest_item, take_item
from quale_core.worlds.cast import Cast, Span
from quale_core.worlds.turns import take_turns

SENSORS = (
    "food_dx",
    "food_dy",
    "food_density",
    "organism_density",
    "energy",
    "boundary_x",
    "boundary_y",
    "prev_move",
    "prev_eat",
)
OUTPUTS = ("move", "turn_left", "turn_right", "eat")

# By a cell's content: one sum counts food in its upper half and organisms in its lower.
_COUNTED = np.array([{FOOD: 2**32, BODY: 1}.get(content, 0) for content in range(FOOD + 1)])


class Life(NamedTuple):
    food_energy: float
    metabolism: float
    reproduce_at: float
    offspring_share: float
    radius: int
    body_frame: bool
    eat_on_entry: bool


Habitat = tuple[Ground, Arenas, Life]


@kernel
def advance_organisms(ground: Ground, state: Arenas, life: Life, cast: Cast, span: Span) -> bool:
    return take_turns(begin_tick, whose_turn, _sense, _act, observe, end_tick, (ground, state, life), cast, span)


@inlined
def _sense(habitat: Habitat, agent: int, sensors: Floats) -> None:
    ground, state, life = habitat
    body = state.bodies[agent]
    body.food_east, body.food_north = dx, dy = nearest_item(ground, state, body, MEALS)
    if life.body_frame:
        dx, dy = bodies.in_body_frame(body, dx, dy)
    reach, window = max(ground.width, ground.height) / 2, (2 * life.radius + 1) ** 2 - 1
    food, organisms = _count_around(ground, state, body, life.radius)
    sensors[0], sensors[1] = clamp(dx / reach, -1.0, 1.0), clamp(dy / reach, -1.0, 1.0)
    sensors[2], sensors[3] = food / window, (organisms - 1) / window
    sensors[4] = body.energy
    sensors[5], sensors[6] = abs(2 * body.x / (ground.width - 1) - 1), abs(2 * body.y / (ground.height - 1) - 1)
    sensors[7], sensors[8] = body.action == MOVE, body.action == EAT


@inlined
def _count_around(ground: Ground, state: Arenas, body: Body, radius: int) -> tuple[int, int]:
    cells, counts = state.cells[body.arena], 0
    for y in range(max(body.y - radius, 0), min(body.y + radius + 1, ground.height)):
        # A `while` keeps LLVM from vectorising a loop that is too short to gain by it.
        x = max(body.x - radius, 0)
        while x <= body.x + radius and x < ground.width:
            counts += _COUNTED[cells[np.uint64(y), np.uint64(x)]]
            x += 1
    return counts >> 32, counts % 2**32


@inlined
def _act(habitat: Habitat, agent: int, outputs: Floats) -> None:
    ground, state, life = habitat
    body, action = state.bodies[agent], bodies.choose_action(state, agent, outputs)
    ahead = bodies.content_at(ground, state, body, body.east, body.north)
    if ahead == FOOD and (action == EAT or (action == MOVE and life.eat_on_entry)):
        take_item(state, body.arena, body.x + body.east, body.y + body.north)
        body.energy, ahead = min(body.energy + life.food_energy, 1.0), EMPTY
        state.lineages[body.founder].food += 1
    if action == MOVE and ahead == EMPTY:
        bodies.step_forward(state, agent)
    body.energy -= life.metabolism
    if body.energy <= NOTHING_LEFT:
        bodies.die(state, agent)
    elif body.energy >= life.reproduce_at:
        _reproduce(ground, state, life, body)


@inlined
def _reproduce(ground: Ground, state: Arenas, life: Life, parent: Body) -> None:
    x = y = free = 0
    for east, north in DIRECTIONS:
        if bodies.content_at(ground, state, parent, east, north) == EMPTY:
            free += 1
            if below(state.streams[parent.arena], free) == 0:
                x, y = parent.x + east, parent.y + north
    if free:
        child = state.bodies[bodies.give_birth(state, parent.arena, parent.founder, x, y)]
        child.east, child.north, child.energy = parent.east, parent.north, parent.energy * life.offspring_share
        parent.energy -= child.energy
        state.lineages[parent.founder].offspring += 1
