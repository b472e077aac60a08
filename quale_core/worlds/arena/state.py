"""The state of a batch of arenas. `x` grows east and `y` north, and a cell's number is `y * width + x`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quale_core.jit.random import Stream
from quale_core.jit.records import Byte, Floats, Int32, Ints, Rows, Unsigned, dtype_of

EMPTY, BODY, FOOD, POISON, WATER = range(5)  # what a cell holds
MEALS, DRINKS = range(2)  # the supplies: food and poison look alike from afar
MOVE, TURN_LEFT, TURN_RIGHT, EAT, DRINK = range(5)
MOST_ACTIONS = 5
NO_ACTION = 255
UNIFORM, PATCHES, GRADIENT, DRIFTING = range(4)


class Ground(NamedTuple):
    """The fixed shape of an arena, and how its supplies grow."""

    width: int
    height: int
    ticks: int
    levels: tuple[int, int]  # by supply
    regrowth: tuple[float, float]
    poison: float  # the share of meals
    distribution: int  # of meals
    patch_spread: float
    drift: float
    spiral: NDArray[np.int32]  # offsets (dx, dy) from the nearest outward, ties by y and then x


class Body:
    energy: float
    water: float
    alignment: float  # the sum of cosines over its aimed moves
    id: Int32
    arena: Int32
    founder: Int32  # its row in `lineages`
    x: Int32
    y: Int32
    east: Int32  # the way it faces
    north: Int32
    food_east: Int32  # the offset to the nearest food, as it last sensed it; 0, 0 for none
    food_north: Int32
    age: Int32
    aimed_moves: Int32
    visited: Int32
    action: Byte  # the last that it chose
    alive: bool


class Arena:
    tick: int
    living: int  # during a tick, the newly dead still count
    born: int
    empty: int  # cells
    harmful: int  # meals


class Lineage:
    """A founder and all its descendants. The last five are sums over its dead, weighted by ticks lived."""

    food: int
    poison: int
    water: int
    age: int
    offspring: int
    action_entropy: float
    transition_entropy: float
    coverage: float
    alignment: float
    aligned_age: float


class Tile:
    """The cells that a body has visited within one square of 8 × 8."""

    number: int  # counted from 1; 0 in an unused entry
    cells: Unsigned


BODY_ROW, ARENA, LINEAGE, TILE = (dtype_of(row) for row in (Body, Arena, Lineage, Tile))


class Arenas(NamedTuple):
    bodies: Rows[Body]  # so many rows for each arena
    transitions: NDArray[np.int32]  # by body, last action (or none) and action
    tiles: NDArray[np.void]  # by body: a hash table of Tile
    arenas: Rows[Arena]
    streams: Rows[Stream]
    lineages: Rows[Lineage]  # by arena and founder
    order: NDArray[np.int32]  # by arena: its rows of `bodies`, the living first and in their order of turns
    cells: NDArray[np.uint8]  # by arena, y and x
    visits: NDArray[np.int32]  # the same
    items: NDArray[np.int32]  # by arena, supply, axis and item
    item_index: NDArray[np.int32]  # by arena, y and x
    stock: Ints  # by arena and supply
    owed: Floats  # the same: regrowth that has not yet made a whole item
    patches: Floats  # by arena and patch: x, y, and the direction of its drift
