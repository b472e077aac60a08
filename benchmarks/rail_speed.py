"""Whole generations on the rail, breeding included: Quale beside neat-python, on one thread each.

    python -m benchmarks.rail_speed [--seeds 3] [--generations 200] [--population 150]

The two evolve different trains, whose journeys differ in length, so the ratio is given per tick too.
"""

import argparse
import time
from typing import NamedTuple

import neat

from benchmarks.peer import peer_config
from quale_core.jit.threads import Crew
from quale_core.runs.evolution import next_generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import load_experiment
from quale_core.worlds.rail.measures import COLUMN
from tests.oracles.rail import Journey


class Timing(NamedTuple):
    seconds: float
    ticks: float


def time_quale(experiment: Experiment) -> Timing:
    crew, generation, ticks = Crew(1), None, 0.0
    next_generation(next_generation(None, experiment, crew), experiment, crew)  # loads the kernels
    started = time.perf_counter()
    for _ in range(experiment.general.generations):
        generation = next_generation(generation, experiment, crew)
        ticks += generation.scores.measures[:, COLUMN["ticks"]].sum()
    return Timing(time.perf_counter() - started, ticks)


def time_peer(experiment: Experiment) -> Timing:
    stage, ticks = experiment.whole_task, 0
    settings = stage.world.settings.model_dump()

    def score(genomes: list[tuple[int, neat.DefaultGenome]], config: neat.Config) -> None:
        nonlocal ticks
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            journey = Journey(settings, settings["aspects"][0])
            while not journey.over:
                throttle, door = network.activate(journey.sense())
                journey.act(throttle, door)
            genome.fitness = sum(stage.fitness[term] * value for term, value in journey.terms().items())
            ticks += journey.tick

    config = peer_config(stage)
    started = time.perf_counter()
    neat.Population(config, seed=experiment.general.seed).run(score, experiment.general.generations)
    return Timing(time.perf_counter() - started, ticks)


def report(label: str, ours: Timing, theirs: Timing, generations: int) -> None:
    cells = [
        f"{each.seconds / generations * 1e3:9.2f} {each.seconds / each.ticks * 1e9:8.1f}" for each in (ours, theirs)
    ]
    ratio = theirs.seconds / ours.seconds
    print(
        f"{label:>8} {cells[0]} {cells[1]} {ratio:9.0f}× {ratio * ours.ticks / theirs.ticks:7.0f}×",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=501)
    parser.add_argument("--generations", type=int, default=200)
    parser.add_argument("--population", type=int, default=150)
    options = parser.parse_args()

    print(f"{'':8} {'Quale':>18} {'neat-python':>18} {'ratio':>19}")
    print(f"{'seed':>8} {'ms/gen':>9} {'ns/tick':>8} {'ms/gen':>9} {'ns/tick':>8} {'per gen':>10} {'per tick':>8}")
    pairs = []
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        sizes = [
            f"seed={seed}",
            f"generations={options.generations}",
            f"neat.population={options.population}",
        ]
        experiment = load_experiment("rail-001", ["world.signal_mode=clearing", *sizes])
        pairs.append((time_quale(experiment), time_peer(experiment)))
        report(str(seed), *pairs[-1], options.generations)
    ours, theirs = (Timing(*map(sum, zip(*side, strict=True))) for side in zip(*pairs, strict=True))
    report("all", ours, theirs, options.generations * options.seeds)


if __name__ == "__main__":
    main()
