"""One chart of a history, drawn with pyqtgraph."""

import html
import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from quale_core.jit.records import Floats
from quale_gui.drawing import polyline
from quale_gui.models.history import History
from quale_gui.plots import thinning
from quale_gui.plots.charts import Chart, chart_for
from quale_gui.theme import Theme, see_through

_SHORTEST_AXIS = 10
_MOST_MARKS = 30


class _Generations(pg.AxisItem):  # type: ignore[misc]
    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        return [(max(round(spacing), 1), offset) for spacing, offset in super().tickSpacing(low, high, size)[:1]]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:,.0f}" for value in values]


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """Shows the generations in `span`, or all. Its owner calls `redraw` when the data or the span changes."""

    def __init__(
        self, name: str, history: History, overlay: History | None, theme: Theme, pen_width: float = 1
    ) -> None:
        super().__init__(background=theme.paper, enableMenu=False, axisItems={"bottom": _Generations("bottom")})
        self.name, self.history, self.overlay, self.theme = name, history, overlay, theme
        self._pen_width = pen_width
        self.chart: Chart = chart_for(name, history.world)
        self.span: tuple[float, float] | None = None
        self.lines: dict[str, pg.PlotCurveItem] = {}
        self.overlaid: dict[str, pg.PlotCurveItem] = {}
        self.bars: list[pg.BarGraphItem] = []
        self.marks: dict[tuple[int, str], pg.InfiniteLine] = {}
        self._band = QGraphicsPathItem()
        self._dress_axes()
        self._add_items()

    @property
    def view(self) -> pg.ViewBox:
        return self.getPlotItem().getViewBox()

    def redraw(self) -> None:
        longest = max(len(self.history), len(self.overlay or ()), _SHORTEST_AXIS)
        low, high = self.span or (-0.5, longest - 0.5)
        starts = thinning.bins(max(math.floor(low), 0), min(math.ceil(high) + 1, longest))
        shown: list[Floats] = []
        for history, curves in ((self.history, self.lines), (self.overlay, self.overlaid)):
            for column, curve in curves.items():
                curve.setVisible(self.lines[column].isVisible())
                if history is not None and curve.isVisible():
                    xs, ys = thinning.line(history[column], starts)
                    if len(xs) == 1:  # a line needs two ends
                        xs, ys = xs + np.array([-0.25, 0.25]), ys.repeat(2)
                    curve.setData(xs, ys, connect="finite")
                    shown.append(ys)
        if self.chart.band:
            shown.append(self._redraw_band(starts))
        if self.chart.stacked:
            shown.append(self._redraw_stacks(starts))
        self._redraw_marks()

        values = np.concatenate([np.zeros(0), *shown])
        values = values[np.isfinite(values)]
        least, greatest = (values.min(), values.max()) if len(values) else (0, 1)
        margin = 0 if self.chart.stacked else (greatest - least) * 0.06 or max(abs(greatest) * 0.1, 0.1)
        self.view.setLimits(xMin=-0.5, xMax=longest - 0.5)
        self.view.setRange(xRange=(low, high), yRange=(least - margin, greatest + margin), padding=0)
        self.scene().prepareForPaint()  # left until painting, it would call for a second one

    def hide_lines(self, columns: tuple[str, ...]) -> None:
        for column, curve in self.lines.items():
            curve.setVisible(column not in columns)

    def _dress_axes(self) -> None:
        item = self.getPlotItem()
        item.hideButtons()
        item.setContentsMargins(2, 8, 4, 4)
        self.view.setMouseEnabled(x=True, y=False)
        self.view.disableAutoRange()
        self.view.setLimits(minXRange=2)
        for side, label in (("left", self.chart.axis), ("bottom", "generation")):
            axis = item.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(self.theme.muted, width=max(self._pen_width / 2, 1))
            axis.setTextPen(self.theme.muted)
            axis.setLabel(label, color=self.theme.muted.name())
            axis.setStyle(maxTickLevel=0, maxTextLevel=0, tickLength=-4)
        item.getAxis("left").setWidth(66)

    def _add_items(self) -> None:
        theme, item = self.theme, self.getPlotItem()
        self.legend = pg.LegendItem(labelTextColor=theme.ink, verticalSpacing=-9, frame=False)
        for index, (column, label) in enumerate(self.chart.lines.items()):
            self.lines[column] = self._curve(pg.mkPen(theme.nth(index), width=self._pen_width))
            self.lines[column].setZValue(1 - index / 100)  # where lines coincide, the first shows
            self.legend.addItem(self.lines[column], html.escape(label))
            if self.overlay and column in self.overlay:
                self.overlaid[column] = self._curve(
                    pg.mkPen(theme.nth(index), width=self._pen_width, style=Qt.PenStyle.DotLine)
                )
        self.hide_lines(self.chart.hidden)
        if self.chart.band:
            colour = see_through(theme.nth(1), 0.22)
            self._band.setPen(pg.mkPen(None))
            self._band.setBrush(colour)
            self._band.setZValue(-1)
            self.view.addItem(self._band, ignoreBounds=True)
            self.legend.addItem(pg.BarGraphItem(x=[0], height=[0], width=0, brush=colour, pen=None), "quartiles")
        if self.overlay and self.overlaid:
            sample = pg.PlotCurveItem(pen=pg.mkPen(theme.ink, width=self._pen_width, style=Qt.PenStyle.DotLine))
            self.legend.addItem(sample, html.escape(self.overlay.name[:18]))
        if self.chart.stacked:
            for colour in theme.series:
                # In a figure, an outline hides the seams between generations.
                outline = pg.mkPen(colour if self._pen_width > 1 else None)
                self.bars.append(pg.BarGraphItem(x0=[0], width=0, height=[0], brush=colour, pen=outline))
                self.view.addItem(self.bars[-1], ignoreBounds=True)
        else:
            item.layout.addItem(self.legend, 2, 3, 2, 1, Qt.AlignmentFlag.AlignTop)
            self.legend.setMaximumSize(self.legend.layout.preferredSize())

    def _curve(self, pen: object) -> pg.PlotCurveItem:
        curve = pg.PlotCurveItem(pen=pen, antialias=True)
        self.view.addItem(curve, ignoreBounds=True)
        return curve

    def _redraw_band(self, starts: range) -> Floats:
        at, lower, _ = thinning.envelope(self.history[self.chart.band[0]], starts)
        _, _, upper = thinning.envelope(self.history[self.chart.band[1]], starts)
        xs, ys = np.append(at, at[::-1]), np.append(lower, upper[::-1])
        path = QPainterPath()
        path.addPolygon(polyline(xs[np.isfinite(ys)], ys[np.isfinite(ys)]))
        self._band.setPath(path)
        return ys

    def _redraw_stacks(self, starts: range) -> Floats:
        bars = thinning.stacks(self.history, starts)
        for colour, item in enumerate(self.bars):
            own = bars.species % len(self.bars) == colour
            item.setVisible(bool(own.any()))
            if own.any():
                item.setOpts(x0=bars.left[own], width=bars.width, y0=bars.bottom[own], height=bars.height[own])
        return np.array([0, (bars.bottom + bars.height).max(initial=1)])

    def _redraw_marks(self) -> None:
        wanted = sorted(self.history.marks().items())[-_MOST_MARKS:]
        for mark in self.marks.keys() - wanted:
            self.view.removeItem(self.marks.pop(mark))
        for index, (generation, text) in enumerate(wanted):
            if (generation, text) not in self.marks:
                pen = pg.mkPen(self.theme.muted, width=max(self._pen_width / 2, 1), style=Qt.PenStyle.DashLine)
                look = {"color": self.theme.muted, "fill": see_through(self.theme.paper, 0.75)}
                place = {"position": 0.08 + 0.15 * (index % 4), "anchors": [(0, 0.5), (1, 0.5)]}
                mark_line = pg.InfiniteLine(generation - 0.5, pen=pen, label="", labelOpts=look | place)
                mark_line.label.setFormat(text.replace("{", "{{").replace("}", "}}"))
                self.view.addItem(mark_line, ignoreBounds=True)
                self.marks[generation, text] = mark_line
