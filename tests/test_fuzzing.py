"""Damaged files raise nothing but QualeError, and what gets past a reader is fit for the kernels."""

import json
import random
import re
import sqlite3
import tomllib
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quale_core.analysis.family import ancestry
from quale_core.errors import QualeError
from quale_core.genome.file import format_genome, parse_genome
from quale_core.genome.structure import dead_parts
from quale_core.jit.threads import Crew
from quale_core.runs.evolution import next_generation
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import format_experiment, parse_toml
from quale_core.runs.presets import bundled_champion, preset_names
from quale_core.runs.run import Run
from quale_core.runs.scoring import evaluate
from quale_core.runs.store.blobs import to_pieces
from quale_core.runs.store.checkpoint import LAYOUT
from quale_core.runs.store.reader import RunReader
from tests.making import experiment, stored_run

ODD = [None, True, -1, 0, 1, 3, 2**63, -(2**70), 1e308, 1e-320, float("nan"), "", "x", "\ud800", [], [[]], [0], {}]


def with_odd_values(table, dice):
    """Replace or remove an entry or two, at any depth."""
    for _ in range(dice.randint(1, 2)):
        holder = table
        while True:
            key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key] and dice.random() < 0.9):
                break
            holder = holder[key]
        if dice.random() < 0.15 and len(holder) > 1:
            del holder[key]
        else:
            holder[key] = json.loads(json.dumps(dice.choice(ODD)))
    return table


def with_odd_text(text, dice):
    start = dice.randrange(len(text))
    stop = start + dice.choice((0, 1, 5, 200, len(text)))
    return (
        text[:start] + dice.choice(("", "\0", "[" * 5000, '"', "9" * 5000, "\n[", text[start:stop] * 2)) + text[stop:]
    )


@settings(max_examples=300)
@given(st.integers().map(random.Random), st.booleans())
def test_a_damaged_genome_is_refused_or_runs(dice, as_text):
    text = format_genome(bundled_champion("poles-blind")._replace(experiment=None))
    with suppress(QualeError):
        genome = parse_genome(
            with_odd_text(text, dice) if as_text else json.dumps(with_odd_values(json.loads(text), dice))
        ).genome
        assert dead_parts(genome).nodes <= genome.node.keys()
        assert not np.isnan(evaluate(genome, experiment("poles-blind", world__ticks=5).whole_task).fitness)


@pytest.mark.parametrize("preset", preset_names())
def test_a_damaged_experiment_is_refused_or_evolves(preset):
    small = {} if preset in ("or", "and", "xor", "sine") else {"world__ticks": 5}
    text, dice = (
        format_experiment(experiment(preset, neat__population=4, phase=[{"until": 1}], **small)),
        random.Random(preset),
    )
    text = re.sub(r"#.*\n", "", text)
    for attempt in range(60):
        with suppress(QualeError):
            table = (
                parse_toml(with_odd_text(text, dice))
                if attempt % 4 == 0
                else with_odd_values(tomllib.loads(text), dice)
            )
            setup = Experiment.from_table(table)
            if setup.whole_task.world.ticks <= 25 and setup.whole_task.neat.population <= 4:
                last = next_generation(next_generation(None, setup, Crew()), setup, Crew())
                assert len(last.scores.fitness) == setup.whole_task.neat.population


def use_run(path):
    with RunReader(path) as run:
        run.summary(), run.guests(), ancestry(run, run.best(2).id, 2, Crew())
    with Run.resume(path) as run:
        for _ in range(2):
            run.step(Crew())
        assert len(run.last.genome(run.last.census.best).nodes) >= 3


@pytest.fixture
def run_bytes():
    stored_run("good.quale", experiment("xor", generations=6, stop_when_solved=False, neat__population=12))
    return Path("good.quale").read_bytes()


def test_a_run_with_damaged_bytes_is_refused_or_goes_on(run_bytes):
    dice, used = random.Random(1), np.flatnonzero(np.frombuffer(run_bytes, np.uint8))
    for _ in range(100):
        damaged = bytearray(run_bytes)
        damaged[dice.choice(used)] = dice.randrange(256)
        Path("bad.quale").write_bytes(damaged)
        with suppress(QualeError):
            use_run(Path("bad.quale"))


def test_a_forged_checkpoint_with_sound_checksums_is_refused_or_goes_on(run_bytes):
    dice, refused = random.Random(2), 0
    for _ in range(200):
        Path("bad.quale").write_bytes(run_bytes)
        with closing(sqlite3.connect("bad.quale")) as database, database:
            where = f"WHERE generation = 5 AND array = {(number := dice.randrange(len(LAYOUT)))}"
            array = np.frombuffer(
                database.execute(f"SELECT data FROM checkpoints {where}").fetchone()[0], LAYOUT[number]
            ).copy()
            column = array[dice.choice(array.dtype.names)] if array.dtype.names else array
            if len(column):
                column[dice.randrange(len(column))] = np.array(
                    dice.choice((-1, 0, 200, 2**31 - 1, -(2**62), 2**63 - 1))
                ).astype(column.dtype)
            [(_, _, data, checksum)] = to_pieces([array])
            database.execute(f"UPDATE checkpoints SET data = ?, checksum = ? {where}", (data, checksum))
        try:
            use_run(Path("bad.quale"))
        except QualeError:
            refused += 1
    assert 20 < refused < 200
