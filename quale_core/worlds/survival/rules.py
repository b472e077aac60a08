"""What an agent senses, and what its turn does. A body's reserves are what is left before hunger or thirst kills."""

import math
from typing import NamedTuple

from quale_core.jit.compile import inlined, kernel
from quale_core.jit.records import Floats
from quale_core.worlds.arena import bodies
from quale_core.worlds.arena.bodies import NOTHING_LEFT, begin_tick, end_tick, observe, whose_turn
from quale_core.worlds.arena.state import DRINK, DRINKS, EAT, EMPTY, MEALS, MOVE, POISON, WATER, Arenas, Body, Ground
from quale_core.worlds.arena.supplies import nearest_item, supply_of, take_item
from quale_core.worlds.cast import Cast, Span
from quale_core.worlds.turns import take_turns

SENSORS = (
    "hunger",
    "thirst",
    "food_right",
    "food_ahead",
    "food_in_reach",
    "water_right",
    "water_ahead",
    "water_in_reach",
    "blocked",
    "cue",
    "peer_right",
    "peer_ahead",
)
OUTPUTS = ("move", "turn_left", "turn_right", "eat", "drink")


class Needs(NamedTuple):
    hunger: float
    thirst: float
    meal: float
    drink: float
    harm: float
    food_sight: int
    peer_sight: int


Habitat = tuple[Ground, Arenas, Needs]


@kernel
def advance_agents(ground: Ground, state: Arenas, needs: Needs, cast: Cast, span: Span) -> bool:
    return take_turns(begin_tick, whose_turn, _sense, _act, observe, end_tick, (ground, state, needs), cast, span)


@inlined
def _sense(habitat: Habitat, agent: int, sensors: Floats) -> None:
    ground, state, needs = habitat
    body = state.bodies[agent]
    ahead = bodies.content_at(ground, state, body, body.east, body.north)
    east, north = _within(needs.food_sight, nearest_item(ground, state, body, MEALS))
    body.food_east, body.food_north = east, north
    sensors[0], sensors[1] = 1.0 - body.energy, 1.0 - body.water
    sensors[2], sensors[3] = _bearing(body, (east, north))
    sensors[4] = supply_of(ahead) == MEALS
    sensors[5], sensors[6] = _bearing(body, nearest_item(ground, state, body, DRINKS))
    sensors[7], sensors[8] = ahead == WATER, ahead != EMPTY
    sensors[9] = (ahead if sensors[4] else bodies.content_at(ground, state, body, east, north)) == POISON
    sensors[10], sensors[11] = _bearing(body, _within(needs.peer_sight, _nearest_peer(state, body)))


@inlined
def _within(sight: int, offset: tuple[int, int]) -> tuple[int, int]:
    return offset if offset[0] ** 2 + offset[1] ** 2 <= sight**2 else (0, 0)


@inlined
def _bearing(body: Body, offset: tuple[int, int]) -> tuple[float, float]:
    """The unit vector toward an offset, as right and ahead; 0, 0 for none."""
    right, ahead = bodies.in_body_frame(body, offset[0], offset[1])
    length = max(math.sqrt(right**2 + ahead**2), 1.0)
    return right / length, ahead / length


@inlined
def _nearest_peer(state: Arenas, body: Body) -> tuple[int, int]:
    nearest = (2**62, 0, 0)
    for row in state.order[body.arena, : state.arenas[body.arena].living]:
        peer = state.bodies[row]
        east, north = peer.x - body.x, peer.y - body.y
        if peer.alive and peer.id != body.id and (east**2 + north**2, north, east) < nearest:
            nearest = (east**2 + north**2, north, east)
    return nearest[2], nearest[1]


@inlined
def _act(habitat: Habitat, agent: int, outputs: Floats) -> None:
    ground, state, needs = habitat
    body, action = state.bodies[agent], bodies.choose_action(state, agent, outputs)
    ahead, lineage = bodies.content_at(ground, state, body, body.east, body.north), state.lineages[body.founder]
    if action == MOVE and ahead == EMPTY:
        bodies.step_forward(state, agent)
    elif (action == EAT and supply_of(ahead) == MEALS) or (action == DRINK and ahead == WATER):
        take_item(state, body.arena, body.x + body.east, body.y + body.north)
        if ahead == WATER:
            body.water, lineage.water = min(body.water + needs.drink, 1.0), lineage.water + 1
        elif ahead == POISON:
            body.energy, lineage.poison = body.energy - needs.harm, lineage.poison + 1
        else:
            body.energy, lineage.food = min(body.energy + needs.meal, 1.0), lineage.food + 1
    body.energy, body.water = body.energy - needs.hunger, body.water - needs.thirst
    if min(body.energy, body.water) <= NOTHING_LEFT:
        bodies.die(state, agent)
