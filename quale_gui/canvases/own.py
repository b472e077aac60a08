"""A user's own world: its own picture, or else its sensors and outputs over time, or a function's measures."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from quale_core.jit.records import Floats
from quale_core.worlds.own.pen import Pen
from quale_core.worlds.own.world import OwnWorld
from quale_gui.canvases.pictures import Pictures
from quale_gui.canvases.scene import Scene, Sheet
from quale_gui.docks.signals import SignalsView
from quale_gui.drawing import CENTRE, NO_PEN, RIGHT, Scale, stroke, write

_MARGIN = 8
_MOST_BARS = 12
_FAR = 1e5  # pixels, beyond which Qt paints slowly


def draw_own(sheet: Sheet, world: OwnWorld, scene: Scene, pictures: Pictures, signals: SignalsView) -> None:
    painter, area, theme = sheet
    inside = area.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    if not scene.recording:
        return
    if not world.has_ticks:
        _draw_measures(sheet._replace(area=inside), world, scene.frame.measures)
    elif isinstance(pictures.latest, Pen):
        _draw_shapes(sheet._replace(area=inside), pictures.latest)
    elif pictures.latest is not None:
        _draw_image(painter, inside, pictures.latest)
    elif pictures.fault:
        painter.setPen(theme.red)
        text = f"The world could not draw itself. {pictures.fault}"
        painter.drawText(inside, Qt.TextFlag.TextWordWrap, text)
        used = painter.boundingRect(inside, Qt.TextFlag.TextWordWrap, text).height()
        signals.draw(painter, area.adjusted(0, min(used + 2 * _MARGIN, area.height() / 2), 0, 0), theme)
    else:
        signals.draw(painter, area, theme)


def _fitted(width: float, height: float, area: QRectF) -> QRectF:
    fitted = QRectF(QPointF(), QSizeF(width, height).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    fitted.moveCenter(area.center())
    return fitted


def _draw_image(painter: QPainter, area: QRectF, pixels: NDArray[np.uint8]) -> None:
    height, width, _ = pixels.shape
    image = QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()
    target = _fitted(width, height, area)
    # A small image is a grid of cells, which should stay sharp.
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, target.width() < 3 * width)
    painter.drawImage(target, image)


def _draw_shapes(sheet: Sheet, pen: Pen) -> None:
    painter, area, theme = sheet
    left, bottom, right, top = pen.bounds
    window = _fitted(right - left, top - bottom, area)
    x, y = Scale(left, right, window.left(), window.right()), Scale(bottom, top, window.bottom(), window.top())

    def point(across: float, up: float) -> QPointF:
        return QPointF(min(max(x(across), -_FAR), _FAR), min(max(y(up), -_FAR), _FAR))

    for kind, numbers, name, text in pen.shapes:
        if not all(map(math.isfinite, numbers)):
            continue
        colour = theme._asdict().get(name, QColor(name))
        colour = colour if isinstance(colour, QColor) and colour.isValid() else theme.ink
        at = point(*numbers[:2])
        painter.setPen(NO_PEN)
        painter.setBrush(colour)
        if kind == "line":
            painter.setPen(QPen(colour, numbers[4], c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(at, point(*numbers[2:4]))
        elif kind == "circle":
            radius = min(abs(numbers[2]) * x.factor, _FAR)
            painter.drawEllipse(at, radius, radius)
        elif kind == "rectangle":
            painter.drawRect(QRectF(at, point(*numbers[2:])).normalized())
        else:
            write(painter, text, at.x(), at.y(), colour, CENTRE)


def _draw_measures(sheet: Sheet, world: OwnWorld, measures: Floats) -> None:
    painter, area, theme = sheet
    write(painter, "This world is one function, so it has no ticks to play.", area.left(), area.top() + 6, theme.muted)
    names = [*world.terms, *world.metrics][:_MOST_BARS]
    lengths = np.nan_to_num(measures[: len(names)], posinf=0, neginf=0)
    left = area.left() + min(max(map(painter.fontMetrics().horizontalAdvance, names)), area.width() / 3) + 80
    x = Scale(min(lengths.min(), 0), max(lengths.max(), 1), left, area.right())
    top, height = area.top() + 24, min((area.height() - 24) / len(names), 36)
    for row, (name, value, length) in enumerate(zip(names, measures, lengths, strict=False)):
        middle, colour = top + (row + 0.5) * height, theme.positive if name in world.terms else theme.muted
        write(painter, name, area.left(), middle, theme.ink)
        write(painter, f"{value:.4g}", left - _MARGIN, middle, theme.muted, RIGHT)
        bar = QRectF(QPointF(x(0), middle - height / 3), QPointF(x(length), middle + height / 3))
        painter.fillRect(bar.normalized(), colour)
    stroke(painter, theme.muted, x(0), top, x(0), top + height * len(names))
