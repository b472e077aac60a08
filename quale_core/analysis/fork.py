"""Going on from one tick with another network, beside a ghost of the original."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from quale_core.genome.genome import Connection, Genome, Node
from quale_core.jit.records import Floats
from quale_core.jit.threads import Crew
from quale_core.runs.playback import ALONE, Past, Recording, Staging
from quale_core.worlds.world import World

_CELLS_AT_ONCE = 500_000


class Fork(NamedTuple):
    original: Genome
    tick: int  # how many ticks the original plays
    clamps: Mapping[int, float] = {}  # the values at which nodes are held from then on, by id


class Forked(Recording):
    """`genome` takes over from the original, with the nodes' values carried over by id."""

    def __init__(
        self, genome: Genome, fork: Fork, world: World, scenario: int, crew: Crew, staging: Staging = ALONE
    ) -> None:
        self.fork = fork
        original, genome = _aligned(*_clamped(fork, genome))
        self.ghost = Recording(original, world, scenario, crew, staging)
        super().__init__(genome, world, scenario, crew, staging, Past(original, fork.tick))
        sensors, outputs = map(len, world.ports)
        columns = np.arange(2 + len(self.ghost.genome.nodes) + len(world.columns))
        self.outputs_part = self._first_difference(columns[2 + sensors : 2 + sensors + outputs], crew)
        # What is sensed and what is observed is all that a trace shows of the world.
        visible = np.append(columns[2 : 2 + sensors], np.arange(-len(world.columns), 0))
        self.worlds_part = self.outputs_part and self._first_difference(visible, crew)

    def _first_difference(self, columns: np.ndarray, crew: Crew) -> int | None:
        """The first frame in which these columns of the watched agent's trace are not the ghost's."""
        step = _CELLS_AT_ONCE // len(self.genome.nodes) + 1
        for first in range(self.fork.tick, max(self.length, self.ghost.length), step):
            ours, theirs = (each.rows(first, first + step, crew) for each in (self, self.ghost))
            both = min(len(ours), len(theirs))
            if len(differing := np.flatnonzero(_differ(ours[:both, columns], theirs[:both, columns]))):
                return int(ours[differing[0], 0]) + 1
            if len(ours) != len(theirs):
                return int(max(ours, theirs, key=len)[both, 0]) + 1
        return None


def _differ(ours: Floats, theirs: Floats) -> np.ndarray:
    """By more than rounding: a clamped sensor changes the order in which a node adds its inputs up."""
    return np.asarray(~np.isclose(ours, theirs, rtol=1e-12, atol=1e-12, equal_nan=True).all(axis=1))


def _clamped(fork: Fork, genome: Genome) -> tuple[Genome, Genome]:
    """The original and the genome. A clamped sensor gets a stand-in, which until the fork just repeats it."""
    original, nodes, links = fork.original, dict(genome.node), list(genome.connections)
    for id, value in fork.clamps.items():
        node = nodes.get(id)
        if node and node.kind == "input":
            stand_in = Node(max(*nodes, *original.node) + 1, "hidden", f"{node.name} (clamped)", activation="identity")
            original = Genome((*original.nodes, stand_in), (*original.connections, Connection(id, stand_in.id, 1.0)))
            links = [link._replace(source=stand_in.id) if link.source == id else link for link in links]
            node = stand_in
        if node:
            nodes[node.id] = node._replace(bias=value, activation="identity", aggregation="sum")
            links = [link for link in links if link.target != node.id]
    return original, Genome(tuple(nodes.values()), tuple(links))


def _aligned(one: Genome, other: Genome) -> tuple[Genome, Genome]:
    """Each with a silent node for every one that only the other has, so that their nodes stand in the same slots."""

    def padded(genome: Genome, like: Genome) -> Genome:
        missing = [Node(id, "hidden", activation="identity") for id in like.node if id not in genome.node]
        return Genome((*genome.nodes, *missing), genome.connections) if missing else genome

    return padded(one, other), padded(other, one)
