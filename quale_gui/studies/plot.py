"""The curves in the window, where a dot leads to its run."""

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from quale_core.studies.curves import Panel
from quale_core.studies.study import Trial
from quale_gui.drawing import CENTRE, Drawing, write
from quale_gui.labels import plain_tip
from quale_gui.studies.figure import Dots, draw_panels, heights
from quale_gui.theme import Theme

_REACH = 8


class CurvePlot(Drawing):
    chosen = Signal(object)  # a Trial

    def __init__(self) -> None:
        super().__init__()
        self.panels: list[Panel] = []
        self.dots: Dots = []
        self.setMouseTracking(True)

    def show_panels(self, panels: list[Panel]) -> None:
        self.panels, self.dots = panels, []
        self.setMinimumHeight(sum(heights(panels)))
        self.update()

    def draw(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        self.dots = draw_panels(self.panels, painter, area, theme)
        if not self.panels:
            write(
                painter, "The curves appear as runs finish.", area.center().x(), area.center().y(), theme.muted, CENTRE
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        trial = self._trial_at(event.position())
        self.setToolTip(plain_tip(f"{trial.condition.name}, seed {trial.seed}. Double-click to open." if trial else ""))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if trial := self._trial_at(event.position()):
            self.chosen.emit(trial)

    def _trial_at(self, point: QPointF) -> Trial | None:
        distances = {trial: (dot - point).manhattanLength() for dot, trial in self.dots}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest and distances[nearest] <= _REACH else None
