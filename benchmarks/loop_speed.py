"""The whole loop on xor, where the engine is nearly all of the cost: time per genome beside neat-python.

    python -m benchmarks.loop_speed

Both run on one thread with stopping turned off. Quale's time includes keeping its run file.
"""

import statistics
import tempfile
import time
from pathlib import Path

import neat

from benchmarks.peer import peer_config
from quale_core.jit.threads import Crew
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.run import Run
from quale_core.warmup import warm_up

# Population -> generations, seeds, and whether the peer runs too.
SIZES = {150: (100, 5, True), 1000: (30, 3, False), 10_000: (30, 1, True), 100_000: (30, 1, False)}
FIRST_SEED = 10001


def time_quale(experiment: Experiment) -> float:
    """Microseconds per genome."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        with Run.start(experiment, Path(folder) / "run.quale") as run:
            while not run.is_over:
                run.step(Crew(1))
        return (time.perf_counter() - started) / run.last.evaluations * 1e6


def time_peer(experiment: Experiment) -> float:
    stage, evaluations = experiment.whole_task, 0
    rows = [(row[:2], row[2]) for row in stage.world.settings.rows]

    def score(genomes: list[tuple[int, neat.DefaultGenome]], config: neat.Config) -> None:
        nonlocal evaluations
        evaluations += len(genomes)
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            genome.fitness = 1 / (1 + sum((network.activate(row)[0] - target) ** 2 for row, target in rows) / 4)

    config = peer_config(stage)
    started = time.perf_counter()
    neat.Population(config, seed=experiment.general.seed).run(score, experiment.general.generations)
    return (time.perf_counter() - started) / evaluations * 1e6


def main() -> None:
    list(warm_up("table"))
    print(f"{'population':>10} {'Quale µs':>9} {'peer µs':>9} {'ratio':>7}")
    for population, (generations, seeds, with_peer) in SIZES.items():
        sizes = [f"neat.population={population}", f"generations={generations}", "stop_when_solved=false"]
        experiments = [load_experiment("xor", [*sizes, f"seed={FIRST_SEED + index}"]) for index in range(seeds)]
        ours = statistics.mean(map(time_quale, experiments))
        theirs = statistics.mean(map(time_peer, experiments)) if with_peer else None
        print(f"{population:10,} {ours:9.2f}" + (f" {theirs:9.1f} {theirs / ours:6.0f}×" if theirs else ""), flush=True)


if __name__ == "__main__":
    main()
