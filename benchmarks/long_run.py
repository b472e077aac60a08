"""Memory over a very long run of xor, and the time to open its file.

python -m benchmarks.long_run [--generations 100000] [--out long.quale]
"""

import argparse
import tempfile
import time
from pathlib import Path

import psutil

from quale_core.jit.threads import Crew
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.run import Run
from quale_core.runs.store.reader import RunReader


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=100_000)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    experiment = load_experiment("xor", [f"generations={options.generations}", "stop_when_solved=false", "seed=10001"])

    with tempfile.TemporaryDirectory() as folder:
        path, started = options.out or Path(folder) / "run.quale", time.perf_counter()
        print(f"{'generation':>10} {'seconds':>8} {'memory MB':>10} {'links a genome':>15}")
        with Run.start(experiment, path) as run:
            for number in range(1, options.generations + 1):
                run.step(Crew(1))
                if number % (options.generations // 10) == 0:
                    memory, genomes = psutil.Process().memory_info().rss / 2**20, run.last.census.population.genomes
                    seconds = time.perf_counter() - started
                    print(
                        f"{number:10,} {seconds:8.1f} {memory:10.0f} {len(genomes.links) / genomes.size:15.1f}",
                        flush=True,
                    )
        started = time.perf_counter()
        with RunReader(path) as file:
            file.summary(), file.checkpoint(), file.best(options.generations // 2)
        print(f"The file has {path.stat().st_size / 2**20:.0f} MB, and opens in {time.perf_counter() - started:.2f} s.")


if __name__ == "__main__":
    main()
