"""The editor as a drawing program."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from quale_core.genome.file import SavedGenome, format_genome, load_genome, parse_genome
from quale_core.genome.genome import ACTIVATIONS
from quale_core.neat.by_hand import Mutation
from quale_core.neat.mutation.rates import MUTATIONS
from quale_gui.editor import commands
from quale_gui.models.selection import Company, Selection, Subject
from tests.gui.user import LEFT, START, A, B, H, Y
from tests.making import experiment, genomes, numbers


def test_a_working_xor_is_drawn_by_hand_from_a_blank_genome(user):
    """y = OR - AND."""
    graph, number = user.docks.editor.graph, user.docks.editor.gene_bar.number
    user.open_preset("xor")
    user.press("Ctrl+N")
    assert (len(user.genome.nodes), user.genome.connections) == (3, ())
    for share, bias, weight in ((0.2, "-2", "1"), (0.8, "-6", "-1")):
        QTest.mouseDClick(graph, LEFT, pos=QPoint(graph.width() // 2, round(graph.height() * share)))
        hidden = user.bench.selection.gene
        user.type_into(number, bias)
        for source, target, text in ((A, hidden, "4"), (B, hidden, "4"), (hidden, Y, weight)):
            user.drag_link(source, target)
            user.type_into(number, text)
    assert user.fitness > 0.99
    assert user.bench.player.outcome.score.solved


def test_each_gesture_is_one_step_of_undo(editing):
    user, graph, steps = editing, editing.docks.editor.graph, [START]

    def scroll_twice():
        for _ in range(2):
            user.scroll(user.spot_of((A, H)), 1)

    def band_and_delete():
        user.drag(QPoint(graph.width() // 3, 2), QPoint(graph.width() * 3 // 4, graph.height() - 2))
        user.press("Del")

    for gesture in (
        scroll_twice,
        lambda: user.drag(user.spot_of((H, Y)), user.spot_of((H, Y)) + QPoint(0, -50)),
        lambda: user.drag(user.spot_of(H), user.spot_of(H) + QPoint(20, 40)),
        band_and_delete,
    ):
        gesture()
        steps.append(user.genome)
    assert [link.weight for link in steps[2].connections] == [1.2, 1.1235]
    assert steps[3].node[H].position
    assert (list(user.genome.node), user.genome.connections) == ([A, B, Y], ())
    for expected in reversed(steps[:-1]):
        user.press("Ctrl+Z")
        assert user.genome == expected


def test_chosen_nodes_move_together_and_their_places_are_saved(editing):
    user, step = editing, QPoint(30, 25)
    before = {id: user.spot_of(id) for id in START.node}
    user.click_gene(H)
    QTest.mouseClick(user.docks.editor.graph, LEFT, Qt.KeyboardModifier.ControlModifier, user.spot_of(A))
    user.drag(before[H], before[H] + step)
    user.press("Ctrl+S")
    user.press("Ctrl+N")
    user.open_file("start.json")
    for id, spot in before.items():
        assert (user.spot_of(id) - spot - step * (id in (A, H))).manhattanLength() <= 1
    user.choose("Edit", "Tidy")
    assert user.genome == START


def test_a_cycle_is_refused_while_it_is_still_being_dragged(editing):
    graph, refusal = editing.docks.editor.graph, editing.docks.editor.refusal
    QTest.mousePress(graph, LEFT, pos=editing.spot_of(Y))
    QTest.mouseMove(graph, editing.spot_of(H))
    assert refusal.isVisible()
    assert "form a cycle" in refusal.text()
    QTest.mouseMove(graph, editing.spot_of(H) + QPoint(0, 40))
    assert not refusal.isVisible()
    editing.press("Esc")
    QTest.mouseRelease(graph, LEFT, pos=editing.spot_of(H) + QPoint(0, 40))
    assert editing.genome == START


def test_pan_zoom_and_fit_change_only_the_view(editing):
    user, home = editing, editing.spot_of(Y)
    user.drag(QPoint(5, 5), QPoint(25, 35), Qt.MouseButton.MiddleButton)
    assert user.spot_of(Y) == home + QPoint(20, 30)
    user.scroll(QPoint(5, 5), 2)
    assert user.spot_of(Y).x() > 1.3 * home.x()
    user.press("Ctrl+0")
    assert (user.spot_of(Y), user.genome) == (home, START)


def test_a_node_is_named_from_its_context_menu_and_found_by_its_note(editing):
    user, graph = editing, editing.docks.editor.graph

    def name_it(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), "gate")
        QTest.keyClicks(dialog.findChild(QPlainTextEdit), "Opens on A")

    QTest.mouseClick(graph, Qt.MouseButton.RightButton, pos=user.spot_of(H))
    QApplication.sendEvent(graph, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, user.spot_of(H), QPoint()))
    menu = QApplication.activePopupWidget()
    user.answering(lambda: user.click(menu, menu.actionGeometry(user.window.edit_menu.rename).center()), name_it)
    user.press("Ctrl+S")
    node = load_genome(Path("start.json")).genome.node[H]
    assert (node.name, node.note) == ("gate", "Opens on A")
    user.click_gene(Y)
    user.press("Ctrl+F")
    QTest.keyClicks(QApplication.focusWidget(), "opens")
    assert user.bench.selection.gene == H


def test_the_gene_table_does_it_all_from_the_keyboard(editing):
    user, table = editing, editing.docks.inspector.genes

    def enter(text):
        user.press("Return")
        QTest.keyClicks(QApplication.focusWidget(), text)
        user.press("Return")
        user.wait_until(table.hasFocus)

    user.click_tab("Genes")
    table.setFocus()
    for keys in ("Ctrl+End", "Home"):
        user.press(keys)
    for text, rights in (("gate", 1), ("0.5", 2), ("relu", 1), ("0.25, 0.75", 1), ("mine", 0)):
        enter(text)
        for _ in range(rights):
            user.press("Right")
    assert user.genome.node[H] == (H, "hidden", "gate", 0.5, "relu", 1.0, "sum", "mine", (0.25, 0.75))
    for keys in ("Ctrl+Home", "Right", "Right", "Space", "Right"):
        user.press(keys)
    enter("d")
    assert user.genome.connection[A, H][3:5] == (False, True)
    for keys in ("Shift+Down", "Del"):
        user.press(keys)
    assert user.genome.connections == ()


@settings(max_examples=40)
@given(genomes(recurrent=True), genomes(), st.data())
@pytest.mark.usefixtures("qapp")
def test_random_edits_keep_the_genome_valid_and_all_undo(genome, mate, data):
    setup = experiment("rail-002", neat__recurrent=True)
    selection = Selection(None, Subject(genome, "", setup, setup.whole_task), lambda _: Company())
    steps, draw = [genome], data.draw

    def node():
        return draw(st.sampled_from(list(selection.genome.node)))

    edits = [
        lambda: commands.add_link(selection, (node(), node()), draw(st.booleans())),
        lambda: commands.add_node(selection),
        lambda: commands.toggle(selection, draw(st.sampled_from(["enabled", "delayed"]))),
        lambda: commands.remove(selection),
        lambda: commands.place(selection, {node(): (draw(numbers), draw(numbers))}),
        lambda: commands.change_gene(selection, node(), "activation", draw(st.sampled_from(ACTIVATIONS))),
        lambda: commands.change_gene(selection, node(), "bias", draw(st.floats())),
        lambda: commands.change_gene(selection, node(), "note", draw(st.text(max_size=3))),
        lambda: commands.mutate(selection, Mutation(draw(st.sampled_from([None, *MUTATIONS])), 2)),
        lambda: commands.cross(selection, mate),
    ]
    for edit in draw(st.lists(st.sampled_from(edits), min_size=5, max_size=20)):
        genes = [*selection.genome.connection, *selection.genome.node]
        selection.choose_genes(genes[index % len(genes)] for index in draw(st.lists(st.integers(0, 99), max_size=3)))
        edit()
        assert parse_genome(format_genome(SavedGenome(selection.genome))).genome == selection.genome
        steps += [selection.genome] * (selection.genome != steps[-1])
    for expected in reversed(steps[:-1]):
        selection.undo_stack.undo()
        assert selection.genome == expected
    assert not selection.undo_stack.canUndo()
