"""Scoring genomes: each alone in every scenario, in slices that threads share and a user can cancel."""

import math
from typing import NamedTuple

import numpy as np

from quale_core.genome.genome import Genome
from quale_core.genome.packed import Packed, pack
from quale_core.jit.compile import kernel
from quale_core.jit.records import Floats, Ints, Rows
from quale_core.jit.threads import Crew
from quale_core.network.decode import decode
from quale_core.runs.experiment import Stage
from quale_core.worlds.loop import NO_TRACE, Agent, Cast, Span, new_cast
from quale_core.worlds.world import MAX_TICKS, State, World

_MOST_AGENTS = 2048  # in one batch: enough to keep the lanes full, few enough to stay in the cache
_MOST_BYTES = 2**25
_SYNAPSE_TICKS_PER_SLICE = 20_000_000  # some tens of milliseconds
_WORTH_A_THREAD = 30_000  # agent-ticks


class Score(NamedTuple):
    """One genome's results. Its fitness is minus infinity if an output or a term was not a finite number."""

    fitness: float
    terms: dict[str, float]
    metrics: dict[str, float]
    solved: bool


class Scores(NamedTuple):
    fitness: Floats
    measures: Floats  # by genome: its terms, then its metrics, averaged over the scenarios

    def of(self, index: int, world: World, solved: bool) -> Score:
        values = self.measures[index].tolist()
        terms = dict(zip(world.terms, values, strict=False))
        metrics = dict(zip(world.metrics, values[len(terms) :], strict=True))
        return Score(float(self.fitness[index]), terms, metrics, solved)


def evaluate(genome: Genome, stage: Stage, seed: int = 1, crew: Crew | None = None) -> Score:
    """Score one genome on the stage's fixed scenarios."""
    world, crew = stage.world, crew or Crew()
    packed = pack([genome], world.ports)
    scores = score(packed, stage, world.validation(seed), crew)
    return scores.of(0, world, solves(packed, scores, world, crew))


def solves(genome: Packed, scores: Scores, world: World, crew: Crew) -> bool:
    """Whether one genome, with these scores on the fixed scenarios, solves the world."""

    def trial(scenarios: Ints) -> Floats:
        state, cast = stage_episodes(genome, world, scenarios)
        play(world, state, cast, MAX_TICKS, crew)
        return world.measure(state)

    looks_solved = math.isfinite(scores.fitness[0]) and bool(world.solved(scores.measures[0]))
    return looks_solved and (not world.has_exam or world.passes_exam(trial))


def score(genomes: Packed, stage: Stage, scenarios: Ints, crew: Crew) -> Scores:
    world = stage.world
    scores = Scores(np.empty(genomes.size), np.zeros((genomes.size, len(world.terms) + len(world.metrics))))

    def score_part(part: slice) -> None:
        state, cast = stage_episodes(genomes.part(part.start, part.stop), world, scenarios)
        play(world, state, cast, world.ticks, crew)
        _average(world.measure(state), cast.agents, stage.weights, scores.fitness[part], scores.measures[part])

    crew.share(score_part, _parts(genomes, world, len(scenarios), crew.threads))
    return scores


def stage_episodes(genomes: Packed, world: World, scenarios: Ints) -> tuple[State, Cast]:
    """Put every genome at the start of every scenario, genome by genome."""
    network, scenario = np.divmod(np.arange(genomes.size * len(scenarios)), len(scenarios))
    return world.start(scenarios[scenario]), new_cast(decode(genomes), network)


def play(world: World, state: State, cast: Cast, until: int, crew: Crew, trace: Floats = NO_TRACE) -> None:
    """Advance every agent to a tick, or to the end of its episode."""
    networks = cast.networks
    budget = 1 + _SYNAPSE_TICKS_PER_SLICE // (networks.most_synapses + networks.most_neurons + 1)
    while not world.advance(state, cast, Span(until, budget, trace)):
        crew.check()


def _parts(genomes: Packed, world: World, scenarios: int, threads: int) -> list[slice]:
    """Even parts, as few as will fit in a batch and keep the threads busy."""
    agents = genomes.size * scenarios
    memory = agents * world.bytes_per_agent + (scenarios * len(genomes.nodes) + 2 * len(genomes.links)) * 8
    count = max(math.ceil(agents / _MOST_AGENTS), math.ceil(memory / _MOST_BYTES))
    busy = min(threads, max(1, agents * world.ticks // _WORTH_A_THREAD))
    count = min(math.ceil(count / busy) * busy, genomes.size)
    return [slice(genomes.size * part // count, genomes.size * (part + 1) // count) for part in range(count)]


@kernel
def _average(episodes: Floats, agents: Rows[Agent], weights: Floats, fitness: Floats, measures: Floats) -> None:
    """Sum in a fixed order, so that a genome's score does not depend on the batch that it was in."""
    scenarios = len(episodes) // len(fitness)
    for genome in range(len(fitness)):
        total, broken = 0.0, False
        for episode in range(genome * scenarios, (genome + 1) * scenarios):
            broken |= agents[episode].broken
            for column in range(episodes.shape[1]):
                measures[genome, column] += episodes[episode, column]
        for column in range(episodes.shape[1]):
            measures[genome, column] /= scenarios
        for term in range(len(weights)):
            total += weights[term] * measures[genome, term]
        fitness[genome] = total if math.isfinite(total) and not broken else -math.inf
