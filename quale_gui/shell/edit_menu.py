"""The Edit menu, whose actions are also the genome editor's tools and its context menus."""

from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from quale_core.neat.by_hand import Mutation
from quale_core.neat.mutation.rates import MUTATIONS
from quale_gui.docks.mutants import BREED_TIP
from quale_gui.docks.shelf import KEEP_TIP
from quale_gui.editor import commands
from quale_gui.editor.dialogs import ask_for_link, ask_for_name
from quale_gui.models.workbench import Workbench
from quale_gui.shell.actions import ActionMaker
from quale_gui.shell.docking import Docks
from quale_gui.shell.explain_menu import ExplainMenu

Key = QKeySequence.StandardKey


class EditMenu(QMenu):
    def __init__(self, window: QMainWindow, bench: Workbench, docks: Docks, explain: ExplainMenu) -> None:
        super().__init__("&Edit", window, toolTipsVisible=True)
        self._bench, self._graph, self._explain = bench, docks.editor.graph, explain
        make, selection, stack = ActionMaker(window), bench.selection, bench.selection.undo_stack
        undo = make.dress(stack.createUndoAction(window, "&Undo"), "Undo the last edit", Key.Undo, "undo")
        redo = make.dress(stack.createRedoAction(window, "&Redo"), "Redo the edit", Key.Redo, "redo")
        self._make_edits(make, window)
        self._make_mutations(make, docks)
        keep = make("&Keep on the Shelf", KEEP_TIP, docks.raising("shelf", docks.shelf.keep), "Ctrl+D")
        self._all = make("Select &All", "Choose every node and link", self._choose_all, Key.SelectAll)
        find = make(
            "&Find Node", "Find nodes by name, note or id", docks.raising("genome", docks.editor.search.begin), Key.Find
        )
        zoom_in = make("Zoom &In", "Enlarge the graph", partial(self._graph.zoom, 1.5), Key.ZoomIn)
        zoom_out = make("Zoom &Out", "Shrink the graph", partial(self._graph.zoom, 1 / 1.5), Key.ZoomOut)
        self._fit = make("Fit &Graph", "Show the whole graph", self._graph.fit, "Ctrl+0", "fit-to-screen-outline")
        self._tidy = make("Tid&y Graph", "Leave every node's position to the layout", partial(commands.tidy, selection))

        edits, mutate = [self.add_node, self.add_link, self.toggle, self.remove], self.mutations.menuAction()
        looks = [zoom_in, zoom_out, self._fit, self._tidy]
        for group in ([undo, redo], [*edits, self.delay, self.rename], [mutate, keep], [self._all, find], looks):
            self.addActions(group)
            self.addSeparator()
        docks.editor.add_tools([undo, redo], [*edits, mutate], [explain.paint, self._fit])
        self._graph.menu_wanted.connect(self._pop_up)
        for signal in (selection.gene_changed, bench.player.simulated):
            signal.connect(self._refresh)
        self._refresh()

    def _make_edits(self, make: ActionMaker, window: QMainWindow) -> None:
        selection = self._bench.selection
        tip = "Split the chosen link with a node, or add a loose node"
        self.add_node = make(
            "Add &Node", tip, partial(commands.add_node, selection), "Ctrl+Shift+N", "plus-circle-outline"
        )
        tip = "Link two nodes, as dragging from one to the other does"
        self.add_link = make("Add &Link…", tip, partial(ask_for_link, window, selection), "Ctrl+L", "ray-start-arrow")
        tip = "Enable or disable the chosen links"
        self.toggle = make("&Toggle Link", tip, partial(commands.toggle, selection), "Ctrl+T", "toggle-switch-outline")
        tip = "Remove the chosen links and hidden nodes"
        self.remove = make("Re&move", tip, partial(commands.remove, selection), Key.Delete, "trash-can-outline")
        tip = "Make the chosen links read their sources a tick late, or at once"
        self.delay = make("Toggle &Delay", tip, partial(commands.toggle, selection, "delayed"))
        tip = "Name the chosen node, or write a note on it"
        self.rename = make("Nam&e and Note…", tip, partial(ask_for_name, window, selection), "F2")

    def _make_mutations(self, make: ActionMaker, docks: Docks) -> None:
        self.mutations, mutate = (
            QMenu("Mutate", self, toolTipsVisible=True),
            partial(commands.mutate, self._bench.selection),
        )
        for name, text in MUTATIONS.items():
            tip = f"Apply the engine's {name} once, at random"
            self.mutations.addAction(make(text, tip, partial(mutate, Mutation(name))))
        self.mutations.actions()[0].setShortcut("Ctrl+M")
        self.mutations.addSeparator()
        tip = "Give every mutation the chance that it has in evolution"
        self.mutations.addAction(make("As a child would be", tip, partial(mutate, Mutation())))
        self.mutations.addAction(
            make("Breed a Dozen", BREED_TIP, docks.raising("mutants", docks.mutants.breed), "Ctrl+Shift+M")
        )
        make.dress(self.mutations.menuAction(), "Apply one of the engine's mutations", icon="dice-5-outline")

    def _choose_all(self) -> None:
        genome = self._bench.selection.genome
        self._bench.selection.choose_genes([*genome.node, *genome.connection])

    def _pop_up(self, point: QPointF) -> None:
        selection, menu = self._bench.selection, QMenu(self._graph, toolTipsVisible=True)
        actions: list[QAction] = [self.toggle, self.delay, self.remove]
        if isinstance(selection.gene, int):
            actions = [self.add_link, self.rename, self._explain.why, self._explain.clamp, self.remove]
        elif selection.gene:
            actions.insert(0, self.add_node)
        elif not selection.genes and (geometry := self._graph.shown_geometry()):
            menu.addAction("Add Node Here", partial(commands.add_node, selection, geometry.place_at(point)))
            actions = [self.add_link, self._all, self._fit, self._tidy, self._explain.paint, *self._graph.actions()]
        menu.addActions([action for action in actions if action.isEnabled()])
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(self._graph.mapToGlobal(point.toPoint()))

    def _refresh(self) -> None:
        gene, genes = self._bench.selection.gene, self._bench.selection.genes
        self.add_node.setText("S&plit Link" if isinstance(gene, tuple) else "Add &Node")
        for action in (self.toggle, self.delay):
            action.setEnabled(any(isinstance(each, tuple) for each in genes))
        self.remove.setEnabled(bool(genes))
        self.rename.setEnabled(isinstance(gene, int))
        # The mutations are kernels, which must not compile on this thread.
        for action in [self.mutations.menuAction(), *self.mutations.actions()]:
            action.setEnabled(self._bench.player.outcome is not None)
