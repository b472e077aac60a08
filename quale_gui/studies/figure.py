"""A study's curves with their intervals, and each run's champion: one drawing for the window and the report."""

import math
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from quale_core.jit.records import Floats
from quale_core.studies.curves import Curve, Panel
from quale_core.studies.study import Trial
from quale_gui.drawing import CENTRE, NO_BRUSH, NO_PEN, RIGHT, Scale, polyline, stroke, write
from quale_gui.figures import save_figure
from quale_gui.theme import Theme, see_through

Dots = list[tuple[QPointF, Trial]]

_WIDTH, _PANEL_HEIGHT = 960, 300
_LEFT, _TOP, _BOTTOM, _GAP = 68, 26, 42, 22
_ROW = 27
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)


def save_curves(panels: list[Panel], path: Path) -> None:
    size = QSize(_WIDTH, sum(heights(panels, _PANEL_HEIGHT if len(panels) < 4 else 200)))

    def draw(painter: QPainter, area: QRectF, theme: Theme) -> None:
        font = painter.font()
        font.setFamily("sans-serif")  # a name that every browser knows
        painter.setFont(font)
        draw_panels(panels, painter, area, theme)

    save_figure(draw, path, size)


def heights(panels: list[Panel], least: int = 190) -> list[int]:
    return [max(least, _TOP + _BOTTOM + _ROW * len(panel.curves)) for panel in panels]


def draw_panels(panels: list[Panel], painter: QPainter, area: QRectF, theme: Theme) -> Dots:
    """Returns where each run's dot is."""
    needed, top, dots = heights(panels), area.top(), []
    for panel, height in zip(panels, needed, strict=True):
        share = area.height() * height / sum(needed)
        dots += _draw_panel(panel, painter, QRectF(area.left(), top, area.width(), share), theme)
        top += share
    return dots


def _draw_panel(panel: Panel, painter: QPainter, area: QRectF, theme: Theme) -> Dots:
    inner = area.adjusted(_LEFT, _TOP, -_GAP, -_BOTTOM)
    side = inner.adjusted(inner.width() * (0.56 if panel.has_champions else 0.7), 0, 0, 0)
    plot = inner.adjusted(0, 0, -side.width() - _GAP, 0)
    write(painter, _fitted(painter, panel.title, plot.width()), plot.left(), area.top() + _TOP / 2, theme.ink)
    _draw_curves(panel, painter, plot, theme)
    row = min(side.height() / len(panel.curves), math.inf if panel.has_champions else _ROW)
    finals = [value for curve in panel.curves for value in (*curve.final, *curve.champions.values())]
    scale, dots = Scale(*_span(np.array(finals)), side.left(), side.right()), []
    if panel.has_champions:
        write(painter, f"champions' {panel.y_label}", side.center().x(), side.bottom() + 30, theme.muted, CENTRE)
        _draw_x_axis(painter, scale, side.bottom(), theme, whole=False)
    for index, curve in enumerate(panel.curves):
        top, pen = side.top() + row * index, _pen(index, theme)
        stroke(painter, pen, side.left(), top + 4, side.left() + 16, top + 4)
        write(painter, _fitted(painter, curve.name, side.width() - 10), side.left() + 21, top + 4, theme.ink)
        if panel.has_champions:
            lane = QRectF(side.left(), top + 12, side.width(), row - 16)
            dots += _draw_champions(curve, painter, scale, lane, pen.color(), theme)
    return dots


def _draw_curves(panel: Panel, painter: QPainter, plot: QRectF, theme: Theme) -> None:
    xs = np.concatenate([curve.xs for curve in panel.curves])
    xs = xs if len(xs) else np.zeros(1)
    across = Scale(xs.min(), xs.max(), plot.left(), plot.right())
    up = Scale(*_span(np.concatenate([curve.estimates for curve in panel.curves])), plot.bottom(), plot.top())
    for value in up.round_values(30):
        stroke(painter, see_through(theme.faint, 0.6), plot.left(), up(value), plot.right(), up(value))
        write(painter, _tick(value), plot.left() - 5, up(value), theme.muted, RIGHT)
    _draw_x_axis(painter, across, plot.bottom(), theme, whole=panel.has_champions)
    write(painter, panel.x_label, plot.center().x(), plot.bottom() + 30, theme.muted, CENTRE)
    painter.save()
    painter.translate(plot.left() - _LEFT + 9, plot.center().y())
    painter.rotate(-90)
    write(painter, _fitted(painter, panel.y_label, plot.height() + _TOP * 2), 0, 0, theme.muted, CENTRE)
    painter.restore()
    for index, curve in enumerate(panel.curves):
        known = np.isfinite(curve.estimates).all(axis=1)
        at, (_, low, high) = across.of_all(curve.xs[known]), curve.estimates[known].T
        painter.setPen(NO_PEN)
        painter.setBrush(see_through(theme.nth(index), 0.2 if len(panel.curves) < 5 else 0.09))
        painter.drawPolygon(polyline(np.append(at, at[::-1]), up.of_all(np.append(low, high[::-1]))))
    for index, curve in enumerate(panel.curves):
        known = np.isfinite(curve.estimates[:, 0])
        line = polyline(across.of_all(curve.xs[known]), up.of_all(curve.estimates[known, 0]))
        painter.setPen(_pen(index, theme))
        painter.setBrush(NO_BRUSH)
        painter.drawPolyline(line)
        painter.setBrush(theme.nth(index))
        for point in line.toList() if known.sum() == 1 or not panel.has_champions else []:
            painter.drawEllipse(point, 2, 2)


def _draw_champions(curve: Curve, painter: QPainter, scale: Scale, lane: QRectF, colour: QColor, theme: Theme) -> Dots:
    y, count = lane.center().y(), len(curve.champions)
    stroke(painter, theme.faint, lane.left(), y, lane.right(), y)
    # Each seed has a height of its own, so that equal scores do not hide one another.
    step = min((lane.height() - 7) / max(count - 1, 1), 6)
    dots = [
        (QPointF(scale(value), y + step * (index - (count - 1) / 2)), trial)
        for index, (trial, value) in enumerate(curve.champions.items())
    ]
    painter.setPen(NO_PEN)
    painter.setBrush(see_through(colour, 0.55))
    for point, _ in dots:
        painter.drawEllipse(point, 3.5, 3.5)
    mean, low, high = curve.final
    if not math.isnan(low):
        stroke(painter, QPen(theme.ink, 1.2), scale(low), y, scale(high), y)
    if not math.isnan(mean):
        stroke(painter, QPen(theme.ink, 2), scale(mean), y - 4, scale(mean), y + 4)
    return dots


def _draw_x_axis(painter: QPainter, scale: Scale, y: float, theme: Theme, whole: bool) -> None:
    stroke(painter, theme.muted, scale.start, y, scale.end, y)
    for value in scale.round_values(48):
        if not (whole and value % 1):
            stroke(painter, theme.muted, scale(value), y, scale(value), y + 4)
            write(painter, _tick(value), scale(value), y + 13, theme.muted, CENTRE)


def _span(values: Floats) -> tuple[float, float]:
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    margin = max((high - low) * 0.05, abs(high) * 0.005) or 0.1
    return low - margin, high + margin


def _pen(index: int, theme: Theme) -> QPen:
    return QPen(theme.nth(index), 1.8, _DASHES[index // len(theme.series) % len(_DASHES)])


def _tick(value: float) -> str:
    return f"{value:,.6g}".replace("-", "−")


def _fitted(painter: QPainter, text: str, width: float) -> str:
    """SVG cannot hold control characters."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(width))
