"""The genome's graph, under the mouse."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPen, QWheelEvent

from quale_core.genome.structure import DeadParts
from quale_gui.drawing import Drawing, stroke
from quale_gui.editor import commands
from quale_gui.editor.geometry import Diagram, Geometry, geometry_of
from quale_gui.editor.layout import lay_out
from quale_gui.editor.painting import Lighting, label_room, paint_genome
from quale_gui.labels import plain_tip
from quale_gui.models.selection import Gene
from quale_gui.models.workbench import Workbench
from quale_gui.theme import Theme

_LAID_OUT_AT_ONCE = 1000  # genes
_MOST_ZOOM = 200


class GraphView(Drawing):
    """Click to choose a gene, drag between nodes to link them, drag elsewhere to pan, scroll to zoom."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._selection, self._player = bench.selection, bench.player
        self._layouts = bench.add_job("Laying out the genome")
        self._diagram: Diagram | None = None
        self._zoom, self._pan = 1.0, QPointF()
        self._hovered: Gene | None = None
        self._pressed: Gene | None = None
        self._pointer: QPointF | None = None  # while a button is down
        self.setMinimumSize(320, 170)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._selection.changed.connect(self._lay_out)
        self._selection.picked.connect(self.fit)
        self._selection.gene_changed.connect(self.update)
        self._player.ticked.connect(self.update)
        self._lay_out()

    def fit(self) -> None:
        self._zoom, self._pan = 1.0, QPointF()
        self.update()

    def geometry_in(self, area: QRectF, metrics: QFontMetrics) -> Geometry | None:
        if not self._diagram:
            return None
        left, right = (label_room(self._diagram.genome, kind, metrics) for kind in ("input", "output"))
        square = area.adjusted(left, 6, -right, -10)
        square = QRectF(square.topLeft() * self._zoom + self._pan, square.size() * self._zoom)
        return geometry_of(self._diagram, square)

    def shown_geometry(self) -> Geometry | None:
        return self.geometry_in(QRectF(self.rect()), self.fontMetrics())

    def draw(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        geometry, outcome, frame = (
            self.geometry_in(area, painter.fontMetrics()),
            self._player.outcome,
            self._player.frame,
        )
        if not geometry:
            return
        lighting = Lighting(frame.values if frame else {}, outcome.dead if outcome else DeadParts())
        if painter.device() is self:
            lighting = lighting._replace(chosen=self._selection.gene, hovered=self._hovered)
        paint_genome(painter, geometry, lighting, theme)
        genome = geometry.diagram.genome
        if self._pointer and isinstance(self._pressed, int) and self._pressed in genome.node:
            x, y = geometry.centres[genome.nodes.index(genome.node[self._pressed])]
            stroke(painter, QPen(theme.accent, 2, Qt.PenStyle.DashLine), x, y, self._pointer.x(), self._pointer.y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        gene = self._gene_at(event.position())
        self._selection.choose_gene(gene)
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed, self._pointer = gene, event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pointer is not None:
            if not isinstance(self._pressed, int):
                self._pan += event.position() - self._pointer
            self._pointer = event.position()
            self.update()
        panning = self._pointer is not None and not isinstance(self._pressed, int)
        if not panning and (hovered := self._gene_at(event.position())) != self._hovered:
            self._hovered = hovered
            self.setToolTip(plain_tip(self._describe(hovered)))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        source, target = self._pressed, self._gene_at(event.position())
        self._pressed = self._pointer = None
        if isinstance(source, int) and isinstance(target, int) and source != target:
            delayed = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            commands.add_link(self._selection, (source, target), delayed)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        gene = self._gene_at(event.position())
        self._selection.choose_gene(gene)
        if isinstance(gene, tuple):
            commands.add_node(self._selection)
        elif gene is None:
            self.fit()

    def leaveEvent(self, event: object) -> None:
        self._hovered = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoom = min(max(self._zoom * 1.0015 ** event.angleDelta().y(), 1), _MOST_ZOOM)
        self._pan = event.position() - (event.position() - self._pan) * (zoom / self._zoom) if zoom > 1 else QPointF()
        self._zoom = zoom
        self.update()

    def _gene_at(self, point: QPointF) -> Gene | None:
        geometry = self.shown_geometry()
        return geometry.gene_at(point) if geometry and geometry.diagram.genome is self._selection.genome else None

    def _describe(self, gene: Gene | None) -> str:
        genome = self._selection.genome
        if isinstance(gene, tuple):
            return f"{genome.label(gene)}: weight {genome.connection[gene].weight:.4g}"
        if gene is None:
            return ""
        node = genome.node[gene]
        rule = "" if node.kind == "input" else f": {node.activation}, bias {node.bias:.4g}"
        return f"{node.label}{rule}. {node.note}"

    def _lay_out(self) -> None:
        genome, earlier = self._selection.genome, self._diagram.places if self._diagram else {}
        self._layouts.cancel()
        if len(genome.nodes) + len(genome.connections) <= _LAID_OUT_AT_ONCE:
            self._show(Diagram(genome, lay_out(genome, earlier)))
        else:
            self._layouts.start(lambda _: Diagram(genome, lay_out(genome, earlier)), self._show)

    def _show(self, diagram: Diagram) -> None:
        self._diagram = diagram
        self.update()
