"""A live plot: it follows the run, reads values off under the pointer, and picks a generation on a click."""

import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from quale_gui.figures import Draw
from quale_gui.labels import plain_label
from quale_gui.models.workbench import Workbench
from quale_gui.plots.figure import plot_drawing
from quale_gui.plots.plot import Plot
from quale_gui.theme import theme_of
from quale_gui.widgets import stack

_AFTER_THE_OTHER_VIEWS = 80  # milliseconds
_HINT = "Click a generation to watch its best. Scroll to zoom."


class SharedSpan(QObject):
    """The generations that all the plots show; None for the whole run."""

    changed = Signal()
    value: tuple[float, float] | None = None

    def set(self, value: tuple[float, float] | None) -> None:
        self.value = value
        self.changed.emit()


class PlotDock(QWidget):
    generation_clicked = Signal(int)

    def __init__(self, name: str, bench: Workbench, span: SharedSpan) -> None:
        super().__init__()
        self.name, self._bench, self._span = name, bench, span
        self.plot: Plot | None = None
        self._on_show = False
        self.readout = plain_label(_HINT, wrap=True)
        self.readout.setContentsMargins(6, 1, 6, 2)
        self._layout = stack(self, self.readout, growing=None)
        self.setMinimumSize(300, 150)
        self._soon = QTimer(self, singleShot=True, interval=_AFTER_THE_OTHER_VIEWS)
        bench.evolution.advanced.connect(self._follow_the_run)
        bench.evolution.state_changed.connect(self._catch_up)
        for signal in (self._soon.timeout, bench.overlay_changed, span.changed):
            signal.connect(self._refresh)
        bench.selection.changed.connect(self._mark_selection)

    def drawing(self) -> Draw:
        return plot_drawing(self.name, self._bench.evolution.history, self._current_plot())

    def set_on_show(self, on_show: bool) -> None:
        """A plot behind another tab does no work."""
        self._on_show = on_show
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(QPointF(-1, -1))

    def _follow_the_run(self) -> None:
        """A new generation changes every view, which is too much for one frame."""
        if not self._bench.evolution.running:
            self._refresh()
        elif self._on_show and not self._soon.isActive():
            self._soon.start()

    def _catch_up(self) -> None:
        if self._soon.isActive():
            self._soon.stop()
            self._refresh()

    def _refresh(self) -> None:
        if self._on_show:
            self._current_plot().redraw()
            self._mark_selection()

    def _current_plot(self) -> Plot:
        """A plot is built for one run, overlay and theme, and only once it is needed."""
        history, overlay, theme, old = self._bench.evolution.history, self._bench.overlay, theme_of(self), self.plot
        if old is None or old.history is not history or old.overlay is not overlay or old.theme is not theme:
            self.plot = Plot(self.name, history, overlay, theme)
            self._layout.insertWidget(0, self.plot, stretch=1)
            self._wire(self.plot)
            if old is not None:
                self._layout.removeWidget(old)
                old.close()
                old.deleteLater()
        assert self.plot is not None
        self.plot.span = self._span.value
        return self.plot

    def _wire(self, plot: Plot) -> None:
        self._pointer = pg.InfiniteLine(pen=pg.mkPen(plot.theme.muted))
        self._selected = pg.InfiniteLine(pen=pg.mkPen(plot.theme.accent))
        for line in (self._pointer, self._selected):
            line.hide()
            plot.view.addItem(line, ignoreBounds=True)
        plot.view.sigRangeChangedManually.connect(self._zoomed)
        plot.legend.sigSampleClicked.connect(self._refresh)
        plot.scene().sigMouseMoved.connect(self._hover)
        plot.scene().sigMouseClicked.connect(self._click)

    def _zoomed(self) -> None:
        assert self.plot is not None
        (low, high), (least, most) = self.plot.view.viewRange()[0], self.plot.view.state["limits"]["xLimits"]
        self._span.set(None if high - low >= (most - least) * 0.999 else (low, high))

    def _mark_selection(self) -> None:
        if self.plot is not None:
            selection = self._bench.selection
            self._selected.setVisible(selection.subject.generation is not None and not selection.following)
            self._selected.setValue(selection.subject.generation or 0)

    def _generation_at(self, point: QPointF) -> int | None:
        plot = self.plot
        if plot is None or not plot.view.sceneBoundingRect().contains(point):
            return None
        generation: int = round(plot.view.mapSceneToView(point).x())
        return generation if 0 <= generation < len(plot.history) else None

    def _hover(self, point: QPointF) -> None:
        generation = self._generation_at(point)
        if self.plot is None:
            return
        self._pointer.setVisible(generation is not None)
        if generation is None:
            self.readout.setText(_HINT)
            return
        self._pointer.setValue(generation)
        history, chart = self.plot.history, self.plot.chart
        if chart.stacked:
            _, ids, sizes = history.species[:, history.species[0] == generation].tolist()
            values = [f"#{id} {size}" for id, size in zip(ids, sizes, strict=True)]
        else:
            values = [f"{label} {history[column][generation]:.4g}" for column, label in chart.lines.items()]
        self.readout.setText(f"generation {generation:,}:  " + ",  ".join(values))

    def _click(self, event: MouseClickEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if event.double():
            self._span.set(None)
        elif (generation := self._generation_at(event.scenePos())) is not None:
            self.generation_clicked.emit(generation)
