"""How long a study takes, beside the same runs made one by one with `quale run` on one thread.

python -m benchmarks.study_speed [--seeds 10] [--jobs 1 2]
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.inputs import QUALE


def quale(*arguments: object) -> str:
    return subprocess.run([*QUALE, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def timed(work: Callable[[], list[float]]) -> tuple[float, float, list[float]]:
    """Seconds on the clock and on the processors, which Windows does not tell of children, and the results."""
    started, before = time.perf_counter(), os.times()
    results = work()
    after = os.times()
    return time.perf_counter() - started, sum(after[2:4]) - sum(before[2:4]), results


def one_by_one(seeds: int, folder: Path) -> list[float]:
    options = "--threads", 1, "--out", folder / "run.quale", "--force", "--json"
    return [json.loads(quale("run", "rail-001", "--seed", seed, *options))["fitness"] for seed in range(1, seeds + 1)]


def as_study(seeds: int, jobs: int, folder: Path) -> list[float]:
    (folder / "study.toml").write_text(f'experiment = "rail-001"\nseeds = {seeds}')
    quale("study", folder / "study.toml", "--out", folder / "out", "--jobs", jobs, "--force")
    with (folder / "out" / "results.csv").open(encoding="utf-8") as file:
        return [float(row["best_fitness"]) for row in csv.DictReader(file)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--jobs", type=int, nargs="+", default=[1, 2])
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        one_by_one(1, folder)  # compiles
        rows = {"one by one": timed(lambda: one_by_one(options.seeds, folder))}
        for jobs in options.jobs:
            rows[f"study, --jobs {jobs}"] = timed(lambda jobs=jobs: as_study(options.seeds, jobs, folder))
    peer, _, expected = rows["one by one"]
    print(f"{'':18} {'wall s':>7} {'cpu s':>7} {'speed':>6}  same results")
    for title, (wall, cpu, results) in rows.items():
        print(f"{title:18} {wall:7.1f} {cpu:7.1f} {peer / wall:5.1f}x  {'yes' if results == expected else 'NO'}")


if __name__ == "__main__":
    main()
