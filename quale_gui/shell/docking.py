"""The docks, and their first arrangement."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from quale_gui.docks.audit import AuditDock
from quale_gui.docks.editor import EditorDock
from quale_gui.docks.inspector import InspectorDock
from quale_gui.docks.knockouts import KnockoutsDock
from quale_gui.docks.lineage import LineageDock
from quale_gui.docks.mutants import MutantsDock
from quale_gui.docks.plots import PlotDock, SharedSpan
from quale_gui.docks.score import ScoreDock
from quale_gui.docks.settings import SettingsDock
from quale_gui.docks.shelf import ShelfDock
from quale_gui.docks.species import SpeciesDock
from quale_gui.docks.why import WhyDock
from quale_gui.docks.world import WorldDock
from quale_gui.models.workbench import Workbench
from quale_gui.plots.charts import NAMES
from quale_gui.shell.dialogs import Dialogs
from quale_gui.widgets import having

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


# By column, the upper docks and the lower ones. Those that stand together are tabs.
_COLUMNS = (
    (("species list", "mutants", "shelf"), ("settings", "score", "audit")),
    (("world",), NAMES),
    (("genome",), ("inspector", "why", "knockouts", "lineage")),
)


class Docks:
    def __init__(self, window: QMainWindow, bench: Workbench, dialogs: Dialogs) -> None:
        self._window = window
        self.span = SharedSpan(window)
        self.species = SpeciesDock(bench.evolution)
        self.mutants = MutantsDock(bench)
        self.shelf = ShelfDock(bench, dialogs)
        self.settings = SettingsDock(bench.evolution)
        self.score = ScoreDock(bench)
        self.audit = AuditDock(bench)
        self.world = WorldDock(bench)
        self.plots = {name: PlotDock(name, bench, self.span) for name in NAMES}
        self.editor = EditorDock(bench)
        self.inspector = InspectorDock(bench)
        self.why = WhyDock(bench)
        self.knockouts = KnockoutsDock(bench)
        self.lineage = LineageDock(bench)
        own: dict[str, QWidget] = {"genome": self.editor, "species list": self.species, **self.plots}
        names = (name for column in _COLUMNS for group in column for name in group)
        contents = {name: own.get(name) or getattr(self, name) for name in names}
        self.frames = {name: having(QDockWidget(name.capitalize(), window), objectName=name) for name in contents}
        for name, frame in self.frames.items():
            frame.setWidget(contents[name])
            # A view behind another tab does no work.
            if set_on_show := getattr(contents[name], "set_on_show", None):
                frame.visibilityChanged.connect(set_on_show)
        window.setDockNestingEnabled(True)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.South)

    def raising(self, name: str, then: Callable[[], None] = lambda: None) -> Callable[[], None]:
        """A command that brings a dock to the front first."""

        def command() -> None:
            self.frames[name].show()
            self.frames[name].raise_()
            then()

        return command

    def arrange(self) -> None:
        window, frames = self._window, self.frames
        for frame in frames.values():
            frame.setFloating(False)
            window.removeDockWidget(frame)
        top, bottom = ([frames[column[level][0]] for column in _COLUMNS] for level in (0, 1))
        for frame in top:
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, frame, ACROSS)
            frame.show()
        for upper, lower in zip(top, bottom, strict=True):
            window.splitDockWidget(upper, lower, DOWN)
        for first, *others in (group for column in _COLUMNS for group in column):
            for name in others:
                window.tabifyDockWidget(frames[first], frames[name])
        for frame in frames.values():
            frame.show()
        for frame in (*top, *bottom):
            frame.raise_()

        width, height = window.width(), window.height()
        left = max(370, round(width * 0.21))
        window.resizeDocks(top, [left, round((width - left) * 0.53), round((width - left) * 0.47)], ACROSS)
        for upper, lower, share in zip(top, bottom, (0.4, 0.56, 0.57), strict=True):
            window.resizeDocks([upper, lower], [round(height * share), round(height * (1 - share))], DOWN)
