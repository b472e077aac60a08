"""CPU time to compile, and to evolve, on the rail and on the grid: for comparing two versions of the kernels.

python -m benchmarks.engine_cost

The digest changes if any fitness does. Compiling counts only while the kernels' cache is empty.
"""

import hashlib
import time

from quale_core.jit.threads import Crew
from quale_core.runs.evolution import next_generation
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.warmup import warm_up

PRESETS = {"rail": ("rail-001", 30), "grid": ("grid-life", 4)}
REPEATS = 25


def evolve(preset: str, generations: int) -> tuple[float, str]:
    experiment, last, digest = load_experiment(preset, ["seed=10001"]), None, hashlib.sha256()
    started = time.process_time()
    for _ in range(generations):
        last = next_generation(last, experiment, Crew(1))
        digest.update(last.scores.fitness.tobytes() + last.scores.measures.tobytes())
    return time.process_time() - started, digest.hexdigest()[:8]


def main() -> None:
    for kind, (preset, generations) in PRESETS.items():
        started = time.process_time()
        list(warm_up(kind))
        compiling = time.process_time() - started
        least, digest = min(evolve(preset, generations) for _ in range(REPEATS))
        print(
            f"{preset:10} compile {compiling:5.1f} s, {generations} generations {least * 1e3:6.1f} ms, digest {digest}"
        )


if __name__ == "__main__":
    main()
