"""One genome's episode, to be stepped in either direction."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from quale_core.genome.genome import Genome
from quale_core.genome.packed import Packed, pack, slots
from quale_core.jit.records import Floats
from quale_core.jit.threads import Crew
from quale_core.runs.scoring import cast_for, play, stage_episodes
from quale_core.worlds.cast import EVERYONE, Cast, Trace
from quale_core.worlds.world import State, World

_MOST_CELLS = 2_000_000  # that a recording keeps of its trace
_MOST_SAMPLES = 20_000
_KEYFRAME_BYTES = 2**27
_NODE_TICKS_BETWEEN_KEYFRAMES = 50_000  # a few milliseconds of replay


class Stroke(NamedTuple):
    """Food that the user put into a cell, or took out, after so many ticks."""

    tick: int
    x: int
    y: int
    present: bool


class Staging(NamedTuple):
    """What else is in an arena, and whom to watch there. By default the genome is alone."""

    others: tuple[Genome, ...] = ()
    seat: int = 0  # the genome's place among the founders
    agent: int = 0  # the id of one of its agents
    strokes: tuple[Stroke, ...] = ()


ALONE = Staging()


class Past(NamedTuple):
    """A genome with the same nodes, which plays the first ticks in the watched one's place."""

    genome: Genome
    ticks: int


class Frame(NamedTuple):
    """The world after `tick` ticks, and the watched agent's node values in the last of them."""

    tick: int
    state: State
    values: dict[int, float]  # by node id; empty unless the agent acted in that tick and lives
    measures: Floats


class _Episode(NamedTuple):
    state: State
    cast: Cast

    @property
    def tick(self) -> int:
        return int(self.cast.roles[0].tick)

    def copy(self) -> _Episode:
        cast = self.cast._replace(roles=self.cast.roles.copy(), values=self.cast.values.copy())
        return _Episode(type(self.state)(*(array.copy() for array in self.state)), cast)


def _start(founders: Sequence[Genome], world: World, scenario: int, *spare: Genome) -> _Episode:
    state, count = world.start(np.array([scenario]), len(founders)), len(founders)
    genomes = pack([*founders, *spare], world.ports)
    return _Episode(state, cast_for(state, genomes, np.arange(count), count, watched=True))


def _traced(episode: _Episode, world: World, ticks: int, agent: int, crew: Crew) -> Floats:
    """Play on for so many ticks, and return their rows."""
    rows = min(ticks, world.ticks) * (len(episode.state[0]) if agent == EVERYONE else 1)
    width = 2 + episode.cast.networks.most_neurons + len(world.columns)
    trace = Trace(np.zeros((rows, width)), np.zeros(1, np.int64), agent)
    crew.check()
    play(world, *episode, episode.tick + ticks, crew, trace)
    return trace.rows[: trace.used[0]]


def trace_columns(world: World) -> tuple[str, ...]:
    return ("scenario", "tick", "agent", *world.ports.sensors, *world.ports.outputs, *world.columns)


def trace_blocks(genome: Genome, world: World, seed: int, crew: Crew) -> Iterator[Floats]:
    """Every tick of every agent in every fixed scenario, as rows of `trace_columns`. All are counted from 0."""
    ports, nodes = sum(map(len, world.ports)), len(genome.nodes)
    for number, scenario in enumerate(world.validation(seed)):
        episode = _start([genome], world, scenario)
        while not episode.cast.roles[0].done:
            rows = _traced(episode, world, _MOST_CELLS // (nodes * len(episode.state[0])) + 1, EVERYONE, crew)
            yield np.column_stack([np.full(len(rows), number), rows[:, : 2 + ports], rows[:, 2 + nodes :]])


class Recording:
    """Keeps a copy of the world now and then, and replays from the nearest to reach any tick exactly."""

    def __init__(
        self,
        genome: Genome,
        world: World,
        scenario: int,
        crew: Crew | None = None,
        staging: Staging = ALONE,
        past: Past | None = None,
    ) -> None:
        self.genome, self.world, self.scenario, self.staging = genome, world, scenario, staging
        self._ids = [node.id for node in slots(genome, world.ports)]
        sensors, outputs = map(len, world.ports)
        self.sensor_ids, self.output_ids = self._ids[:sensors], self._ids[sensors : sensors + outputs]
        self.founders = (*staging.others[: staging.seat], genome, *staging.others[staging.seat :])
        self._past = past
        self._keyframes: list[_Episode] = []
        episode = _start(self.founders, world, scenario, *([past.genome] if past else []))
        if past:
            episode.cast.roles[staging.seat].network = len(self.founders)
        self._samples = self._record(episode, past.ticks if past else 0, crew or Crew())
        self._latest = self._keyframes[0].copy()
        self.length = episode.tick
        self.measures = world.measure(episode.state)[staging.seat]
        self.broken = bool(episode.cast.roles[staging.seat].broken)

    @property
    def sampled_ticks(self) -> Floats:
        """Sample `i` belongs to the frame with this tick."""
        return self._samples[:, 0] + 1

    def node_samples(self, id: int) -> Floats:
        return self._samples[:, 2 + self._ids.index(id)]

    def column_samples(self, name: str) -> Floats:
        return self._samples[:, self.world.columns.index(name) - len(self.world.columns)]

    def frame(self, tick: int) -> Frame:
        tick = min(max(tick, 0), self.length)
        keyframe = self._keyframes[self._keyframe_before(tick)]
        # Playing forward goes on from the frame before.
        self._latest = episode = (self._latest if keyframe.tick < self._latest.tick <= tick else keyframe).copy()
        play(self.world, *episode, tick, Crew())
        row, ticks = self.world.row_of(episode.state, self.staging.agent), self.sampled_ticks
        has_acted = row is not None and len(ticks) > 0 and tick >= ticks[0]
        values = dict(zip(self._ids, episode.cast.values[row].tolist(), strict=False)) if has_acted else {}
        return Frame(tick, episode.state, values, self.world.measure(episode.state)[self.staging.seat])

    def genome_at(self, tick: int) -> Genome:
        """The one that acted in the tick before this frame."""
        return self._past.genome if self._past and tick <= self._past.ticks else self.genome

    def rows(self, first: int, stop: int, crew: Crew) -> Floats:
        """The watched agent's whole trace, from one tick up to another."""
        blocks = [self._samples[:0]]
        for keyframe, following in pairwise(self._keyframes[self._keyframe_before(first) :]):
            if keyframe.tick >= stop:
                break
            rows = _traced(keyframe.copy(), self.world, following.tick - keyframe.tick, self.staging.agent, crew)
            blocks.append(rows[(rows[:, 0] >= first) & (rows[:, 0] < stop)])
        return np.concatenate(blocks)

    def _keyframe_before(self, tick: int) -> int:
        return bisect_right(self._keyframes, tick, key=lambda each: each.tick) - 1

    def _record(self, episode: _Episode, takeover: int, crew: Crew) -> Floats:
        """Play to the end. A long episode's samples are thinned as they grow: they are for plotting only."""
        world, strokes, nodes = self.world, self.staging.strokes, episode.cast.networks.most_neurons
        keyframes = _KEYFRAME_BYTES // (world.bytes_per_episode + episode.cast.values.nbytes + 4096) + 1
        spacing = max(_NODE_TICKS_BETWEEN_KEYFRAMES // (nodes * len(self.founders)), world.ticks // keyframes + 1)
        events = [takeover, *(stroke.tick for stroke in strokes)]
        blocks: list[Floats] = []
        kept, stride = 0, 1
        while True:
            for stroke in strokes:
                if stroke.tick == episode.tick:
                    world.paint(episode.state, stroke.x, stroke.y, stroke.present)
            if episode.tick == takeover:
                episode.cast.roles[self.staging.seat].network = self.staging.seat
            self._keyframes.append(episode.copy())
            if episode.cast.roles[0].done:
                return np.concatenate(blocks)
            ticks = min([spacing, *(event - episode.tick for event in events if event > episode.tick)])
            rows = _traced(episode, world, ticks, self.staging.agent, crew)
            blocks.append(rows[rows[:, 0] % stride == 0])
            kept += len(blocks[-1])
            while kept > min(_MOST_SAMPLES, _MOST_CELLS // nodes):
                rows, stride = np.concatenate(blocks), stride * 2
                blocks = [rows[rows[:, 0] % stride == 0]]
                kept = len(blocks[0])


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
