"""The File menu."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from quale_core.runs.presets import preset_descriptions
from quale_core.worlds.own.world import OwnWorld
from quale_gui.drawing import Drawing
from quale_gui.labels import menu_text
from quale_gui.models.workbench import Workbench
from quale_gui.shell.actions import ActionMaker
from quale_gui.shell.dialogs import Dialogs
from quale_gui.shell.docking import Docks
from quale_gui.shell.documents import Documents
from quale_gui.shell.exports import export_data, export_figure, export_genome
from quale_gui.shell.memory import Memory

Key = QKeySequence.StandardKey


class FileMenu(QMenu):
    def __init__(self, window: QMainWindow, bench: Workbench, documents: Documents, memory: Memory) -> None:
        super().__init__("&File", window, toolTipsVisible=True)
        self._bench, self._documents, self._memory = bench, documents, memory
        self._make = make = ActionMaker(window)
        tip = "Start from the open world's sensors and outputs, with no links"
        self.addAction(make("&New Genome", tip, documents.new_genome, Key.New))
        self.addAction(make("&Open…", "Open a genome, an experiment or a run", documents.choose_and_open, Key.Open))
        presets = self.addMenu("Open &Preset")
        for name, description in preset_descriptions().items():
            presets.addAction(make(name, description, partial(documents.open, name)))
        self.recent = self.addMenu("Open &Recent")
        self.addAction(make("Open &Kept Run…", "Open one of the runs that Quale kept", documents.choose_and_open_run))
        tip = "Read your own world's Python file again"
        self.reload = make("Re&load World", tip, documents.reload_world, "Ctrl+Shift+L")
        self.addAction(self.reload)
        self.addSeparator()
        save_as = partial(documents.saving.save_genome, ask=True)
        self._copy = make(
            "Save a &Copy of the Run…", "Copy the run's file to a place of yours", documents.saving.save_run_copy
        )
        self.addAction(make("&Save Genome", "Save the selected genome", documents.saving.save_genome, Key.Save))
        self.addAction(make("Save Genome &As…", "Save the selected genome under a new name", save_as, "Ctrl+Shift+S"))
        self.addAction(make("Save &Experiment As…", "Save the settings as TOML", documents.saving.save_experiment))
        self.addAction(self._copy)
        self.addSeparator()
        self._figures, self._data = self.addMenu("Export &Figure"), self.addMenu("Export &Data")
        self.addSeparator()
        self.addAction(make("&Quit", "Close Quale; the run stays on disk", window.close, "Ctrl+Q"))
        self.aboutToShow.connect(self._refresh)
        bench.evolution.experiment_changed.connect(self._suit_the_world)
        self._suit_the_world()

    def add_exports(self, docks: Docks, dialogs: Dialogs) -> None:
        """Each is also in the context menu of its view."""
        views: dict[str, Drawing] = {
            "world": docks.world.view,
            "genome": docks.editor.graph,
            "sensors and outputs": docks.inspector.signals,
            "why": docks.why.chart,
        }
        for name, view in views.items():
            export = partial(export_figure, dialogs, name, partial(getattr, view, "draw"))
            self._offer(self._figures, view, f"{name.capitalize()} as a Figure…", export)
        docks.editor.graph.setContextMenuPolicy(Qt.ContextMenuPolicy.DefaultContextMenu)  # it has menus of its own
        program = partial(export_genome, dialogs, self._bench.selection)
        self._data.addAction(self._make("Export Genome as Python or DOT…", "Write it for use elsewhere", program))
        for name, plot in docks.plots.items():
            figure = partial(export_figure, dialogs, name, plot.drawing)
            data = partial(export_data, dialogs, name, self._bench.evolution)
            self._offer(self._figures, plot, f"{name.capitalize()} Plot as a Figure…", figure)
            self._offer(self._data, plot, f"{name.capitalize()} Plot as CSV…", data)

    def _offer(self, menu: QMenu, view: QWidget, text: str, export: partial[None]) -> None:
        tip = "Export it on white, as SVG, PDF or PNG" if menu is self._figures else "Export the plotted numbers"
        action: QAction = self._make(f"Export {text}", tip, export)
        menu.addAction(action)
        view.addAction(action)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _suit_the_world(self) -> None:
        self.reload.setEnabled(isinstance(self._bench.evolution.experiment.whole_task.world, OwnWorld))

    def _refresh(self) -> None:
        self._copy.setEnabled(self._bench.evolution.path is not None)
        self.recent.clear()
        for path in self._memory.recent_files():
            self.recent.addAction(menu_text(f"{path.name}   ({path.parent})"), partial(self._documents.open, path))
        self.recent.setEnabled(not self.recent.isEmpty())
