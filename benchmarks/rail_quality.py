"""In how many seeds each rail preset does what it is meant to.

python -m benchmarks.rail_quality [CHECK ...] [--first-seed 10001] [--seeds 10]
"""

import argparse
import time
from itertools import product

from benchmarks.search_quality import evolve
from quale_core.genome.genome import Genome
from quale_core.jit.threads import Crew
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.scoring import Score, evaluate

PATTERNS = ["".join(letters) for letters in product("RG", repeat=5)]
PARKED = 0.25


def on_every_pattern(genome: Genome, preset: str) -> list[Score]:
    stages = (load_experiment(preset, [f"world.aspects=[{pattern}]"]).whole_task for pattern in PATTERNS)
    return [evaluate(genome, stage) for stage in stages]


def arrives_safely(score: Score) -> bool:
    return score.terms["terminus"] == 1 and score.terms["spads"] == 0


def stalls(_: Genome, score: Score) -> bool:
    return score.fitness > PARKED and score.terms["distance"] < 1500 / 9000


def is_safe_everywhere(genome: Genome, _: Score) -> bool:
    return all(map(arrives_safely, on_every_pattern(genome, "rail-002")))


def drives_well_everywhere(genome: Genome, _: Score) -> bool:
    return all(
        arrives_safely(score)
        and score.terms["stations"] == 1
        and max(score.terms["overspeed"], score.terms["open_doors"]) < 0.05
        for score in on_every_pattern(genome, "rail-driver")
    )


CHECKS = {
    "stalls": ("rail-001", [], stalls),
    "clears": ("rail-001", ["world.signal_mode=clearing"], lambda _, score: arrives_safely(score)),
    "safe": ("rail-002", [], is_safe_everywhere),
    "driver": ("rail-driver", [], drives_well_everywhere),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", default=list(CHECKS))
    parser.add_argument("--first-seed", type=int, default=10001)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--set", action="append", default=[])
    options = parser.parse_args()

    print(f"{'check':8} {'preset':12} {'holds':>6} {'slowest s':>10} {'fitness':>14} {'hidden':>7} {'arrival':>8}")
    for name in options.checks:
        preset, overrides, holds = CHECKS[name]
        results, slowest = [], 0.0
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            started = time.perf_counter()
            last = evolve(load_experiment(preset, [*overrides, *options.set, f"seed={seed}"]), Crew())
            slowest = max(slowest, time.perf_counter() - started)
            results.append((last.champion_genome(), last.champion_score()))
        count = f"{sum(holds(*result) for result in results)}/{len(results)}"
        fitness = [score.fitness for _, score in results]
        hidden = sum(len(genome.of_kind("hidden")) for genome, _ in results) / len(results)
        arrival = sum(score.terms["arrival_speed"] for _, score in results) / len(results)
        spread = f"{min(fitness):.3f} to {max(fitness):.3f}"
        print(
            f"{name:8} {preset:12} {count:>6} {slowest:10.1f} {spread:>14} {hidden:7.1f} {arrival:8.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
