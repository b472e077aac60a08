import csv
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from quale_core.genome.file import SavedGenome, save_genome
from tests.making import RAIL, bad_files, wired


def rows_of(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_preset_is_written_out_evolved_exported_and_scores_the_same_again(quale):
    assert "rail-002" in quale("list").out
    assert quale("new rail-002 mine.toml").code == 0
    run = quale("run mine.toml --seed 3 --generations 45 --set neat.population=30 --out a.quale --json").json
    assert (run["generations"], run["evaluations"], run["solved"], run["run"]) == (45, 1350, False, "a.quale")

    assert quale("export a.quale --champion c.json --history h.csv").code == 0
    scored = quale("evaluate c.json --on mine.toml --json").json
    assert (scored["fitness"], scored["terms"]) == (run["fitness"], run["terms"])
    assert quale("evaluate c.json --json").json == scored

    history = rows_of("h.csv")
    leading = ["generation", "best_fitness", "mean_fitness", "species", "hidden_nodes", "connections"]
    columns = [*leading, "enabled_connections", *scored["terms"], *scored["metrics"]]
    assert list(history[0])[: len(columns)] == columns
    assert [row["generation"] for row in history] == [str(number) for number in range(45)]

    quale("export a.quale --champion g.json --generation 42")
    assert quale("evaluate g.json --json").json["fitness"] == float(history[42]["best_fitness"])
    assert quale("inspect g.json --json").json["connections"] == int(history[42]["connections"])


def test_a_run_is_always_kept_and_says_where(quale):
    first, second = quale("run xor --json"), quale("run xor --json")
    assert first.json["solved"]
    assert first.json["run"] in first.err
    assert Path(first.json["run"]).is_file()
    assert first.json["run"] != second.json["run"]


def test_resume_goes_on_to_a_total_and_equals_an_unbroken_run(quale):
    whole = quale("run rail-002 --generations 15 --out whole.quale --json").json
    quale("run rail-002 --generations 6 --out a.quale")
    assert quale("resume a.quale --generations 15 --json").json == whole | {"run": "a.quale"}
    assert "already over" in quale("resume a.quale").err
    assert quale("resume a.quale --generations 16 --set neat.population=10 --json").json["evaluations"] == 2260


def test_a_run_from_a_genome_starts_at_least_as_well(quale):
    solved = quale("run xor --out a.quale --json").json
    quale("export a.quale --champion c.json")
    again = quale("run xor --from c.json --json").json
    assert again["generations"] == 1 < solved["generations"]
    assert "does not fit" in quale("run rail-001 --from c.json").err


def test_a_trace_has_what_was_read_and_produced_and_then_the_state_after(quale):
    save_genome(SavedGenome(wired(RAIL, throttle=99)), Path("g.json"))
    quale("evaluate g.json --on rail-002 --set world.ticks=3 --trace t.csv")
    trace = rows_of("t.csv")
    assert list(trace[0]) == ["scenario", "tick", "agent", *RAIL.sensors, *RAIL.outputs, "position", "velocity"]
    assert [(row["scenario"], row["tick"]) for row in trace] == [(str(s), str(t)) for s in range(4) for t in range(3)]
    second = [float(trace[1][name]) for name in ("speed", "throttle", "velocity", "position")]
    assert second == pytest.approx([0.8 / 30, 1, 1.6, 2.4])


def test_inspect_names_dead_parts_and_keeps_escape_codes_out_of_the_terminal(quale):
    save_genome(SavedGenome(wired(RAIL, [("speed", "\x1b[2J", 1), ("bias", "door", 1)])), Path("g.json"))
    assert quale("inspect g.json --json").json["dead_connections"] == [[0, 10]]
    assert "\\x1b[2J" in quale("inspect g.json").out


def test_a_plot_is_drawn_in_each_format(quale):
    quale("run xor --out a.quale")
    for command in ("--plot p.svg", "--plot p.pdf --chart terms", "--plot p.PNG --chart species"):
        assert quale(f"export a.quale {command}").code == 0
    assert ">generation" in Path("p.svg").read_text()
    assert Path("p.pdf").read_bytes().startswith(b"%PDF")
    image = QImage("p.PNG")
    assert (image.pixelColor(2, 2).name(), image.width()) == ("#ffffff", 2400)
    assert image.pixelColor(image.rect().center()).name() != "#ffffff"
    assert ".svg, .pdf or .png" in quale("export a.quale --plot p.bmp").err


@pytest.mark.parametrize("name", bad_files())
def test_a_bad_file_exits_2_and_names_itself_and_the_cause(quale, name):
    text, words = bad_files()[name]
    Path(name).write_text(text)
    result = quale(f"run {name}" if name.endswith("toml") else f"evaluate {name} --on rail-001")
    assert (result.code, result.out) == (2, "")
    assert all(word in result.err for word in [name, *words])
    assert list(Path().rglob("*.*")) == [Path(name)]


@pytest.mark.parametrize(
    "command",
    ["new xor kept", "run xor --out kept", "export a.quale --champion kept", "export a.quale --history kept"],
)
def test_nothing_is_overwritten_without_force(quale, command):
    quale("run or --out a.quale")
    Path("kept").write_text("precious")
    result = quale(command)
    assert (result.code, Path("kept").read_text()) == (2, "precious")
    assert "--force" in result.err
    assert quale(f"{command} --force").code == 0
    assert Path("kept").read_bytes() != b"precious"


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("run rail-01", "Did you mean rail-001?"),
        ("run nowhere.toml", "nowhere.toml: No such file"),
        ("run xor --out no/a.quale", "folder no does not exist"),
        ("run xor --generations 0", "generations should be greater"),
        ("resume nowhere.quale", "nowhere.quale: No such file"),
        ("export a.quale", "say what to export"),
        ("export a.quale --champion c.json --generation 999", "no generation 999"),
        ("export a.quale --history a.quale --force", "already uses that file"),
        ("inspect a.quale", "this is a run"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(quale, command, complaint):
    quale("run or --out a.quale")
    result = quale(command)
    assert result.code == 2
    assert complaint in result.err
