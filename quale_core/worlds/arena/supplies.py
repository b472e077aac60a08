"""Food and water: where they grow, and which is nearest."""

import math

import numpy as np

from quale_core.jit.compile import inlined
from quale_core.jit.random import bell, below, uniform
from quale_core.worlds.arena.state import (
    DRIFTING,
    DRINKS,
    EMPTY,
    FOOD,
    GRADIENT,
    MEALS,
    POISON,
    UNIFORM,
    WATER,
    Arenas,
    Body,
    Ground,
)

_ATTEMPTS = 40
_BITS = 11  # that a coordinate takes
_FAR = 2**62
_SHORT_LIST = 100  # going through one vectorises, and costs less than the unpredictable branches of looking around


@inlined
def supply_of(content: int) -> int:
    """The supply that a cell's content belongs to, or -1."""
    return DRINKS if content == WATER else MEALS if content >= FOOD else -1


@inlined
def is_inside(ground: Ground, x: int, y: int) -> bool:
    return 0 <= x < ground.width and 0 <= y < ground.height


@inlined
def put_item(state: Arenas, arena: int, x: int, y: int, content: int) -> None:
    supply = supply_of(content)
    index = state.stock[arena, supply]
    state.cells[arena, y, x], state.item_index[arena, y, x] = content, index
    state.items[arena, supply, 0, index], state.items[arena, supply, 1, index] = x, y
    state.stock[arena, supply] += 1
    state.arenas[arena].empty -= 1
    state.arenas[arena].harmful += content == POISON


@inlined
def take_item(state: Arenas, arena: int, x: int, y: int) -> None:
    supply, index = supply_of(state.cells[arena, y, x]), state.item_index[arena, y, x]
    state.stock[arena, supply] -= 1
    items, last = state.items[arena, supply], state.stock[arena, supply]
    items[0, index], items[1, index] = items[0, last], items[1, last]
    state.item_index[arena, items[1, index], items[0, index]] = index
    state.arenas[arena].harmful -= state.cells[arena, y, x] == POISON
    state.cells[arena, y, x] = EMPTY
    state.arenas[arena].empty += 1


@inlined
def empty_cell(ground: Ground, state: Arenas, arena: int, distribution: int) -> tuple[int, int]:
    """A random empty cell, of which there must be one. A full patch spills outward."""
    stream = state.streams[arena]
    for attempt in range(_ATTEMPTS):
        x, y = uniform(stream) * ground.width, uniform(stream) * ground.height
        if distribution == GRADIENT:
            x = math.sqrt(x * ground.width)
        elif distribution != UNIFORM:
            patch = state.patches[arena, below(stream, state.patches.shape[1])]
            spread = ground.patch_spread * (1 + attempt // 10)
            x, y = patch[0] + spread * bell(stream), patch[1] + spread * bell(stream)
        if is_inside(ground, math.floor(x), math.floor(y)) and state.cells[arena, int(y), int(x)] == EMPTY:
            return int(x), int(y)
    cell = below(stream, ground.width * ground.height)
    while state.cells[arena, cell // ground.width, cell % ground.width] != EMPTY:
        cell = (cell + 1) % (ground.width * ground.height)
    return cell % ground.width, cell // ground.width


@inlined
def regrow(ground: Ground, state: Arenas, arena: int) -> None:
    """Grow what is owed, up to each supply's level. Whole items that find no room are not owed later."""
    for supply in range(2):
        owed = int(state.owed[arena, supply] + 1e-9)
        state.owed[arena, supply] += ground.regrowth[supply] - owed
        for _ in range(min(owed, ground.levels[supply] - state.stock[arena, supply], state.arenas[arena].empty)):
            x, y = empty_cell(ground, state, arena, ground.distribution if supply == MEALS else UNIFORM)
            # Drawn at random, poison would take over the arena of an agent that leaves it alone.
            meal = (
                POISON if state.arenas[arena].harmful + 0.5 < ground.poison * (state.stock[arena, MEALS] + 1) else FOOD
            )
            put_item(state, arena, x, y, meal if supply == MEALS else WATER)


@inlined
def drift_patches(ground: Ground, state: Arenas, arena: int) -> None:
    for index in range(state.patches.shape[1] if ground.distribution == DRIFTING else 0):
        patch = state.patches[arena, index]
        for axis, side in ((0, ground.width), (1, ground.height)):
            if not 0 <= patch[axis] + ground.drift * patch[axis + 2] <= side:
                patch[axis + 2] = -patch[axis + 2]
            patch[axis] += ground.drift * patch[axis + 2]


@inlined
def nearest_item(ground: Ground, state: Arenas, body: Body, supply: int) -> tuple[int, int]:
    """The offset to it, with ties to the lowest y and then x; 0, 0 if there is none.

    Plenty is found soonest by looking around, and a few items by going through their list. Looking around
    gives up once it has cost as much as the list would, so neither way scans the grid.
    """
    stock, cells = state.stock[body.arena, supply], state.cells[body.arena]
    is_plenty = stock > _SHORT_LIST and stock * stock > cells.size
    for index in range(min(stock // 4, len(ground.spiral)) if is_plenty else 0):
        east, north = ground.spiral[index, 0], ground.spiral[index, 1]
        x, y = body.x + east, body.y + north
        if is_inside(ground, x, y) and supply_of(cells[y, x]) == supply:
            return x - body.x, y - body.y

    xs, ys, here_x, here_y = state.items[body.arena, supply, 0], state.items[body.arena, supply, 1], body.x, body.y
    least = _FAR
    for index in range(stock):
        x, y = np.int64(xs[index]), np.int64(ys[index])
        key = (((x - here_x) ** 2 + (y - here_y) ** 2) << 2 * _BITS) + (y << _BITS) + x
        least = min(least, int(key))
    return (least % 2**_BITS - here_x, (least >> _BITS) % 2**_BITS - here_y) if stock else (0, 0)
