"""What a drag in the graph does. Each is one step of undo."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from quale_core.errors import QualeError
from quale_core.genome.edits import add_connection
from quale_core.genome.genome import Ends
from quale_gui.drawing import NO_BRUSH, stroke
from quale_gui.editor import commands
from quale_gui.editor.geometry import Geometry
from quale_gui.models.selection import Selection
from quale_gui.theme import Theme, see_through

_WEIGHT_PER_PIXEL = 0.02
_MOST_OUTLINES = 500


class Gesture(ABC):
    def __init__(self, selection: Selection, geometry: Geometry, start: QPointF) -> None:
        self.selection, self.geometry = selection, geometry
        self.start = self.point = start

    @abstractmethod
    def move(self, shift: bool) -> None:
        """The pointer is now at `point`."""

    def finish(self, shift: bool) -> None:
        self.move(shift)

    def abandon(self) -> None:  # noqa: B027
        """Escape was pressed."""

    def draw(self, painter: QPainter, theme: Theme) -> None:  # noqa: B027
        """What the drag would do, over the graph."""


class Pan(Gesture):
    def __init__(
        self, selection: Selection, geometry: Geometry, start: QPointF, shift: Callable[[QPointF], None]
    ) -> None:
        super().__init__(selection, geometry, start)
        self._shift = shift

    def move(self, shift: bool) -> None:
        self._shift(self.point - self.start)
        self.start = self.point


class RubberBand(Gesture):
    def __init__(self, selection: Selection, geometry: Geometry, start: QPointF) -> None:
        super().__init__(selection, geometry, start)
        self._kept = selection.genes

    def move(self, shift: bool) -> None:
        self.selection.choose_genes(self._kept | self.geometry.genes_in(QRectF(self.start, self.point).normalized()))

    def draw(self, painter: QPainter, theme: Theme) -> None:
        painter.setPen(theme.accent)
        painter.setBrush(see_through(theme.accent, 0.1))
        painter.drawRect(QRectF(self.start, self.point))


class WeightDrag(Gesture):
    """Up is more."""

    def __init__(self, selection: Selection, geometry: Geometry, start: QPointF, ends: Ends) -> None:
        super().__init__(selection, geometry, start)
        self._ends, self._weight = ends, selection.genome.connection[ends].weight

    def move(self, shift: bool) -> None:
        change = (self.start.y() - self.point.y()) * _WEIGHT_PER_PIXEL / (10 if shift else 1)
        self._set(round(self._weight + change, 4) if change else self._weight)

    def abandon(self) -> None:
        self._set(self._weight)

    def _set(self, weight: float) -> None:
        commands.change_gene(self.selection, self._ends, "weight", weight, gesture=self)


class NodeDrag(Gesture):
    """Dropped on another node, it links to it. Dropped anywhere else, it moves there with the other chosen nodes."""

    def __init__(self, selection: Selection, geometry: Geometry, start: QPointF, id: int) -> None:
        super().__init__(selection, geometry, start)
        self._id = id
        self._moving = [gene for gene in selection.genes | {id} if isinstance(gene, int)]
        self._link: tuple[Ends, bool] | None = None
        self._refusal = ""

    def move(self, shift: bool) -> None:
        target = self.geometry.node_at(self.point)
        link = None if target is None or target in self._moving else ((self._id, target), shift)
        if link != self._link:
            self._link, self._refusal = link, ""
            try:
                if link:
                    add_connection(self.selection.genome, link[0], delayed=shift)
            except QualeError as error:
                self._refusal = f"{error} Hold Shift to delay this one." if "cycle" in str(error) else str(error)
            self.selection.refused.emit(self._refusal)

    def finish(self, shift: bool) -> None:
        self.move(shift)
        if not self._link:
            commands.place(self.selection, {id: self.geometry.place_at(self._landing(id)) for id in self._moving})
        elif not self._refusal:
            commands.add_link(self.selection, *self._link)

    def draw(self, painter: QPainter, theme: Theme) -> None:
        geometry, colour = self.geometry, theme.red if self._refusal else theme.accent
        start, end = geometry.centre(self._id), geometry.centre(self._link[0][1]) if self._link else self.point
        stroke(
            painter,
            QPen(colour, 2.5 if self._link else 1, Qt.PenStyle.DashLine),
            *np.ravel([start.toTuple(), end.toTuple()]),
        )
        painter.setPen(QPen(colour, 2))
        painter.setBrush(NO_BRUSH)
        radius = geometry.radius + 4 * bool(self._link)
        for centre in [end] if self._link else map(self._landing, self._moving[:_MOST_OUTLINES]):
            painter.drawEllipse(centre, radius, radius)

    def _landing(self, id: int) -> QPointF:
        return self.geometry.centre(id) + self.point - self.start
