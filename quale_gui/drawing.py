"""What every drawn view shares: one `draw` for the window and for figures, and a few strokes."""

import math

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from quale_core.jit.records import Floats
from quale_gui.theme import Theme, theme_of

NO_PEN = Qt.PenStyle.NoPen
NO_BRUSH = Qt.BrushStyle.NoBrush
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


class Drawing(QWidget):
    def draw(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme_of(self).paper)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter, QRectF(self.rect()), theme_of(self))


class Scale:
    """Maps a range of values onto a range of pixels."""

    def __init__(self, low: float, high: float, start: float, end: float) -> None:
        self.low, self.high, self.start, self.end = low, high if high > low else low + 1, start, end
        self.factor = (end - start) / (self.high - low)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) * self.factor

    def of_all(self, values: Floats) -> Floats:
        # Qt paints far-off and missing points slowly, or not at all.
        pixels: Floats = np.minimum(np.maximum(self.start + (values - self.low) * self.factor, -1e5), 1e5)
        pixels[np.isnan(pixels)] = self.start
        return pixels

    def round_values(self, spacing: float) -> list[float]:
        """Round numbers in the range, at least so many pixels apart."""
        least = spacing / max(abs(self.factor), 1e-300)
        step = next(each for digit in (1, 2, 5, 10) if (each := digit * 10 ** math.floor(math.log10(least))) >= least)
        return [count * step for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


def write(painter: QPainter, text: str, x: float, y: float, colour: QColor, align: float = LEFT) -> None:
    """One line of plain text, centred on `y`."""
    metrics = painter.fontMetrics()
    painter.setPen(colour)
    painter.drawText(QPointF(x - align * metrics.horizontalAdvance(text), y + metrics.capHeight() / 2), text)


def stroke(painter: QPainter, pen: QPen | QColor, x0: float, y0: float, x1: float, y1: float) -> None:
    painter.setPen(pen)
    painter.drawLine(QPointF(x0, y0), QPointF(x1, y1))


def polyline(xs: Floats, ys: Floats) -> QPolygonF:
    polygon: QPolygonF = create_qpolygonf(len(xs))
    if len(xs):
        points = ndarray_from_qpolygonf(polygon)
        points[:, 0], points[:, 1] = xs, ys
    return polygon
