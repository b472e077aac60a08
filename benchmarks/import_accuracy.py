"""How far imported networks, and the programs exported from them, are from neat-python's own outputs.

With each release of neat-python in an environment of its own, and a folder named after it:

    THAT/python tests/exchange/evolved.py evolved/0.92 600
    python -m benchmarks.import_accuracy evolved/*
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from quale_core.exchange.neat_python.importing import NeedsVersion, import_genome
from tests.exchange.evolved import ROWS
from tests.exchange.running import engine_outputs, error, policy_outputs, samples_in, write_configs

TOLERANCE = 1e-5


def measure(folder: Path, configs: dict[str, Path]) -> None:
    errors, asked, unlike = [], 0, 0
    for path, kind, expected in samples_in(folder):
        config = None if "pair" in path.name else configs[kind]
        try:
            genome = import_genome(path, config)
        except NeedsVersion:
            genome, asked = import_genome(path, config, folder.name), asked + 1
        outputs = engine_outputs(genome, ROWS)
        errors.append(error(outputs, expected))
        unlike += not np.array_equal(outputs, policy_outputs(genome, ROWS))
        if not errors[-1] <= TOLERANCE:
            print(f"  {path.name}: {errors[-1]:.1e}")
    print(
        f"{folder.name}: {len(errors):,} files, {sum(each <= TOLERANCE for each in errors):,} within {TOLERANCE}, "
        f"largest error {max(errors):.1e}; {asked} needed the version; {unlike} programs differ from the engine"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for folder in sys.argv[1:]:
            measure(Path(folder), write_configs(scratch))


if __name__ == "__main__":
    main()
