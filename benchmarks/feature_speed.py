"""Each command beside the API call that does the same, on a small input and a large one.

python -m benchmarks.feature_speed

Small is a 15-node driver, and a run of 150 genomes for 100 generations. Large is 500 nodes with 5,000 links, and
15,000 genomes for as long. Both are on rail-001 with clearing signals. A command's time includes starting Python.
"""

import pickle
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path

import neat

import quale_core as quale
from benchmarks.inputs import QUALE, large_genome
from benchmarks.peer import as_peers, peer_config
from quale_core.runs.experiment_file import format_experiment
from quale_core.warmup import warm_up

COMMANDS = {
    "run": "run line.toml --out run.quale --force",
    "resume, 10 more": "resume run.quale --generations 110",
    "history": "export run.quale --history history.csv --force",
    "plot": "export run.quale --plot plot.svg --force",
    "evaluate": "evaluate genome.json",
    "trace": "evaluate genome.json --trace trace.csv --force",
    "knockouts": "inspect genome.json --on line.toml",
    "simplify": "simplify genome.json --out simple.json --force",
    "audit": "audit line.toml --genome genome.json",
    "picture": "export genome.json --to genome.svg --force",
    "program": "export genome.json --to policy.py --force",
    "import": "import network.pkl --out imported.json --force",
}


def calls(genome: quale.Genome, line: quale.Experiment) -> dict[str, Callable[[], object]]:
    return {
        "run": lambda: quale.evolve(line, out="api.quale", force=True),
        "resume, 10 more": lambda: quale.resume("api.quale", {"generations": 110}),
        "history": lambda: quale.load_history("api.quale"),
        "evaluate": lambda: quale.evaluate(genome, line),
        "trace": lambda: quale.trace(genome, line),
        "knockouts": lambda: quale.knockouts(genome, line),
        "simplify": lambda: quale.simplify(genome, line),
        "audit": lambda: quale.audit(line, genome),
        "program": lambda: quale.save_genome(genome, "policy.py", force=True),
        "import": lambda: quale.import_neat_python("network.pkl"),
    }


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def time_features(genome: quale.Genome, population: int) -> dict[str, str]:
    line = quale.load_experiment(
        "rail-001", {"world.signal_mode": "clearing", "seed": 10001, "generations": 100, "neat.population": population}
    )
    Path("line.toml").write_text(format_experiment(line), encoding="utf-8")
    quale.save_genome(genome, "genome.json", line, force=True)
    config = peer_config(line.whole_task)
    network = neat.nn.FeedForwardNetwork.create(as_peers(1, genome, config), config)
    Path("network.pkl").write_bytes(pickle.dumps(network))
    api, cells = calls(genome, line), {}
    for name, command in COMMANDS.items():
        whole = seconds(partial(subprocess.run, [*QUALE, *command.split()], check=True, capture_output=True))
        cells[name] = f"{whole:10.2f} " + (f"{seconds(api[name]):10.3f}" if name in api else " " * 10)
    return cells


def main() -> None:
    list(warm_up("rail"))
    driver = quale.preset_champion("rail-driver")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        small, large = time_features(driver, 150), time_features(large_genome(driver), 15_000)
    print(f"{'seconds':16} {'small: CLI':>10} {'API':>10} {'large: CLI':>10} {'API':>10}")
    for name in COMMANDS:
        print(f"{name:16} {small[name]} {large[name]}")


if __name__ == "__main__":
    main()
