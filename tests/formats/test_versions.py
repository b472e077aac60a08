"""Files as each released version wrote them. They must open, whole, for good: add folders here, and change none."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import quale_core as quale
from quale_core.genome.file import load_genome
from quale_core.runs.store.reader import RunReader

HERE = Path(__file__).parent


@pytest.fixture(params=["1"])
def folder(request):
    return Path(shutil.copytree(HERE / request.param, "stored"))


def test_a_run_keeps_its_history_its_interventions_and_its_champion_and_goes_on(folder):
    history, exported = (
        quale.load_history(folder / "run.quale"),
        np.genfromtxt(folder / "history.csv", delimiter=",", names=True),
    )
    for column in exported.dtype.names:
        assert np.array_equal(history[column], exported[column], equal_nan=True)
    with RunReader(folder / "run.quale") as run:
        assert (list(run.experiments()), list(run.guests())) == ([0, 2], [3])
    assert quale.load_run(folder / "run.quale").champion == quale.load_genome(folder / "champion.json")
    assert quale.resume(folder / "run.quale", {"generations": 8}).generation == 7


def test_a_genome_scores_as_it_did_in_its_own_experiment(folder):
    saved = load_genome(folder / "champion.json")
    fitness = quale.evaluate(saved.genome, quale.build_experiment(**saved.experiment)).fitness
    assert fitness == pytest.approx(quale.load_history(folder / "run.quale")["champion_fitness"][-1])


def test_an_experiment_resolves_as_it_did(folder):
    with RunReader(folder / "run.quale") as run:
        assert quale.load_experiment(folder / "experiment.toml").differences(run.experiment_at(0)) == []
