"""Setting arenas up from their seeds, and painting food into one."""

import math

import numpy as np

from quale_core.jit.compile import kernel
from quale_core.jit.random import STREAM, below, restart, uniform
from quale_core.jit.records import Ints, new_rows
from quale_core.worlds.arena.bodies import DIRECTIONS, give_birth
from quale_core.worlds.arena.state import (
    ARENA,
    BODY_ROW,
    EMPTY,
    FOOD,
    LINEAGE,
    MEALS,
    MOST_ACTIONS,
    TILE,
    UNIFORM,
    Arenas,
    Ground,
)
from quale_core.worlds.arena.supplies import empty_cell, put_item, regrow, supply_of, take_item


def tiles_per_body(ground: Ground) -> int:
    """A walk enters at most four tiles in any eight steps. The spare entries keep the hash table quick."""
    return min(math.ceil(ground.width / 8) * math.ceil(ground.height / 8), ground.ticks // 2 + 8)


def bytes_per_arena(ground: Ground, rows: int) -> int:
    body = BODY_ROW.itemsize + 4 * (MOST_ACTIONS + 1) * MOST_ACTIONS + TILE.itemsize * tiles_per_body(ground) + 4
    return rows * body + 25 * ground.width * ground.height


def new_arenas(ground: Ground, seeds: Ints, founders: int, clones: int, rows: int, patches: int) -> Arenas:
    """Each founder has `clones` bodies, and each arena room for `rows`."""
    count, grid = len(seeds), (len(seeds), ground.height, ground.width)
    state = Arenas(
        bodies=new_rows(count * rows, BODY_ROW),
        transitions=np.zeros((count * rows, MOST_ACTIONS + 1, MOST_ACTIONS), np.int32),
        tiles=np.zeros((count * rows, tiles_per_body(ground)), TILE),
        arenas=new_rows(count, ARENA),
        streams=new_rows(count, STREAM),
        lineages=new_rows(count * founders, LINEAGE),
        order=np.arange(count * rows, dtype=np.int32).reshape(count, rows),
        cells=np.zeros(grid, np.uint8),
        visits=np.zeros(grid, np.int32),
        items=np.zeros((count, 2, 2, ground.width * ground.height), np.int32),
        item_index=np.zeros(grid, np.int32),
        stock=np.zeros((count, 2), np.int64),
        owed=np.zeros((count, 2)),
        patches=np.zeros((count, patches, 4)),
    )
    _populate(ground, state, seeds, founders, clones)
    return state


@kernel
def _populate(ground: Ground, state: Arenas, seeds: Ints, founders: int, clones: int) -> None:
    for arena in range(len(seeds)):
        stream = state.streams[arena]
        restart(stream, seeds[arena], 0, 0)
        state.arenas[arena].empty = ground.width * ground.height
        for index in range(state.patches.shape[1]):
            patch, heading = state.patches[arena, index], 2 * math.pi * uniform(stream)
            patch[0], patch[1] = uniform(stream) * ground.width, uniform(stream) * ground.height
            patch[2], patch[3] = math.cos(heading), math.sin(heading)
        for index in range(founders * clones):
            x, y = empty_cell(ground, state, arena, UNIFORM)
            body = state.bodies[give_birth(state, arena, arena * founders + index // clones, x, y)]
            body.east, body.north = DIRECTIONS[below(stream, 4)]
        state.owed[arena, 0], state.owed[arena, 1] = ground.levels
        regrow(ground, state, arena)


@kernel
def paint_food(state: Arenas, x: int, y: int, present: bool) -> None:
    if present and state.cells[0, y, x] == EMPTY:
        put_item(state, 0, x, y, FOOD)
    elif not present and supply_of(state.cells[0, y, x]) == MEALS:
        take_item(state, 0, x, y)
