"""How many evaluations the default settings need to solve the benchmark presets, beside published NEAT.

    python -m benchmarks.search_quality [PRESET ...] [--first-seed 10001] [--set neat.add_node=0.1]

A run that is not solved counts with all of its evaluations.
"""

import argparse
import statistics
import time

from quale_core.jit.threads import Crew
from quale_core.runs.evolution import Generation, is_over, next_generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import load_experiment

SEEDS = {"or": 100, "and": 100, "xor": 100, "sine": 20, "poles": 100, "poles-blind": 20}
# Mean evaluations, from Stanley and Miikkulainen (2002).
PUBLISHED = {"xor": 4755, "poles": 3600, "poles-blind": 33184}


def evolve(experiment: Experiment, crew: Crew) -> Generation:
    last = next_generation(None, experiment, crew)
    while not is_over(last, experiment):
        last = next_generation(last, experiment, crew)
    return last


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=list(SEEDS))
    parser.add_argument("--first-seed", type=int, default=10001)
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--set", action="append", default=[])
    options = parser.parse_args()

    print(f"{'preset':12} {'solved':>9} {'mean':>8} {'median':>8} {'of published':>13} {'hidden':>7} {'s/run':>7}")
    for preset in options.presets:
        seeds = range(options.first_seed, options.first_seed + (options.seeds or SEEDS[preset]))
        started = time.perf_counter()
        runs = [evolve(load_experiment(preset, [*options.set, f"seed={seed}"]), Crew()) for seed in seeds]
        seconds = (time.perf_counter() - started) / len(runs)
        evaluations = [run.evaluations for run in runs]
        mean, solved = statistics.mean(evaluations), f"{sum(run.solved for run in runs)}/{len(runs)}"
        share = f"{mean / PUBLISHED[preset]:.2f}" if preset in PUBLISHED else ""
        hidden = statistics.mean(len(run.champion_genome().of_kind("hidden")) for run in runs)
        median = statistics.median(evaluations)
        print(
            f"{preset:12} {solved:>9} {mean:8.0f} {median:8.0f} {share:>13} {hidden:7.1f} {seconds:7.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
