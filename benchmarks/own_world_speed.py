"""Whole generations of the compiled example, beside the same task in plain Python under neat-python.

    python -m benchmarks.own_world_speed [--generations 20] [--seeds 3] [--cores N] [--set neat.population=400]

Both have the same cores and episodes, and their workers already up. They evolve different networks, whose episodes
differ in length, so the ratio is that of ticks per second.
"""

import argparse
import math
import multiprocessing
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from pathlib import Path

import neat
import numpy as np

from benchmarks.clock import Clock
from benchmarks.peer import peer_config
from examples.swing_up import SECONDS, TRACK, SwingUp
from quale_core.jit.threads import Crew, usable_cores
from quale_core.runs.evolution import next_generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import load_experiment
from quale_core.warmup import warm_up

EXAMPLE = Path(__file__).parent.parent / "examples" / "swing_up.toml"


def swing(act, start: dict[str, float]) -> tuple[float, int]:
    """The example's rules for one episode: its height and its length."""
    x, speed, spin, sin, cos = (start[name] for name in ("x", "speed", "spin", "sin", "cos"))
    height, tick, ticks = 0.0, 0, SwingUp.ticks
    while tick < ticks and abs(x) <= TRACK:
        acceleration = 10 * min(max(act((x / TRACK, speed / 3, sin, cos, spin / 6))[0], -1.0), 1.0)
        speed += acceleration * SECONDS
        x += speed * SECONDS
        spin += (1.5 * (9.8 * sin - acceleration * cos) - 0.1 * spin) * SECONDS
        turn = spin * SECONDS
        shrink = 1 / math.sqrt(1 + turn * turn)
        sin, cos = (sin + turn * cos) * shrink, (cos - turn * sin) * shrink
        height, tick = height + (cos + 1) / 2, tick + 1
    return height / ticks, tick


def share_counter(counter) -> None:
    global _counter
    _counter = counter


def peer_fitness(starts: list[dict[str, float]], genome: neat.DefaultGenome, config: neat.Config) -> float:
    network = neat.nn.FeedForwardNetwork.create(genome, config)
    heights, ticks = zip(*(swing(network.activate, start) for start in starts), strict=True)
    with _counter.get_lock():
        _counter.value += sum(ticks)
    return sum(heights) / len(heights)


def time_peer(experiment: Experiment, cores: int) -> tuple[Clock, float, float]:
    stage, seed, clock, counter = experiment.whole_task, experiment.general.seed, Clock(), multiprocessing.Value("q")
    population = neat.Population(peer_config(stage), seed=seed)

    def score(genomes: list[tuple[int, neat.DefaultGenome]], config: neat.Config) -> None:
        seeds = stage.world.training(seed, population.generation)
        evaluator.eval_function = partial(
            peer_fitness, [SwingUp().start(np.random.default_rng(each)) for each in seeds]
        )
        evaluator.evaluate(genomes, config)

    evaluator = neat.ParallelEvaluator(cores, None, initializer=share_counter, initargs=(counter,))
    with evaluator, redirect_stderr(StringIO()), clock.running():
        best = population.run(score, experiment.general.generations)
    return clock, counter.value, best.fitness


def time_quale(experiment: Experiment, cores: int) -> tuple[Clock, float, float]:
    clock, last, ticks = Clock(), None, 0.0
    with Crew(cores) as crew:
        next_generation(next_generation(None, experiment, crew), experiment, crew)  # starts the workers
        with clock.running():
            for _ in range(experiment.general.generations):
                last = next_generation(last, experiment, crew)
                ticks += last.scores.measures[:, 1].sum() * last.stage.world.settings.episodes
    return clock, ticks, last.champion.fitness


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=10001)
    parser.add_argument("--cores", type=int, default=usable_cores())
    parser.add_argument("--set", action="append", default=[])
    options = parser.parse_args()
    list(warm_up("python"))
    totals = np.zeros((2, 3))
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        experiment = load_experiment(EXAMPLE, [*options.set, f"seed={seed}", f"generations={options.generations}"])
        for total, (name, timed) in zip(totals, (("neat-python", time_peer), ("Quale", time_quale)), strict=True):
            clock, ticks, fitness = timed(experiment, options.cores)
            total += clock.wall, clock.processor, ticks
            print(f"{seed} {name:12} {clock.wall:6.2f} s, {ticks:11,.0f} ticks, best {fitness:.3f}", flush=True)
    theirs, ours = totals[:, :2] / totals[:, 2:]
    print("Quale is {:.0f} times as fast by wall time, and {:.0f} by processor time.".format(*theirs / ours))


if __name__ == "__main__":
    main()
