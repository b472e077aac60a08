"""Running a genome over rows of sensor values, in the engine and as an exported program."""

import json
from pathlib import Path

import numpy as np

from quale_core.exchange.policy import policy_source
from quale_core.genome.packed import ports_of
from quale_core.runs.playback import Recording
from quale_core.worlds.table.settings import TableSettings
from quale_core.worlds.table.world import TableWorld
from tests.exchange.evolved import KINDS, config_text


def engine_outputs(genome, rows):
    sensors, outputs = ports_of(genome)
    table = TableSettings(inputs=sensors, outputs=outputs, rows=[[*row, *[0] * len(outputs)] for row in rows])
    recording = Recording(genome, TableWorld(table), 0)
    return np.column_stack([recording.node_samples(id) for id in recording.output_ids])


def program_of(genome):
    program = {}
    exec(policy_source(genome), program)
    return program


def policy_outputs(genome, rows):
    policy = program_of(genome)["Policy"]()
    return np.array([policy(row) for row in rows])


def error(outputs, expected):
    """Absolute, or relative above 1."""
    assert np.shape(outputs) == np.shape(expected)
    return float(np.max(np.abs(outputs - np.array(expected)) / np.maximum(np.abs(expected), 1)))


def write_configs(folder):
    paths = {kind: Path(folder) / f"{kind}.ini" for kind in KINDS}
    for kind, path in paths.items():
        path.write_text(config_text(kind))
    return paths


def samples_in(folder):
    """Each file that evolved.py wrote, its kind of network, and neat-python's outputs."""
    expected = json.loads((folder / "outputs.json").read_text())
    return [(folder / name, name.split("-")[0], outputs) for name, outputs in expected.items()]
