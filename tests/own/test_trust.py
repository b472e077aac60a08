"""Code runs only by agreement, and a run knows which version of it ran."""

import csv
from pathlib import Path

import pytest

from quale_core.errors import QualeError
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.own_code import reloaded, trust, untrusted_code
from quale_core.runs.scoring import evaluate
from quale_core.runs.store.reader import RunReader
from quale_core.worlds.own import host, python_file, sources
from quale_core.worlds.own import trust as agreements
from quale_core.worlds.own.trust import Untrusted
from tests.making import XOR, wired
from tests.own.writing import EXAMPLES, FUNCTION, own, write_world

TELLTALE = FUNCTION + "\nopen('ran', 'w').close()\n"
ANSWER = "return network([1, 0.5])[0]"


def start_afresh():
    """As another process would."""
    for known in (agreements._TRUSTED, sources._READ):
        known.clear()
    for cached in (host._loaded, python_file._run):
        cached.cache_clear()
    Path("ran").unlink(missing_ok=True)


@pytest.fixture
def stored(here, quale):
    assert quale(f"run {write_world(TELLTALE)} --generations 3 --threads 1 --out a.quale").code == 0
    assert Path("ran").exists()
    start_afresh()


def test_a_run_is_read_and_exported_with_no_trust_and_no_file(stored, quale):
    Path("world.py").unlink()
    assert quale("export a.quale --champion c.json --history h.csv --plot p.svg").code == 0
    assert [row["generation"] for row in csv.DictReader(Path("h.csv").read_text().splitlines())] == ["0", "1", "2"]
    assert quale("inspect c.json --json").json["inputs"] == ["a", "b"]


def test_nothing_runs_until_the_user_agrees(stored, quale):
    quale("export a.quale --champion c.json")
    for command in ("resume a.quale --generations 5", "evaluate c.json", "resume a.quale --set world.file=world.py"):
        result = quale(command)
        assert result.code == 2 and "world.py" in result.err and "--trust" in result.err
    assert not Path("ran").exists()
    assert quale("resume a.quale --generations 5 --threads 1 --trust --json").json["generations"] == 5


def test_trust_is_for_the_code_that_was_named(stored):
    with RunReader(Path("a.quale")) as run:
        experiment = run.experiment_at(0)
    assert untrusted_code(experiment) == [f"the Python file {Path('world.py').resolve()}"]
    with pytest.raises(Untrusted):
        evaluate(wired(XOR), experiment.whole_task)
    trust(experiment)
    assert evaluate(wired(XOR), experiment.whole_task).fitness == 0
    with pytest.raises(Untrusted, match=r"other\.py"):
        reloaded(experiment, ["world.file=other.py"])


def test_an_environment_needs_trust_only_if_it_imports_a_module(here):
    table = load_experiment(EXAMPLES / "cartpole.toml").table()
    start_afresh()
    assert untrusted_code(Experiment.from_table(table)) == []
    with pytest.raises(Untrusted, match="module mine"):
        Experiment.from_table({"world": table["world"] | {"id": "mine:CartPole-v1"}})


def test_resuming_after_an_edit_marks_the_change_and_scores_the_champion_again(stored, quale):
    write_world(FUNCTION, change=(ANSWER, "return -5"))
    result = quale("resume a.quale --generations 4 --threads 1 --trust --json")
    assert result.json["fitness"] == -5 and "has been edited" in result.err
    with RunReader(Path("a.quale")) as run:
        assert run.experiments()[3].differences(run.experiments()[0]) == ["generations", "world.file_hash"]


def test_a_run_follows_its_file_to_another_place(stored, quale):
    Path("world.py").rename("moved.py")
    assert "Set world.file" in quale("resume a.quale --generations 4 --trust").err
    assert quale("resume a.quale --generations 4 --trust --threads 1 --set world.file=moved.py").code == 0


def test_an_edit_changes_nothing_until_it_is_reloaded(here):
    before = own(FUNCTION, change=(ANSWER, "return 1"))
    write_world(FUNCTION, change=(ANSWER, "return 2"))
    after = reloaded(before)
    assert [evaluate(wired(XOR), each.whole_task).fitness for each in (before, after)] == [1, 2]
    start_afresh()
    trust(before)
    with pytest.raises(QualeError, match="has been edited"):
        evaluate(wired(XOR), before.whole_task)


def test_a_world_is_found_beside_its_experiment_with_its_own_modules(monkeypatch, tmp_path):
    write_world("from beside import VALUE" + FUNCTION, change=(ANSWER, "return VALUE"))
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    for value in (3, 44):
        (tmp_path / "beside.py").write_text(f"VALUE = {value}")
        assert evaluate(wired(XOR), load_experiment("../world.toml").whole_task).fitness == value
