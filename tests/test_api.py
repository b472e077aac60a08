import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import quale_core as quale
from tests.making import experiment, stored_run

SHORT = {"generations": 8, "stop_when_solved": False}


def test_a_callback_an_iterator_and_a_resumed_file_all_give_the_commands_run():
    stored_run("command.quale", experiment("sine", **SHORT))
    expected, setup, rows = quale.load_history("command.quale"), quale.load_experiment("sine", SHORT), []
    last = quale.evolve(setup, lambda progress: rows.append(progress.row))
    assert [row["mean_fitness"] for row in rows] == expected["mean_fitness"].tolist()
    assert [each.fitness for each in quale.generations(setup, threads=1)] == expected["champion_fitness"].tolist()

    assert quale.evolve(setup, lambda progress: np.float64(progress.generation) > 2, out="api.quale").generation == 3
    assert quale.resume("api.quale").champion == last.champion == quale.load_run("command.quale").champion
    assert last.population()[0] == (last.champion, last.score.fitness)


def test_leaving_the_loop_early_saves_and_frees_the_run_file():
    for progress in quale.generations(quale.load_experiment("sine", SHORT), out="run.quale"):
        if progress.generation == 4:
            break
    assert quale.load_run("run.quale").generation == 4
    assert quale.resume("run.quale", {"generations": 6}).generation == 5


def test_nothing_is_overwritten_or_written_unasked():
    champion = quale.evolve("or", founder=quale.preset_champion("xor")).champion
    assert list(Path().iterdir()) == []
    quale.save_genome(champion, "one.json", "or")
    for write in (lambda: quale.save_genome(champion, "one.json"), lambda: quale.evolve("or", out="one.json")):
        with pytest.raises(quale.QualeError, match="force=True"):
            write()
    assert quale.load_genome("one.json") == champion


def test_a_genome_built_in_code_is_called_scored_and_explained():
    nodes = quale.Node(0, "input", "x"), quale.Node(1, "output", "y", bias=1.0, activation="identity")
    line = quale.Genome(nodes, (quale.Connection(0, 1, 2.0),))
    world = {"kind": "table", "inputs": ["x"], "outputs": ["y"], "rows": [[0, 1], [1, 4]]}
    setup = quale.build_experiment(world=world, fitness={"accuracy": 1})
    assert quale.Network(line)([[0], [1]]).tolist() == [[1], [3]]
    assert quale.trace(line, setup)["y"].tolist() == [1, 3]
    assert quale.evaluate(line, setup).fitness == 1 / 1.5
    assert quale.knockouts(line, setup).without[0, 1] == 1 / 5.5
    assert quale.explain(line, [3], "Y").contributions == {(0, 1): 6}


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: quale.load_experiment("xor", {"neat.populaton": 9}), "neat.population"),
        (lambda: quale.evaluate(quale.preset_champion("xor"), "poles"), "does not fit"),
        (lambda: quale.preset_champion("xorr"), "Did you mean xor"),
        (lambda: quale.explain(quale.preset_champion("xor"), [1], "y"), "takes 2 sensors"),
        (lambda: quale.evolve("xor", threads=0), "threads"),
    ],
)
def test_a_mistake_names_its_cause(mistake, words):
    with pytest.raises(quale.QualeError, match=words):
        mistake()


def test_the_api_is_documented_and_loads_no_qt():
    page = (Path(__file__).parent.parent / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in quale.__all__ if f"`{name}" not in page] == []
    program = "import sys, quale_core as q; assert 'numba' not in sys.modules; q.evolve; print(*sys.modules)"
    assert "PySide6" not in subprocess.check_output([sys.executable, "-c", program], text=True).split()
