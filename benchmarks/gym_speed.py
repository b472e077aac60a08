"""Solving Gymnasium's tasks with the default settings: Quale beside neat-python's ParallelEvaluator.

    python -m benchmarks.gym_speed [cartpole acrobot] [--seeds 10] [--first-seed 10001] [--set world.episodes=5]

Both have every core, the same episodes in each generation, and the same rule for stopping: a generation's best
reaches the goal in the fixed episodes, then passes the exam. Each champion then plays 100 episodes of its own.
Quale is timed twice: starting its workers, as in `quale run`, and with them already up, as in a second run.
"""

import argparse
import statistics
from contextlib import redirect_stderr
from functools import cache, partial
from io import StringIO
from pathlib import Path

import gymnasium
import neat
import numpy as np

from benchmarks.clock import Clock
from benchmarks.peer import peer_config
from benchmarks.search_quality import evolve
from quale_core.jit.threads import Crew, usable_cores
from quale_core.network.calling import Network
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import load_experiment
from quale_core.warmup import warm_up
from quale_core.worlds.own.workers import dismiss_workers

EXAMPLES = Path(__file__).parent.parent / "examples"
UNSEEN = range(2**32, 2**32 + 100)  # beyond every seed that evolution draws


@cache
def environment(id: str) -> gymnasium.Env:
    return gymnasium.make(id, disable_env_checker=True)


def reward(id: str, act, seed: int) -> float:
    env, total, over = environment(id), 0.0, False
    observation = env.reset(seed=seed)[0]
    while not over:
        outputs = act(observation.tolist())
        observation, gain, terminated, truncated, _ = env.step(outputs.index(max(outputs)))
        total, over = total + gain, terminated or truncated
    return total


def peer_rewards(id: str, seeds: list[int], genome: neat.DefaultGenome, config: neat.Config) -> list[float]:
    network = neat.nn.FeedForwardNetwork.create(genome, config)
    return [reward(id, network.activate, seed) for seed in seeds]


def peer_fitness(id: str, seeds: list[int], genome: neat.DefaultGenome, config: neat.Config) -> float:
    return statistics.fmean(peer_rewards(id, seeds, genome, config))


def evolve_peer(experiment: Experiment, cores: int) -> tuple[neat.nn.FeedForwardNetwork, int]:
    world, seed, config = experiment.whole_task.world, experiment.general.seed, peer_config(experiment.whole_task)
    population, best = neat.Population(config, seed=seed), None

    class Solved(Exception):
        pass

    def trial(scenarios: np.ndarray) -> np.ndarray:
        shares = [(world.settings.id, share.tolist(), best, config) for share in np.array_split(scenarios, cores)]
        return np.concatenate(evaluator.pool.starmap(peer_rewards, shares))[:, None]

    def score(genomes: list[tuple[int, neat.DefaultGenome]], _: neat.Config) -> None:
        nonlocal best
        seeds = world.training(seed, population.generation).tolist()
        evaluator.eval_function = partial(peer_fitness, world.settings.id, seeds)
        evaluator.evaluate(genomes, config)
        best = max((genome for _, genome in genomes), key=lambda genome: genome.fitness)
        if world.solved(trial(world.validation(seed)).mean(axis=0)) and world.passes_exam(trial):
            raise Solved

    with neat.ParallelEvaluator(cores, None) as evaluator, redirect_stderr(StringIO()):
        try:
            population.run(score, experiment.general.generations)
        except Solved:
            population.generation += 1
    return neat.nn.FeedForwardNetwork.create(best, config), population.generation


def compare(example: str, seeds: range, overrides: list[str]) -> None:
    cores, clocks = usable_cores(), {"Quale, starting": Clock(), "Quale, started": Clock(), "neat-python": Clock()}
    ours, theirs = [], []
    for seed in seeds:
        dismiss_workers()
        for clock in list(clocks.values())[:2]:
            with clock.running(), Crew(cores) as crew:
                experiment = load_experiment(EXAMPLES / f"{example}.toml", [*overrides, f"seed={seed}"], crew)
                last = evolve(experiment, crew)
        dismiss_workers()
        with clocks["neat-python"].running():
            peer, generations = evolve_peer(experiment, cores)
        world, network = experiment.whole_task.world, Network(last.champion_genome())
        for results, act, count in (
            (ours, lambda sensors, network=network: network(sensors).tolist(), last.number + 1),
            (theirs, peer.activate, generations),
        ):
            results.append((statistics.fmean(reward(world.settings.id, act, each) for each in UNSEEN), count))
    print(f"{world.settings.id}, {cores} cores: seeds that reach {world.goal['reward']:g} unseen; means per seed")
    peer_clock = clocks["neat-python"]
    for (name, clock), results in zip(clocks.items(), (ours, ours, theirs), strict=True):
        reached = sum(mean >= world.goal["reward"] for mean, _ in results)
        print(
            f"  {name:16} {reached}/{len(seeds)}, worst {min(results)[0]:.1f}, "
            f"{statistics.fmean(count for _, count in results):.1f} generations, "
            f"wall {clock.wall / len(seeds):.2f} s ({clock.wall / peer_clock.wall:.2f} of the peer's), "
            f"processor {clock.processor / len(seeds):.2f} s ({clock.processor / peer_clock.processor:.2f})",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", nargs="*", default=["cartpole", "acrobot"])
    parser.add_argument("--first-seed", type=int, default=10001)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--set", action="append", default=[])
    options = parser.parse_args()
    list(warm_up("gymnasium"))
    for example in options.examples:
        compare(example, range(options.first_seed, options.first_seed + options.seeds), options.set)


if __name__ == "__main__":
    main()
