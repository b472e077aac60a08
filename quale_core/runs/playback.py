"""One genome's episode, to be stepped in either direction."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quale_core.genome.genome import Genome
from quale_core.genome.packed import Packed, pack, slots
from quale_core.jit.records import Floats
from quale_core.jit.threads import Crew
from quale_core.network.decode import decode
from quale_core.runs.scoring import play, stage_episodes
from quale_core.worlds.loop import Cast, new_cast
from quale_core.worlds.world import State, World

_MOST_CELLS = 2_000_000  # that a recording keeps of its trace
_MOST_SAMPLES = 20_000
_KEYFRAME_BYTES = 2**27
_NODE_TICKS_BETWEEN_KEYFRAMES = 50_000  # a few milliseconds of replay


class Frame(NamedTuple):
    """The world after `tick` ticks, and the node values of the last of them."""

    tick: int
    state: State
    values: dict[int, float]  # by node id; empty before the first tick
    measures: Floats


class _Episode(NamedTuple):
    state: State
    cast: Cast

    @property
    def tick(self) -> int:
        return int(self.cast.agents[0].tick)

    def copy(self) -> "_Episode":
        cast = self.cast._replace(agents=self.cast.agents.copy(), values=self.cast.values.copy())
        return _Episode(type(self.state)(*(array.copy() for array in self.state)), cast)


def _start(genome: Genome, world: World, scenario: int) -> _Episode:
    networks = decode(pack([genome], world.ports), dead_too=True)
    return _Episode(world.start(np.array([scenario])), new_cast(networks, np.zeros(1, np.int64)))


def _stretches(episode: _Episode, world: World, ticks: int, crew: Crew) -> Iterator[tuple[Floats, Floats]]:
    """Play to the end, yielding for every so many ticks their numbers and their rows of slots and columns."""
    while not episode.cast.agents[0].done:
        crew.check()
        first = episode.tick
        trace = np.zeros((min(ticks, world.ticks), episode.cast.networks.most_neurons + len(world.columns)))
        play(world, *episode, first + ticks, crew, trace)
        yield np.arange(first, episode.tick, dtype=float), trace[: episode.tick - first]


def trace_columns(world: World) -> tuple[str, ...]:
    return ("scenario", "tick", "agent", *world.ports.sensors, *world.ports.outputs, *world.columns)


def trace_blocks(genome: Genome, world: World, seed: int, crew: Crew) -> Iterator[Floats]:
    """Every tick of every fixed scenario, as rows of `trace_columns`. Both are counted from 0."""
    ports, nodes = sum(map(len, world.ports)), len(genome.nodes)
    for number, scenario in enumerate(world.validation(seed)):
        for ticks, rows in _stretches(_start(genome, world, scenario), world, _MOST_CELLS // nodes, crew):
            zeros = np.zeros(len(ticks))
            yield np.column_stack([zeros + number, ticks, zeros, rows[:, :ports], rows[:, nodes:]])


class Recording:
    """Keeps a copy of the world now and then, and replays from the nearest to reach any tick exactly."""

    def __init__(self, genome: Genome, world: World, scenario: int, crew: Crew | None = None) -> None:
        self.genome, self.world, self.scenario = genome, world, scenario
        self._ids = [node.id for node in slots(genome, world.ports)]
        sensors, outputs = map(len, world.ports)
        self.sensor_ids, self.output_ids = self._ids[:sensors], self._ids[sensors : sensors + outputs]
        episode, nodes = _start(genome, world, scenario), len(self._ids)
        keyframes = max(1, _KEYFRAME_BYTES // (world.bytes_per_agent + 8 * nodes + 4096))
        self._spacing = max(_NODE_TICKS_BETWEEN_KEYFRAMES // nodes, world.ticks // keyframes + 1)
        self._keyframes = [episode.copy()]

        # A long episode is thinned as it grows: its samples are for plotting only.
        blocks, kept, stride = [], 0, 1
        for ticks, rows in _stretches(episode, world, self._spacing, crew or Crew()):
            self._keyframes.append(episode.copy())
            blocks.append(np.column_stack([ticks, rows])[ticks % stride == 0])
            kept += len(blocks[-1])
            while kept > min(_MOST_SAMPLES, _MOST_CELLS // nodes):
                blocks, stride = [np.concatenate(blocks)[::2]], stride * 2
                kept = len(blocks[0])
        self._samples: Floats = np.concatenate(blocks)
        self.length = episode.tick
        self.measures = world.measure(episode.state)[0]
        self.broken = bool(episode.cast.agents[0].broken)

    @property
    def sampled_ticks(self) -> Floats:
        """Sample `i` belongs to the frame with this tick."""
        return self._samples[:, 0] + 1

    def node_samples(self, id: int) -> Floats:
        return self._samples[:, 1 + self._ids.index(id)]

    def column_samples(self, name: str) -> Floats:
        return self._samples[:, 1 + len(self._ids) + self.world.columns.index(name)]

    def frame(self, tick: int) -> Frame:
        tick = min(max(tick, 0), self.length)
        episode = self._keyframes[tick // self._spacing].copy()
        play(self.world, *episode, tick, Crew())
        values = dict(zip(self._ids, episode.cast.values[0].tolist(), strict=True)) if tick else {}
        return Frame(tick, episode.state, values, self.world.measure(episode.state)[0])


class Crowd:
    """Many genomes in one scenario, as evolution scores them. Going back replays them from the start."""

    def __init__(self, genomes: Packed, world: World, scenario: int) -> None:
        self._genomes, self._world, self._scenario = genomes, world, scenario
        self._episode: _Episode | None = None
        self._tick = 0

    def state_at(self, tick: int, crew: Crew) -> State:
        if self._episode is None or tick < self._tick:
            self._episode = _Episode(*stage_episodes(self._genomes, self._world, np.array([self._scenario])))
        self._tick = tick
        play(self._world, *self._episode, tick, crew)
        return self._episode.copy().state
