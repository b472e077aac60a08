"""Whole generations on the rail, breeding included: Quale beside neat-python, on one thread each.

    python -m benchmarks.rail_speed [runs] [sizes] [threads] [--seeds 3] [--generations 200]

In `runs` each evolves its own trains from the start. In `sizes` both go on from the same population, fresh or evolved.
Quale passes over the ticks of a train that is parked for good, and the peer's world does not. The last column takes
the peer's time in those ticks off.
"""

import argparse
import statistics
import time
from itertools import count
from typing import NamedTuple

import neat

from benchmarks.clock import around_peer
from benchmarks.peer import as_peers, peer_config
from quale_core.jit.threads import Crew
from quale_core.runs.evolution import Generation, next_generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import load_experiment
from quale_core.warmup import warm_up
from quale_core.worlds.rail.measures import COLUMN
from tests.oracles.rail import Journey

EVOLVED = 100  # generations
SIZES = {150: (10, 3), 5000: (2, 1)}  # population -> generations timed, and seeds


class Timing(NamedTuple):
    seconds: float
    ticks: float
    generations: int
    parked_seconds: float = 0.0


def rail(seed: int, population: int = 150) -> Experiment:
    return load_experiment("rail-001", {"world.signal_mode": "clearing", "seed": seed, "neat.population": population})


def evolved(experiment: Experiment, generations: int) -> Generation | None:
    last = None
    for _ in range(generations):
        last = next_generation(last, experiment, Crew())
    return last


def time_quale(experiment: Experiment, generations: int, last: Generation | None = None, threads: int = 1) -> Timing:
    with Crew(threads) as crew:
        ticks, started = 0.0, time.perf_counter()
        for _ in range(generations):
            last = next_generation(last, experiment, crew)
            ticks += last.scores.measures[:, COLUMN["ticks"]].sum()
        return Timing(time.perf_counter() - started, ticks, generations)


def peer_population(experiment: Experiment, like: Generation | None) -> neat.Population:
    config = peer_config(experiment.whole_task)
    population = neat.Population(config, seed=experiment.general.seed)
    if like:
        unused = like.census.population.counters[0]
        config.genome_config.node_indexer = count(int(unused.node))
        population.reproduction.innovation_tracker.global_counter = int(unused.innovation)
        population.population = {key: as_peers(key, like.genome(key - 1), config) for key in population.population}
        population.species = config.species_set_type(config.species_set_config, population.reporters)
        population.species.speciate(config, population.population, 0)
    return population


def time_peer(experiment: Experiment, generations: int, like: Generation | None = None) -> Timing:
    stage, ticks, parked_seconds = experiment.whole_task, 0, 0.0
    settings = stage.world.settings.model_dump()

    def score(genomes: list[tuple[int, neat.DefaultGenome]], config: neat.Config) -> None:
        nonlocal ticks, parked_seconds
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            journey, parked_at, standing = Journey(settings, settings["aspects"][0]), None, 0
            while not journey.over:
                throttle, door = network.activate(journey.sense())
                journey.act(throttle, door)
                standing = 0 if journey.v or journey.waited or journey.dwelt else standing + 1
                if standing == 2:
                    parked_at = time.perf_counter()
            parked_seconds += time.perf_counter() - parked_at if standing >= 2 else 0
            genome.fitness = sum(stage.fitness[term] * value for term, value in journey.terms().items())
            ticks += journey.tick

    population = peer_population(experiment, like)
    started = time.perf_counter()
    population.run(score, generations)
    return Timing(time.perf_counter() - started, ticks, generations, parked_seconds)


def time_both(
    experiment: Experiment, generations: int, last: Generation | None = None, like: Generation | None = None
) -> tuple[Timing, Timing]:
    ours, theirs = around_peer(
        lambda: time_quale(experiment, generations, last), lambda: time_peer(experiment, generations, like)
    )
    return ours[0]._replace(seconds=statistics.mean(each.seconds for each in ours)), theirs


def report(label: str, pairs: list[tuple[Timing, Timing]]) -> None:
    ours, theirs = (Timing(*map(sum, zip(*side, strict=True))) for side in zip(*pairs, strict=True))
    cells = [f"{each.seconds / each.generations * 1e3:13.2f}" for each in (ours, theirs)]
    ratio, unparked = theirs.seconds / ours.seconds, (theirs.seconds - theirs.parked_seconds) / ours.seconds
    print(
        f"{label:16} {' '.join(cells)} {ratio:8.0f}× {ratio * ours.ticks / theirs.ticks:8.0f}× {unparked:8.0f}×",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["runs", "sizes", "threads"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=10001)
    parser.add_argument("--generations", type=int, default=200)
    options = parser.parse_args()
    list(warm_up("rail"))
    first, generations = options.first_seed, options.generations

    print(f"{'':16} {'Quale ms/gen':>13} {'peer ms/gen':>13} {'ratio':>9} {'per tick':>9} {'unparked':>9}")
    if "runs" in options.parts:
        pairs = []
        for seed in range(first, first + options.seeds):
            pairs.append(time_both(rail(seed), generations))
            report(f"seed {seed}", pairs[-1:])
        report("whole runs", pairs)
    for population, (timed, seeds) in SIZES.items() if "sizes" in options.parts else ():
        for name, age in (("fresh", 0), ("evolved", EVOLVED)):
            pairs = []
            for experiment in (rail(first + index, population) for index in range(seeds)):
                last = evolved(experiment, age)
                following = next_generation(last, experiment, Crew())
                pairs.append(time_both(experiment, timed, last, following))
            report(f"{population:,} {name}", pairs)
    if "threads" in options.parts:
        last = evolved(experiment := rail(first, 5000), EVOLVED)
        pairs = [[time_quale(experiment, 10, last, threads).seconds for threads in (1, 2)] for _ in range(5)]
        one, two = map(sum, zip(*pairs, strict=True))
        print(f"At 5,000 evolved genomes, two threads are {one / two:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
