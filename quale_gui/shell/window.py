"""The main window, which only assembles its parts and connects them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from quale_gui.allocator import share_one_heap
from quale_gui.collector import Collector
from quale_gui.models.workbench import Workbench
from quale_gui.shell.actions import ActionMaker, repaint_icons
from quale_gui.shell.dialogs import Dialogs
from quale_gui.shell.docking import Docks
from quale_gui.shell.documents import Documents
from quale_gui.shell.edit_menu import EditMenu
from quale_gui.shell.evolution_controls import EvolutionControls
from quale_gui.shell.explain_menu import ExplainMenu
from quale_gui.shell.file_menu import FileMenu
from quale_gui.shell.help_menu import HelpMenu
from quale_gui.shell.memory import Memory
from quale_gui.shell.playback_controls import PlaybackControls
from quale_gui.shell.status import StatusBar
from quale_gui.shell.study_window import StudyWindow
from quale_gui.shell.view_menu import view_menu

_LARGEST_AT_FIRST = QSize(1680, 1000)


class MainWindow(QMainWindow):
    def __init__(self, preferences: QSettings, source: str | None = None) -> None:
        super().__init__(iconSize=QSize(20, 20))
        self.setAcceptDrops(True)
        self.interrupted = False
        self._preferences, self._memory = preferences, Memory(preferences)
        share_one_heap()
        self._collector = Collector(self)
        self.bench = bench = Workbench(self)
        self.dialogs = Dialogs(self, preferences)
        self.docks = docks = Docks(self, bench, self.dialogs)
        self.documents = documents = Documents(bench, self.dialogs, self._memory, docks.settings)
        self.study = StudyWindow(self, bench, self.dialogs)
        self.evolution = EvolutionControls(self, bench, documents, self.dialogs)
        self.playback = PlaybackControls(self, bench, docks.world.view)
        self.file_menu = FileMenu(self, bench, documents, self._memory)
        self.explain_menu = ExplainMenu(self, bench, docks)
        self.edit_menu = EditMenu(self, bench, docks, self.explain_menu)
        self.help_menu = HelpMenu(self, self.dialogs)
        self.status = StatusBar(bench)

        menus = self.file_menu, self.edit_menu, self.evolution.menu, self.playback.menu, self.explain_menu
        for menu in (*menus, view_menu(self, bench, docks, documents, preferences), self.help_menu):
            self.menuBar().addMenu(menu)
        tip = "Run many seeds under several conditions, and compare them"
        self.evolution.menu.addSeparator()
        self.evolution.menu.addAction(ActionMaker(self)("S&tudy…", tip, self.study.show, "F9"))
        self.file_menu.add_exports(docks, self.dialogs)
        docks.world.add_tools(
            self.evolution.follow, self.explain_menu.fork, self.playback.crowd, self.playback.heat, self.playback.brush
        )
        self.addToolBar(self.evolution.toolbar)
        self.addToolBar(self.playback.toolbar)
        self.setStatusBar(self.status)
        self._connect()
        self._restore_layout()
        self._show_title()
        self._collector.spare_the_living()
        # With a file to open, the default preset's world is compiled only if that file is not opened after all.
        documents.settled.connect(self._simulate_if_idle)
        if source:
            documents.open(source)
        self._simulate_if_idle()
        docks.editor.graph.setFocus()

    def close_interrupted(self) -> None:
        """Ctrl-C in the terminal."""
        self.interrupted = True
        self.interrupted = self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.documents.saving.may_drop_everything() and self.study.may_drop()):
            event.ignore()
            return
        self._preferences.setValue("geometry", self.saveGeometry())
        self._preferences.setValue("layout", self.saveState())
        self.bench.close()
        self._memory.note_open_run(None)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            repaint_icons(self)
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open(next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()))

    def _connect(self) -> None:
        bench, docks = self.bench, self.docks
        bench.compiler.finished.connect(self._collector.spare_the_living)
        bench.failed.connect(self.dialogs.complain)
        self.documents.study_wanted.connect(self.study.show)
        self.study.run_chosen.connect(self.documents.open)
        self.documents.said.connect(self.status.say)
        docks.settings.applied.connect(bench.change_experiment)
        docks.score.applied.connect(self.documents.saving.apply_weights)
        for dock in (docks.species, docks.score, docks.lineage):
            dock.genome_picked.connect(self._unless_unsaved(bench.selection.pick))
        docks.shelf.open_wanted.connect(self.documents.open)
        docks.shelf.comparison_wanted.connect(docks.lineage.compare_with)
        docks.shelf.comparison_wanted.connect(lambda: docks.raising("lineage")())
        docks.world.view.organism_clicked.connect(self._pick_organism)
        for plot in docks.plots.values():
            plot.generation_clicked.connect(self._unless_unsaved(bench.pick_generation))
        bench.selection.picked.connect(docks.species.unmark)
        bench.evolution.replaced.connect(lambda: docks.span.set(None))
        bench.evolution.experiment_changed.connect(self._show_title)
        bench.selection.state_changed.connect(self._show_title)

    def _simulate_if_idle(self) -> None:
        if not (self.documents.busy or self.bench.player.started):
            self.bench.player.simulate()

    def _pick_organism(self, founder: int, agent: int) -> None:
        if founder == self.bench.selection.subject.company.staging.seat:
            self.bench.selection.watch_agent(agent)
        elif self.documents.saving.may_drop_genome():
            self.bench.pick_rival(founder, agent)

    def _unless_unsaved[Choice](self, pick: Callable[[Choice], None]) -> Callable[[Choice], None]:
        return lambda choice: pick(choice) if self.documents.saving.may_drop_genome() else None

    def _restore_layout(self) -> None:
        self.resize(self.screen().availableSize().boundedTo(_LARGEST_AT_FIRST))
        geometry, layout = (self._preferences.value(key) for key in ("geometry", "layout"))
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        elif self.size() != _LARGEST_AT_FIRST:
            self.setWindowState(Qt.WindowState.WindowMaximized)  # which leaves room for the title bar
        self.docks.arrange()
        if isinstance(layout, QByteArray):
            self.restoreState(layout)

    def _show_title(self) -> None:
        name = self.bench.evolution.experiment.general.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Quale")
        self.setWindowModified(self.bench.selection.unsaved)
