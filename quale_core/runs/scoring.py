"""Scoring genomes: in slices that threads share and a user can cancel."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from quale_core.genome.genome import Genome
from quale_core.genome.packed import Packed, chosen, pack
from quale_core.jit.compile import kernel
from quale_core.jit.random import STREAM
from quale_core.jit.records import Flags, Floats, Ints
from quale_core.jit.threads import Crew
from quale_core.neat.population import first_population
from quale_core.neat.settings import NeatSettings
from quale_core.network.decode import decode
from quale_core.runs.experiment import Stage
from quale_core.worlds.cast import NO_TRACE, Cast, Span, Trace, new_cast
from quale_core.worlds.own.world import OwnWorld
from quale_core.worlds.world import MAX_TICKS, State, World

_MOST_ROLES = 2048  # in one batch: enough to keep the lanes full, few enough to stay in the cache
_SHARED_ROLES = 600  # on several threads: batches differ in cost, and small ones even that out
_MOST_BYTES = 2**25
_SYNAPSE_TICKS_PER_SLICE = 20_000_000  # some tens of milliseconds
_TICKS_PER_SLICE = 200_000
_WORTH_A_THREAD = 30_000  # agent-ticks
_WALKERS: WeakKeyDictionary[World, dict[tuple[int, int], dict[str, float]]] = WeakKeyDictionary()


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
    """Score one genome, alone, on the stage's fixed scenarios."""
    world, crew = stage.world, crew or Crew()
    packed = pack([genome], world.ports)
    scores = score(packed, stage, world.validation(seed), crew)
    result = scores.of(0, world, solves(packed, scores, world, crew))
    # One genome is no population.
    result.metrics.update(walker_metrics(world, seed, 1, crew) | dict.fromkeys(world.population_metrics, math.nan))
    return result


def solves(genome: Packed, scores: Scores, world: World, crew: Crew) -> bool:
    """Whether one genome, with these scores on the fixed scenarios, solves the world."""

    def trial(scenarios: Ints) -> Floats:
        state, cast = stage_episodes(genome, world, scenarios)
        play(world, state, cast, MAX_TICKS, crew)
        return world.measure(state)

    looks_solved = math.isfinite(scores.fitness[0]) and bool(world.solved(scores.measures[0]))
    return looks_solved and (not world.has_exam or world.passes_exam(trial))


def score(genomes: Packed, stage: Stage, scenarios: Ints, crew: Crew) -> Scores:
    """Each genome alone in every scenario."""
    world, scores = stage.world, _blank_scores(genomes, stage.world)

    def score_part(part: slice) -> None:
        state, cast = stage_episodes(genomes.part(part.start, part.stop), world, scenarios)
        play(world, state, cast, world.ticks, crew)
        broken = cast.roles["broken"].copy()
        _average(world.measure(state), broken, stage.weights, scores.fitness[part], scores.measures[part])

    crew.share(score_part, _parts(genomes.size, len(scenarios), genomes, world, crew.threads))
    return scores


def score_in_company(genomes: Packed, stage: Stage, scenarios: Ints, crew: Crew) -> Scores:
    """As evolution scores them: in every scenario they are dealt anew into arenas of `world.founders`."""
    world, size = stage.world, genomes.size
    if world.founders == 1:
        return score(genomes, stage, scenarios, crew)
    scores, per_scenario = _blank_scores(genomes, world), math.ceil(size / world.founders)
    # A short last arena is filled from the start of the deal, with genomes whose scores there do not count.
    deals = [
        np.resize(np.random.default_rng(each).permutation(size), per_scenario * world.founders) for each in scenarios
    ]
    seats, scenario = (
        np.concatenate(deals).reshape(-1, world.founders),
        np.repeat(np.arange(len(scenarios)), per_scenario),
    )
    counts = np.tile(np.arange(per_scenario * world.founders) < size, len(scenarios)).reshape(seats.shape)
    episodes = np.empty((size, len(scenarios), scores.measures.shape[1]))
    broken = np.zeros((size, len(scenarios)), np.bool_)

    def score_part(part: slice) -> None:
        dealt, counted = seats[part].ravel(), counts[part].ravel()
        state = world.start(scenarios[scenario[part]], world.founders)
        cast = cast_for(state, chosen(genomes, dealt), np.arange(len(dealt)), world.founders)
        play(world, state, cast, world.ticks, crew)
        at = dealt[counted], np.repeat(scenario[part], world.founders)[counted]
        episodes[at], broken[at] = world.measure(state)[counted], cast.roles["broken"][counted]

    crew.share(score_part, _parts(len(seats), 1, genomes, world, crew.threads, world.founders))
    _average(episodes.reshape(broken.size, -1), broken.ravel(), stage.weights, *scores)
    return scores


def walker_measures(world: World, scenarios: Ints, founders: int, crew: Crew) -> Floats:
    """The mean measures of agents that act at random, so many to an arena."""
    blank = first_population(world.ports, NeatSettings(population=1, initial_connections=0), seed=0).genomes
    episodes = []
    for scenario in scenarios:
        state = world.start(np.array([scenario]), founders)
        dice = np.random.default_rng(scenario).integers(2**63, size=founders).view(STREAM)
        cast = cast_for(state, blank, np.zeros(founders, np.int64), founders)._replace(dice=dice)
        play(world, state, cast, world.ticks, crew)
        episodes.append(world.measure(state))
    scores = _blank_scores(blank, world)
    _average(np.concatenate(episodes), np.zeros(len(episodes) * founders, np.bool_), np.zeros(0), *scores)
    measures: Floats = scores.measures[0]
    return measures


def walker_metrics(world: World, seed: int, founders: int, crew: Crew) -> dict[str, float]:
    """A random walker's value of each metric that means nothing without one. They are kept for the world's life."""
    known = _WALKERS.setdefault(world, {})
    if world.confounded and (seed, founders) not in known:
        measures = walker_measures(world, world.validation(seed), founders, crew).tolist()
        by_name = dict(zip([*world.terms, *world.metrics], measures, strict=True))
        known[seed, founders] = {f"walker_{name}": by_name[name] for name in world.confounded}
    return known.get((seed, founders), {})


def stage_episodes(genomes: Packed, world: World, scenarios: Ints) -> tuple[State, Cast]:
    """Put every genome alone at the start of every scenario, genome by genome."""
    network, scenario = np.divmod(np.arange(genomes.size * len(scenarios)), len(scenarios))
    state = world.start(scenarios[scenario])
    return state, cast_for(state, genomes, network, founders=1)


def cast_for(state: State, genomes: Packed, network_of_role: Ints, founders: int, watched: bool = False) -> Cast:
    """Node values are kept from tick to tick only for delayed links, or for someone to watch."""
    remembers = watched or genomes.links["delayed"][genomes.link_start[0] : genomes.link_start[-1]].any()
    return new_cast(decode(genomes, dead_too=watched), network_of_role, founders, len(state[0]) * bool(remembers))


def play(world: World, state: State, cast: Cast, until: int, crew: Crew, trace: Trace = NO_TRACE) -> None:
    """Advance every episode to a tick, or to its end."""
    if isinstance(world, OwnWorld):
        world.play(state, cast, until, crew, trace)
        return
    networks = cast.networks
    budget = 1 + min(_SYNAPSE_TICKS_PER_SLICE // (networks.most_synapses + networks.most_neurons + 1), _TICKS_PER_SLICE)
    while not world.advance(state, cast, Span(until, budget, trace)):
        crew.check()


def _blank_scores(genomes: Packed, world: World) -> Scores:
    return Scores(np.empty(genomes.size), np.empty((genomes.size, len(world.terms) + len(world.metrics))))


def _parts(units: int, episodes: int, genomes: Packed, world: World, threads: int, founders: int = 1) -> list[slice]:
    """Split units of so many episodes evenly: into as few parts as fit in a batch and keep the threads busy."""
    roles = units * episodes * founders
    memory = units * episodes * world.bytes_per_episode + roles * len(genomes.nodes) // genomes.size * 8
    count = max(math.ceil(roles / _MOST_ROLES), math.ceil((memory + 16 * len(genomes.links)) / _MOST_BYTES))
    # A user's world shares each batch among the threads itself.
    busy = 1 if isinstance(world, OwnWorld) else min(threads, max(1, roles * world.ticks // _WORTH_A_THREAD))
    count = max(count, roles // _SHARED_ROLES) if busy > 1 else count
    count = min(math.ceil(count / busy) * busy, units)
    return [slice(units * part // count, units * (part + 1) // count) for part in range(count)]


@kernel
def _average(episodes: Floats, broken: Flags, weights: Floats, fitness: Floats, measures: Floats) -> None:
    """Sum in a fixed order, so that a score does not depend on its batch. A missing metric is left out."""
    scenarios = len(episodes) // len(fitness)
    for genome in range(len(fitness)):
        first, total = genome * scenarios, 0.0
        for column in range(episodes.shape[1]):
            column_total, count = 0.0, 0
            for episode in range(first, first + scenarios):
                if column < len(weights) or not math.isnan(episodes[episode, column]):
                    column_total, count = column_total + episodes[episode, column], count + 1
            measures[genome, column] = column_total / count if count else math.nan
        for term in range(len(weights)):
            total += weights[term] * measures[genome, term]
        for episode in range(first, first + scenarios):
            total = math.nan if broken[episode] else total
        fitness[genome] = total if math.isfinite(total) else -math.inf
