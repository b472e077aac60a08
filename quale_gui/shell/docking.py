"""The docks, and their first arrangement."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from quale_gui.docks.editor import EditorDock
from quale_gui.docks.inspector import InspectorDock
from quale_gui.docks.plots import PlotDock, SharedSpan
from quale_gui.docks.settings import SettingsDock
from quale_gui.docks.species import SpeciesDock
from quale_gui.docks.world import WorldDock
from quale_gui.models.workbench import Workbench
from quale_gui.plots.charts import NAMES
from quale_gui.widgets import having

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Docks:
    def __init__(self, window: QMainWindow, bench: Workbench) -> None:
        self._window = window
        self.span = SharedSpan(window)
        self.species = SpeciesDock(bench.evolution)
        self.settings = SettingsDock(bench.evolution)
        self.world = WorldDock(bench)
        self.editor = EditorDock(bench)
        self.inspector = InspectorDock(bench)
        self.plots = {name: PlotDock(name, bench, self.span) for name in NAMES}
        contents: dict[str, QWidget] = {
            "world": self.world,
            "genome": self.editor,
            "inspector": self.inspector,
            "species list": self.species,
            "settings": self.settings,
            **self.plots,
        }
        self.frames = {name: having(QDockWidget(name.capitalize(), window), objectName=name) for name in contents}
        for name, frame in self.frames.items():
            frame.setWidget(contents[name])
        for name, plot in self.plots.items():
            self.frames[name].visibilityChanged.connect(plot.set_on_show)
        window.setDockNestingEnabled(True)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.South)

    def arrange(self) -> None:
        window, frames = self._window, self.frames
        for frame in frames.values():
            frame.setFloating(False)
            window.removeDockWidget(frame)
        top = [frames[name] for name in ("species list", "world", "genome")]
        bottom = [frames[name] for name in ("settings", NAMES[0], "inspector")]
        for frame in top:
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, frame, ACROSS)
            frame.show()
        for upper, lower in zip(top, bottom, strict=True):
            window.splitDockWidget(upper, lower, DOWN)
        for name in NAMES[1:]:
            window.tabifyDockWidget(frames[NAMES[0]], frames[name])
        for frame in frames.values():
            frame.show()
        frames[NAMES[0]].raise_()

        width, height = window.width(), window.height()
        left = max(370, round(width * 0.21))
        window.resizeDocks(top, [left, round((width - left) * 0.53), round((width - left) * 0.47)], ACROSS)
        for upper, lower, share in zip(top, bottom, (0.42, 0.56, 0.62), strict=True):
            window.resizeDocks([upper, lower], [round(height * share), round(height * (1 - share))], DOWN)
