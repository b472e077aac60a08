"""Saving any view as a figure: on white, at a chosen size, by the code that draws it in the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from quale_core.errors import QualeError
from quale_core.files.text import drafting
from quale_gui.theme import LIGHT, Theme

Draw = Callable[[QPainter, QRectF, Theme], None]

SUFFIXES = (".svg", ".pdf", ".png")
DEFAULT_SIZE = QSize(800, 450)
_DPI = 96
_PNG_SCALE = 3


def save_figure(draw: Draw, path: Path, size: QSize = DEFAULT_SIZE) -> None:
    """The size is in units of 1/96 inch. A PNG has three pixels to the unit, for print."""
    suffix, content = path.suffix.lower(), QBuffer()
    if suffix not in SUFFIXES:
        raise QualeError(f"{path}: a figure's name should end in .svg, .pdf or .png.")
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".svg":
        svg = QSvgGenerator()
        svg.setOutputDevice(content)
        svg.setResolution(_DPI)
        svg.setSize(size)
        svg.setViewBox(QRect(0, 0, size.width(), size.height()))
        svg.setTitle(path.stem)
        svg.setDescription("")
        _paint(draw, svg, size)
    elif suffix == ".pdf":
        pdf = QPdfWriter(content)
        pdf.setResolution(_DPI)
        pdf.setPageSize(QPageSize(QSizeF(size) / _DPI, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        pdf.setPageMargins(QMarginsF())
        _paint(draw, pdf, size)
    else:
        image = QImage(size * _PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PNG_SCALE)
        _paint(draw, image, size)
        image.save(content, "PNG")  # type: ignore[call-overload]
    with drafting(path) as draft:
        draft.write_bytes(content.data().data())


def _paint(draw: Draw, device: QPaintDevice, size: QSize) -> None:
    area = QRectF(0, 0, size.width(), size.height())
    with QPainter(device) as painter:
        painter.setFont(QApplication.font())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(area, LIGHT.paper)
        draw(painter, area, LIGHT)
