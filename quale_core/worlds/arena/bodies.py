"""Being born, taking turns, moving and dying."""

from typing import Any

from quale_core.jit.compile import inlined
from quale_core.jit.random import below
from quale_core.jit.records import Floats
from quale_core.worlds.arena.behaviour import add_life, forget_history, note_action, note_move, note_visit
from quale_core.worlds.arena.state import BODY, EMPTY, NO_ACTION, TURN_LEFT, TURN_RIGHT, Arenas, Body, Ground
from quale_core.worlds.arena.supplies import drift_patches, is_inside, regrow
from quale_core.worlds.turns import Turn

COLUMNS = ("cell_x", "cell_y", "action")
DIRECTIONS = ((0, 1), (1, 0), (0, -1), (-1, 0))
# So that 200 payments of 0.005 use up an energy of 1, whichever way they round.
NOTHING_LEFT = 1e-9

# The ground, the state, and a world's own rules.
Habitat = tuple[Ground, Arenas, Any]


@inlined
def give_birth(state: Arenas, arena: int, founder: int, x: int, y: int) -> int:
    """Put a body with full reserves on an empty cell, and return its row. It acts from the next tick."""
    home = state.arenas[arena]
    agent = state.order[arena, home.living]
    body = state.bodies[agent]
    body.id, body.arena, body.founder, body.x, body.y = home.born, arena, founder, x, y
    body.energy, body.water, body.alignment, body.alive, body.action = 1.0, 1.0, 0.0, True, NO_ACTION
    body.age = body.aimed_moves = body.visited = 0
    home.living, home.born, home.empty = home.living + 1, home.born + 1, home.empty - 1
    state.cells[arena, y, x] = BODY
    forget_history(state, agent)
    note_visit(state, agent)
    return int(agent)


@inlined
def begin_tick(habitat: Habitat, arena: int) -> int:
    state = habitat[1]
    order, living = state.order[arena], state.arenas[arena].living
    for position in range(living - 1, 0, -1):
        other = below(state.streams[arena], position + 1)
        order[position], order[other] = order[other], order[position]
    return living


@inlined
def whose_turn(habitat: Habitat, arena: int, position: int) -> Turn:
    state = habitat[1]
    agent = int(state.order[arena, position])
    body = state.bodies[agent]
    return Turn(agent, int(body.id), int(body.founder), body.age == 0)


@inlined
def choose_action(state: Arenas, agent: int, outputs: Floats) -> int:
    """Take the greatest output, the first on a tie. Count the tick as lived, and turn if that is the action."""
    body, action = state.bodies[agent], 0
    for index in range(1, len(outputs)):
        action = index if outputs[index] > outputs[action] else action
    note_action(state, agent, action)
    body.age += 1
    state.lineages[body.founder].age += 1
    if action == TURN_LEFT:
        body.east, body.north = -body.north, body.east
    elif action == TURN_RIGHT:
        body.east, body.north = body.north, -body.east
    return action


@inlined
def content_at(ground: Ground, state: Arenas, body: Body, east: int, north: int) -> int:
    """What the cell at this offset holds. A wall blocks as a body does."""
    x, y = body.x + east, body.y + north
    return int(state.cells[body.arena, y, x]) if is_inside(ground, x, y) else BODY


@inlined
def step_forward(state: Arenas, agent: int) -> None:
    """Onto an empty cell."""
    body = state.bodies[agent]
    state.cells[body.arena, body.y, body.x] = EMPTY
    body.x, body.y = body.x + body.east, body.y + body.north
    state.cells[body.arena, body.y, body.x] = BODY
    note_move(body)
    note_visit(state, agent)


@inlined
def in_body_frame(body: Body, east: int, north: int) -> tuple[int, int]:
    """An offset as so many cells to its right and ahead of it."""
    return east * body.north - north * body.east, east * body.east + north * body.north


@inlined
def die(state: Arenas, agent: int) -> None:
    body = state.bodies[agent]
    body.alive = False
    state.cells[body.arena, body.y, body.x] = EMPTY
    state.arenas[body.arena].empty += 1
    add_life(state, agent, state.lineages[body.founder])


@inlined
def observe(habitat: Habitat, agent: int, columns: Floats) -> None:
    body = habitat[1].bodies[agent]
    columns[0], columns[1], columns[2] = body.x, body.y, body.action


@inlined
def end_tick(habitat: Habitat, arena: int) -> bool:
    ground, state, _ = habitat
    home, order, living = state.arenas[arena], state.order[arena], 0
    for position in range(home.living):
        if state.bodies[order[position]].alive:
            order[living], order[position] = order[position], order[living]
            living += 1
    home.living, home.tick = living, home.tick + 1
    drift_patches(ground, state, arena)
    regrow(ground, state, arena)
    return living > 0 and home.tick < ground.ticks
