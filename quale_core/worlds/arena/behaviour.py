"""Behaviour metrics. Each is taken from one body's own history, then averaged over a lineage by ticks lived."""

import math

import numpy as np

from quale_core.jit.compile import inlined, inner, kernel
from quale_core.jit.records import Floats, Rows
from quale_core.worlds.arena.state import MOST_ACTIONS, NO_ACTION, Arenas, Body, Lineage, Tile

METRICS = {
    "action_entropy": "The Shannon entropy of the actions, in bits.",
    "transition_entropy": "The entropy of an action given the one before it, in bits.",
    "coverage": "The share of the cells that were visited.",
    "food_alignment": "The mean cosine between a move and the way to the nearest food; missing with no such move.",
}
POPULATION_METRICS = {
    "diversity": "The mean distance between two genomes in the two entropies and coverage, each scaled to 0 to 1."
}
_MOST_COMPARED = 1000


@inlined
def note_action(state: Arenas, agent: int, action: int) -> None:
    body = state.bodies[agent]
    state.transitions[agent, MOST_ACTIONS if body.action == NO_ACTION else body.action, action] += 1
    body.action = action


@inlined
def note_move(body: Body) -> None:
    if body.food_east or body.food_north:
        along = body.food_east * body.east + body.food_north * body.north
        body.alignment += along / math.sqrt(body.food_east**2 + body.food_north**2)
        body.aimed_moves += 1


@inlined
def note_visit(state: Arenas, agent: int) -> None:
    body = state.bodies[agent]
    tiles: Rows[Tile] = state.tiles[agent]
    number = 1 + body.y // 8 * ((state.cells.shape[2] + 7) // 8) + body.x // 8
    index = number % len(tiles)
    while tiles[index].number != number and tiles[index].number != 0:
        index = (index + 1) % len(tiles)
    bit = np.uint64(1) << np.uint64(body.y % 8 * 8 + body.x % 8)
    body.visited += not tiles[index].cells & bit
    tiles[index].number, tiles[index].cells = number, tiles[index].cells | bit
    state.visits[body.arena, body.y, body.x] += 1


@inlined
def forget_history(state: Arenas, agent: int) -> None:
    for last in range(MOST_ACTIONS + 1):
        for action in range(MOST_ACTIONS):
            state.transitions[agent, last, action] = 0
    for index in range(state.tiles.shape[1]):
        state.tiles[agent, index].number = state.tiles[agent, index].cells = 0


@inlined
def add_life(state: Arenas, agent: int, lineage: Lineage) -> None:
    body, counts = state.bodies[agent], state.transitions[agent]
    actions = transitions = 0.0  # entropies, each times its number of events
    for one in range(MOST_ACTIONS):
        chosen = followed = 0
        for other in range(MOST_ACTIONS):
            chosen, followed = chosen + counts[other, one], followed + counts[one, other]
            transitions -= _n_log_n(counts[one, other])
        actions -= _n_log_n(chosen + counts[MOST_ACTIONS, one])
        transitions += _n_log_n(followed)
    lineage.action_entropy += max(actions + _n_log_n(body.age), 0.0)
    lineage.transition_entropy += max(transitions, 0.0) / max(body.age - 1, 1) * body.age
    lineage.coverage += body.visited / state.cells[0].size * body.age
    if body.aimed_moves:
        lineage.alignment += body.alignment / body.aimed_moves * body.age
        lineage.aligned_age += body.age


@inner
def _n_log_n(count: int) -> float:
    return count * math.log2(count) if count > 1 else 0.0


@kernel
def add_the_living(state: Arenas, lineages: Rows[Lineage]) -> None:
    for arena in range(len(state.arenas)):
        for agent in state.order[arena, : state.arenas[arena].living]:
            add_life(state, agent, lineages[state.bodies[agent].founder])


def behaviour_of(lineages: Rows[Lineage]) -> list[Floats]:
    """The columns of `METRICS`, from lineages to which the living have been added."""
    age, aligned = np.maximum(lineages["age"], 1), lineages["aligned_age"]
    alignment = lineages["alignment"] / np.where(aligned > 0, aligned, math.nan)
    return [
        lineages["action_entropy"] / age,
        lineages["transition_entropy"] / age,
        lineages["coverage"] / age,
        alignment,
    ]


def diversity(behaviour: Floats, actions: int) -> float:
    """From the first three metrics by genome. A large population is sampled evenly, as pairs grow with its square."""
    points = behaviour[:: math.ceil(len(behaviour) / _MOST_COMPARED), :3] / (math.log2(actions), math.log2(actions), 1)
    return _mean_distance(np.ascontiguousarray(points)) if len(points) > 1 else math.nan


@kernel
def _mean_distance(points: Floats) -> float:
    total = 0.0
    for one in range(len(points)):
        x, y, z = points[one, 0], points[one, 1], points[one, 2]
        for other in range(one):
            total += math.sqrt((points[other, 0] - x) ** 2 + (points[other, 1] - y) ** 2 + (points[other, 2] - z) ** 2)
    return total / (len(points) * (len(points) - 1) / 2)
