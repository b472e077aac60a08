import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from quale_core.jit.threads import Crew
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.scoring import evaluate, walker_metrics
from quale_core.runs.store.reader import RunReader
from quale_core.studies.folder import Folder
from quale_core.studies.judging import perform
from quale_core.studies.report import write_summaries
from quale_core.studies.results import Results
from quale_core.studies.tables import effort_grid
from quale_core.studies.task import Outcome, Task
from quale_gui.studies.figure import save_curves
from tests.studies.samples import rows_of, study

GRID = 'experiment = "grid-life"\nseeds = 2\n[set]\ngenerations = 2\nneat.population = 20\nworld.ticks = 40\n'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(Path(path).read_text(encoding="utf-8"))
        self.text = re.sub(r"\s+", " ", " ".join(self.texts))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, text):
        self.texts.append(text.strip())


def reported(text, draw=save_curves):
    """Does the study in this process, which is quicker than starting a worker."""
    folder = Folder(study(text), Path("out"))
    with folder.claimed():
        tasks = {trial: Task.of(folder.study, trial) for trial in folder.study.trials}
        outcomes = {trial: perform(task, folder.run_path(trial), Crew(), int) for trial, task in tasks.items()}
        write_summaries(Results(folder, outcomes), draw)
    return Page("out/report.html")


def test_the_report_needs_no_other_file_and_has_the_curves_the_comparison_and_the_settings(finished):
    page = Page(finished / "report.html")
    assert {"svg", "polyline", "table"} <= page.tags
    assert not page.tags & {"script", "link", "img"} and not page.attributes & {"src", "href", "xlink:href"}
    for text in ("Differences in judged fitness", "0.2 × idle, in 2 scenarios. ", "population = 60", "Quale 0."):
        assert text in page.text
    judged = [float(row["judged_fitness"]) for row in rows_of(finished / "results.csv")]
    difference = float(rows_of(finished / "comparisons.csv")[0]["difference"])
    assert difference == pytest.approx((sum(judged[3:]) - sum(judged[:3])) / 3)


def test_a_table_by_generation_has_the_published_figures_beside_ours(finished):
    text = Page(finished / "report.html").text
    assert re.search(r"generation connections published 0 16 16\.5 7 [\d. to]+ – last [\d. to]+ a dozen 1000 – –", text)


def test_a_name_stays_text_in_the_page_the_figure_and_a_spreadsheet(qapp):
    names = ["<b>x", "=1+1", "</svg><script>", "{{ 7 * 7 }}", " @a\\u0001"]
    conditions = "".join(f'[[condition]]\nname = "{name}"\n' for name in names)
    page = reported(f'name = "<b>"\nexperiment = "or"\nseeds = 1\n{conditions}')
    assert not page.tags & {"b", "script"}
    assert set(names[:4]) <= set(page.texts)
    assert set(names[:4]) <= {each.text for each in ElementTree.parse("out/curves.svg").iter()}
    for sheet in ("results", "curves", "comparisons"):
        cells = {row["condition"] for row in rows_of(f"out/{sheet}.csv")}
        assert "'=1+1" in cells
        assert not any(cell.strip().startswith(("=", "@")) for cell in cells)
    assert "that the runs also met while they evolved" in page.text


def test_arenas_are_judged_where_no_run_has_been_and_food_alignment_stays_within_its_condition():
    page = reported(GRID + "[sweep]\nworld.food = [10, 100]", draw=None)
    row = rows_of("out/results.csv")[0]
    assert [name for name in row if "alignment" in name] == ["food_alignment", "walker_food_alignment"]
    assert "3 scenarios that no run met" in page.text
    assert "alignment" not in Path("out/comparisons.csv").read_text() + Path("out/curves.csv").read_text()
    assert page.text.count("food alignment walker food alignment") * 2 == page.text.count("food alignment") == 4
    stage = load_experiment("grid-life", ["world.ticks=40"]).whole_task
    with RunReader(Path("out", row["run"])) as run:
        champion = run.checkpoint().generation.champion_genome()
    assert float(row["judged_fitness"]) == evaluate(champion, stage, seed=1_000_003).fitness
    assert not set(stage.world.validation(1_000_003)) & {*stage.world.validation(1), *stage.world.training(1, 0)}


def test_walkers_are_measured_in_each_conditions_own_world_and_plotted_against_a_setting(qapp):
    reported(GRID + '[sweep]\nworld.food = [100, 10]\n[walkers]\nmeasure = "food_alignment"\nagainst = "world.food"')
    world = load_experiment("grid-life", ["world.ticks=40", "world.food=10"]).whole_task.world
    expected = [walker_metrics(world, seed, 20, Crew())["walker_food_alignment"] for seed in (1, 2)]
    assert [float(row["food_alignment"]) for row in rows_of("out/results.csv")[2:]] == expected
    point = rows_of("out/curves.csv")[0]
    assert (point["world.food"], float(point["mean"])) == ("10", pytest.approx(sum(expected) / 2))


@pytest.mark.parametrize(("solved", "median"), [([1, 1, 0], "300"), ([1, 0, 0], "–")])
def test_the_median_effort_counts_the_runs_that_never_got_there(solved, median):
    made = study('experiment = "xor"\nseeds = 3')
    values = [{"solved": each, "evaluations": cost} for each, cost in zip(solved, (100, 300, 50), strict=True)]
    outcomes = {trial: Outcome(version="", values=each) for trial, each in zip(made.trials, values, strict=True)}
    [row] = effort_grid(Results(Folder(made, Path()), outcomes)).rows
    assert [cell.text for cell in row[1:3]] == [f"{sum(solved)} of 3", median]


def test_conditions_are_compared_in_the_evaluations_that_the_goal_took(finished):
    rows = rows_of(finished / "results.csv")
    spent = [int(row["goal_evaluations"] or row["evaluations"]) for row in rows]
    assert "" in [row["goal_evaluations"] for row in rows]
    [made] = [row for row in rows_of(finished / "comparisons.csv") if row["measure"] == "evaluations_needed"]
    assert float(made["difference"]) == pytest.approx((sum(spent[3:]) - sum(spent[:3])) / 3)
