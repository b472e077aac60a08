from pathlib import Path

import pytest
from hypothesis import given
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel

from quale_core.genome.file import load_genome
from quale_core.neat.mutation.rates import MUTATIONS
from quale_gui.editor.layout import lay_out
from tests.gui.user import LEFT, START, A, B, H, Y
from tests.making import genomes


def test_links_and_nodes_are_added_changed_and_removed_and_it_all_undoes(editing):
    user, bar, steps = editing, editing.docks.editor.gene_bar, [editing.genome]
    for edit in (
        lambda: user.drag_link(B, H),
        lambda: user.press("Ctrl+T"),
        lambda: user.click(bar.enabled, bar.enabled.rect().center()),
        lambda: QTest.mouseDClick(user.docks.editor.graph, LEFT, pos=user.spot_of((B, H))),
        lambda: user.type_into(bar.number, "-2.5"),
        lambda: user.select(bar.activation, "relu"),
        lambda: (user.click_gene((A, H)), user.press("Del")),
        lambda: (user.click_gene(H), user.press("Del")),
    ):
        edit()
        assert user.genome != steps[-1]
        steps.append(user.genome)
    assert [link.ends for link in user.genome.connections] == [(B, 4)]
    assert (user.genome.node[4].bias, user.genome.node[4].activation) == (-2.5, "relu")
    for expected in reversed(steps[:-1]):
        user.press("Ctrl+Z")
        assert user.genome == expected
    user.click_button(user.window.edit_menu.actions()[1])
    assert user.genome == steps[1]


def test_a_cycle_is_refused_with_its_reason_unless_the_link_is_delayed(editing):
    editing.drag_link(Y, H)
    assert editing.genome == START
    assert "form a cycle" in editing.docks.editor.refusal.text()
    editing.drag_link(Y, H, Qt.KeyboardModifier.ShiftModifier)
    assert editing.genome.connection[Y, H].delayed
    assert not editing.docks.editor.refusal.isVisible()


def test_a_delayed_loop_is_stepped_with_its_memory(editing):
    def loop_on_y(dialog):
        for box in dialog.findChildren(QComboBox):
            QTest.keyClicks(box, "y")
        dialog.findChild(type(editing.docks.editor.gene_bar.delayed)).click()

    editing.answering(lambda: editing.press("Ctrl+L"), loop_on_y)
    outputs = []
    for key in ("Right", "Right", "Right", "Right", "Left"):
        editing.press(key)
        outputs.append(editing.bench.player.frame.values[Y])
    # Rows 3 and 4 give the hidden node the same input, so only the memory can tell them apart.
    assert outputs[3] > outputs[2] == outputs[4] > 0


def test_looking_at_a_weight_does_not_round_it(editing):
    editing.click_gene((H, Y))
    editing.docks.editor.gene_bar.number.setFocus()
    editing.press("Return")
    assert editing.genome == START


def test_the_gene_table_edits_from_the_keyboard(editing):
    table = editing.docks.inspector.genes
    editing.click_tab("Genes")
    editing.click(table.viewport(), table.visualRect(table.model().index(0, 1)).center())
    assert editing.bench.selection.gene == (A, H)
    editing.press("F2")
    editing.type_into(QApplication.focusWidget(), "0.000012345")
    editing.wait_until(lambda: editing.genome.connection[A, H].weight == 0.000012345)


@pytest.mark.parametrize("text", MUTATIONS.values())
def test_each_of_the_engines_mutations_is_in_the_menu(editing, text):
    editing.choose("Edit", "Mutate", text)
    assert editing.genome != START
    editing.settle()
    assert editing.bench.player.outcome.recording.genome is editing.genome


def test_nodes_light_up_with_the_tick(editing):
    def colour():
        return editing.docks.editor.graph.grab().toImage().pixelColor(editing.spot_of(A)).name()

    colours = []
    for _ in range(4):
        editing.press("Right")
        colours.append(colour())
    assert colours[0] == colours[1] != colours[2] == colours[3]


def test_a_name_from_a_file_is_never_taken_for_markup(editing):
    editing.click_gene(H)
    labels = [label for label in editing.window.findChildren(QLabel) if "<b>h" in label.text()]
    assert labels
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    QTest.mouseMove(editing.docks.editor.graph, editing.spot_of(H))
    editing.wait_until(lambda: "&lt;b&gt;h" in editing.docks.editor.graph.toolTip())


@given(genomes(recurrent=True))
def test_the_layout_flows_to_the_right_has_room_for_every_node_and_holds_still(genome):
    places = lay_out(genome, {})
    assert len(set(places.values())) == len(genome.nodes)
    assert all(0 <= x <= 1 and 0 < y < 1 for x, y in places.values())
    for link in genome.connections:
        if link.enabled and not link.delayed and genome.node[link.source].kind != "output":
            assert places[link.source][0] < places[link.target][0]
    again = lay_out(genome, places)
    assert all(again[id] == pytest.approx(places[id]) for id in places)


@pytest.mark.parametrize("in_table", [False, True])
def test_saving_takes_a_number_that_is_still_being_typed(editing, in_table):
    editing.click_gene((H, Y))
    field = editing.docks.editor.gene_bar.number
    if in_table:
        editing.click_tab("Genes")
        editing.docks.inspector.genes.setFocus()
        editing.press("F2")
        field = QApplication.focusWidget()
    editing.type_into(field, "9.5", enter=False)
    editing.press("Ctrl+S")
    assert load_genome(Path("start.json")).genome.connection[H, Y].weight == 9.5


def test_choosing_a_gene_keeps_the_next_champion_from_taking_it_away(user):
    user.click_gene(8)
    chosen = user.genome
    user.one_generation()
    assert (user.genome, user.bench.selection.gene) == (chosen, 8)
