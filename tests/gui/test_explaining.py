from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit

from quale_core.runs.scoring import evaluate
from quale_core.runs.store.reader import RunReader
from tests.gui.tutorial import follow_tutorial
from tests.gui.user import START, A, Button, H, Y

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


def test_the_tutorial_can_be_followed_from_start_to_end(user):
    user.choose("Help", "Tutorial")
    page = user.window.help_menu.manual
    assert "compliance" in page.browser.toPlainText()
    page.close()
    user.come_back()
    for picture in follow_tutorial(user):
        assert f"images/{picture}.png" in TUTORIAL.read_text(encoding="utf-8")


def test_a_slider_re_ranks_the_population_and_its_weight_can_be_applied(evolved):
    user, dock = evolved, evolved.docks.score
    user.click_tab("Score")
    leaders = user.read(dock.ranking)
    for _ in range(8):
        QTest.keyClick(dock.form.terms["terminus"].slider, Qt.Key.Key_PageDown)
    assert user.read(dock.ranking)[0] != leaders[0]
    user.click_row(dock.ranking, 0)
    user.settle()
    assert user.bench.player.outcome.score.terms["terminus"] < 1
    user.click(dock.apply_button)
    user.one_generation()
    assert user.bench.evolution.last.stage.fitness["terminus"] == pytest.approx(-0.9)


def test_simplify_is_one_edit_that_keeps_the_fitness(user):
    before, fitness = user.genome, user.fitness
    user.choose("Explain", "Simplify")
    user.come_back()
    assert user.fitness == pytest.approx(fitness, rel=0.01)
    assert len(user.genome.connections) < len(before.connections)
    user.press("Ctrl+Z")
    assert user.genome == before


def test_a_clamp_forks_the_episode_and_leaves_the_genome_alone(editing):
    user = editing
    user.press("Right")
    user.click_gene(H)
    user.answering(
        lambda: user.press("Ctrl+Shift+C"),
        lambda dialog: user.type_into(dialog.findChild(QDoubleSpinBox), "4", enter=False),
    )
    assert "Outputs differ from tick 2" in user.docks.world.verdict.text()
    assert user.bench.player.outcome.recording.node_samples(H).tolist() == [0, 4, 4, 4]
    assert user.genome == START
    user.press("Ctrl+Shift+C")
    user.settle()
    assert "never leaves its ghost" in user.docks.world.verdict.text()


def test_a_mutant_is_adopted_with_the_fitness_that_it_was_listed_with(editing):
    user, dock = editing, editing.docks.mutants
    user.click_tab("Mutants")
    user.select(dock.operator, "Split a connection with a node")
    user.type_into(dock.strength, "3", enter=False)
    user.click(dock.breed_button)
    rows = user.read(dock.table)
    assert len(rows) == 12
    user.click_row(dock.table, 5)
    user.click(dock.adopt_button)
    assert (f"{user.fitness:.4g}", len(user.genome.nodes)) == (rows[5][0], len(START.nodes) + 3)


def test_the_shelf_keeps_compares_crosses_and_outlives_the_window(launch):
    user = launch()
    user.open_preset("rail-002")
    kept, fitness = user.genome, user.fitness
    user.press("Ctrl+D")
    user.one_generation()
    user.click_row(user.docks.shelf.table, 0)
    user.click(user.docks.shelf.compare_button)
    assert "matching" in [row[4] for row in user.read(user.docks.lineage.alignment.table)]
    own = user.genome
    for _ in range(4):  # one crossing may take nothing
        user.click(user.docks.shelf.cross_button)
    assert user.genome.connection.keys() == own.connection.keys()
    assert {link.weight for link in user.genome.connections} & {link.weight for link in kept.connections}

    user = launch()
    user.click_tab("Shelf")
    table = user.docks.shelf.table
    user.click_row(table, 0)
    user.answering(table.actions()[0].trigger, lambda dialog: dialog.findChild(QLineEdit).setText("../mine"))
    assert [row[0] for row in user.read(table)] == ["mine"]
    user.click_row(table, 0, double=True)
    assert (user.fitness, user.genome) == (fitness, kept)
    user.answering(table.actions()[1].trigger, Button.Yes)
    assert user.read(table) == []


def test_an_edited_genome_goes_into_the_population_and_is_marked(editing):
    user = editing
    user.one_generation()
    user.click_gene((H, Y))
    user.type_into(user.docks.editor.gene_bar.number, "0.4321")
    user.press("Ctrl+I")
    user.wait_until(lambda: not user.bench.evolution.busy)
    last = user.bench.evolution.last
    assert evaluate(user.genome, last.stage).fitness in last.scores.fitness
    assert user.bench.evolution.history.marks() == {1: "Genome put in"}
    user.one_generation()
    with RunReader(user.bench.evolution.path) as run:
        assert run.guests() == {1: [user.genome]}
    assert user.genome.connection[A, H].weight == 1


def test_lineage_goes_back_to_a_founder_that_can_be_watched(evolved):
    user, dock = evolved, evolved.docks.lineage
    user.click_tab("Lineage")
    rows = user.read(dock.ancestors)
    assert (rows[0][1], rows[-1][0]) == (str(user.bench.evolution.last.champion.id), "0")
    user.click_tab("Genes compared")
    assert sum(bool(row[5]) for row in user.read(dock.alignment.table)) == len(user.genome.connections)
    user.click_tab("Ancestry")
    user.click_row(dock.ancestors, len(rows) - 1, double=True)
    assert user.read(dock.ancestors) == rows[-1:]
    assert len(user.genome.connections) == 16
