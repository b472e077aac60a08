"""A genome as a figure, with no window."""

from pathlib import Path

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from quale_core.genome.genome import Genome
from quale_core.genome.structure import dead_parts
from quale_gui.editor.geometry import Diagram, Viewport
from quale_gui.editor.layout import lay_out
from quale_gui.editor.painting import Lighting, fitted, paint_genome
from quale_gui.figures import DEFAULT_SIZE, save_figure
from quale_gui.theme import Theme

_LARGEST = QSize(2400, 1800)


def save_genome_figure(genome: Genome, path: Path) -> None:
    """A larger genome gets a larger sheet."""
    diagram = Diagram(genome, lay_out(genome, {}))

    def draw(painter: QPainter, area: QRectF, theme: Theme) -> None:
        geometry = fitted(diagram, area, painter.fontMetrics(), Viewport())
        paint_genome(painter, geometry, Lighting({}, dead_parts(genome)), theme)

    size = QSize(260 + 70 * diagram.columns, 40 * diagram.tallest)
    save_figure(draw, path, size.expandedTo(DEFAULT_SIZE).boundedTo(_LARGEST))
