"""Organism-ticks a second in grid-life: Quale beside neat-python with a plain-Python world, on one thread each.

python -m benchmarks.grid_speed
"""

import random
import statistics
import time

import neat
import numpy as np

from benchmarks.clock import around_peer
from benchmarks.peer import peer_config
from quale_core.genome.packed import pack
from quale_core.jit.threads import Crew
from quale_core.runs.evolution import next_generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.presets import bundled_champion
from quale_core.runs.scoring import score_in_company
from quale_core.warmup import warm_up
from tests.oracles.grid import NEIGHBOURS, Grid, Organism

ROUNDS, GENERATIONS = 3, 3
LARGE = ["world.width=200", "world.height=200", "world.founders=2000"]
ARENAS = {
    "20 × 20, 20 founders": [],
    "200 × 200, 2,000 founders, food 6,000": [*LARGE, "world.food=6000", "world.regrowth=100"],
    "200 × 200, 2,000 founders, food 60": LARGE,
    "200 × 200, 2,000 founders, food 1": [*LARGE, "world.food=1"],
}


def quale_rate(experiment: Experiment) -> float:
    last, ticks, started = None, 0.0, time.perf_counter()
    for _ in range(GENERATIONS):
        last = next_generation(last, experiment, Crew(1))
        ticks += last.scores.measures[:, 1].sum() * last.stage.world.settings.scenarios
    return ticks / (time.perf_counter() - started)


def play_arena(networks: list[neat.nn.FeedForwardNetwork], rules: object) -> Grid:
    cells = [(x, y) for x in range(rules.width) for y in range(rules.height)]
    taken = random.sample(cells, len(networks) + rules.food)
    founders = [Organism(index, taken[index], random.choice(NEIGHBOURS)) for index in range(len(networks))]
    arena = Grid(rules, founders, taken[len(networks) :])
    for _ in range(rules.ticks):
        for organism in random.sample(list(arena.at.values()), len(arena.at)):
            arena.act(organism, networks[organism.founder].activate(arena.sense(organism)), random.choice)
        while len(arena.food) < rules.food:  # one item a tick, as in the preset
            if arena.is_free(cell := random.choice(cells)):
                arena.food.add(cell)
                break
    return arena


def peer_rate(experiment: Experiment) -> float:
    stage, ticks = experiment.whole_task, 0
    rules = stage.world.settings

    def score(genomes: list[tuple[int, neat.DefaultGenome]], config: neat.Config) -> None:
        nonlocal ticks
        networks = [neat.nn.FeedForwardNetwork.create(genome, config) for _, genome in genomes]
        for _, genome in genomes:
            genome.fitness = 0.0
        for _ in range(rules.scenarios):
            deal = random.sample(range(len(genomes)), len(genomes))
            for first in range(0, len(deal), rules.founders):
                seats = (deal + deal)[first : first + rules.founders]
                arena = play_arena([networks[index] for index in seats], rules)
                for founder, index in enumerate(deal[first : first + rules.founders]):
                    terms = arena.terms(founder)
                    genomes[index][1].fitness += np.dot(terms, stage.weights)
                    ticks += terms[1]

    config, started = peer_config(stage), time.perf_counter()
    neat.Population(config, seed=experiment.general.seed).run(score, GENERATIONS)
    return ticks / (time.perf_counter() - started)


def both_rates(experiment: Experiment) -> tuple[float, float]:
    ours, theirs = around_peer(lambda: quale_rate(experiment), lambda: peer_rate(experiment))
    return statistics.harmonic_mean(ours), theirs


def tick_cost(overrides: list[str]) -> float:
    stage = load_experiment("grid-life", overrides).whole_task
    genomes = pack([bundled_champion("grid-life").genome] * 2000, stage.world.ports)
    started = time.perf_counter()
    ticks = score_in_company(genomes, stage, np.array([10001]), Crew(1)).measures[:, 1].sum()
    return (time.perf_counter() - started) / ticks * 1e9


def main() -> None:
    list(warm_up("grid"))
    experiments = [load_experiment("grid-life", {"seed": 10001 + index}) for index in range(ROUNDS)]
    ours, theirs = np.mean([both_rates(each) for each in experiments], axis=0)
    print(f"Organism-ticks a second: Quale {ours:,.0f}, neat-python {theirs:,.0f}, ratio {ours / theirs:.0f}×")

    costs = np.median([[tick_cost(overrides) for overrides in ARENAS.values()] for _ in range(ROUNDS)], axis=0)
    for name, cost in zip(ARENAS, costs, strict=True):
        print(f"{name:40} {cost:6.0f} ns an organism-tick")


if __name__ == "__main__":
    main()
