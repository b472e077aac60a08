"""The Edit menu, whose actions are also the genome editor's tools."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from quale_core.neat.mutation.rates import MUTATIONS
from quale_gui.docks.editor import EditorDock
from quale_gui.editor import commands
from quale_gui.editor.link_dialog import ask_for_link
from quale_gui.models.workbench import Workbench
from quale_gui.shell.actions import ActionMaker

Key = QKeySequence.StandardKey


class EditMenu(QMenu):
    def __init__(self, window: QMainWindow, bench: Workbench, editor: EditorDock) -> None:
        super().__init__("&Edit", window, toolTipsVisible=True)
        self._bench = bench
        make, selection, stack = ActionMaker(window), bench.selection, bench.selection.undo_stack
        undo = make.dress(stack.createUndoAction(window, "&Undo"), "Undo the last edit", Key.Undo, "undo")
        redo = make.dress(stack.createRedoAction(window, "&Redo"), "Redo the edit", Key.Redo, "redo")
        tip = "Split the chosen link with a node, or add a loose node"
        self.add_node = make(
            "Add &Node", tip, partial(commands.add_node, selection), "Ctrl+Shift+N", "plus-circle-outline"
        )
        tip = "Link two nodes, as dragging from one to the other does"
        self.add_link = make("Add &Link…", tip, partial(ask_for_link, window, selection), "Ctrl+L", "ray-start-arrow")
        tip = "Enable or disable the chosen link"
        self.toggle = make("&Toggle Link", tip, partial(commands.toggle, selection), "Ctrl+T", "toggle-switch-outline")
        tip = "Remove the chosen link or hidden node"
        self.remove = make("Re&move", tip, partial(commands.remove, selection), Key.Delete, "trash-can-outline")

        self.mutations = QMenu("Muta&te", self, toolTipsVisible=True)
        for name, text in MUTATIONS.items():
            tip = f"Apply the engine's {name} once, at random"
            self.mutations.addAction(make(text, tip, partial(commands.mutate, selection, name)))
        self.mutations.actions()[0].setShortcut("Ctrl+M")
        self.mutations.addSeparator()
        tip = "Give every mutation the chance that it has in evolution"
        self.mutations.addAction(make("As a child would be", tip, partial(commands.mutate, selection, None)))
        make.dress(self.mutations.menuAction(), "Apply one of the engine's mutations", icon="dice-5-outline")
        fit = make("&Fit Graph", "Show the whole graph", editor.graph.fit, "Ctrl+0", "fit-to-screen-outline")

        edits = [self.add_node, self.add_link, self.toggle, self.remove]
        groups = [undo, redo], edits, [self.mutations.menuAction()], [fit]
        for group in groups:
            self.addActions(group)
            self.addSeparator()
        editor.add_tools(*groups)
        editor.graph.addActions(edits)
        for signal in (selection.gene_changed, bench.player.simulated):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        gene = self._bench.selection.gene
        self.toggle.setEnabled(isinstance(gene, tuple))
        self.remove.setEnabled(gene is not None)
        # The mutations are kernels, which must not compile on this thread.
        for action in [self.mutations.menuAction(), *self.mutations.actions()]:
            action.setEnabled(self._bench.player.outcome is not None)
