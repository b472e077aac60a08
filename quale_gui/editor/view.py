"""The genome's graph, under the mouse."""

import time

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication

from quale_core.genome.edits import Gene
from quale_core.genome.structure import DeadParts
from quale_gui.drawing import Drawing
from quale_gui.editor import commands
from quale_gui.editor.geometry import MOST_CURVES, Diagram, Geometry, Viewport
from quale_gui.editor.gestures import Gesture, NodeDrag, Pan, RubberBand, WeightDrag
from quale_gui.editor.layout import lay_out
from quale_gui.editor.painting import Lighting, fitted, paint_genome, paint_key
from quale_gui.labels import plain_tip
from quale_gui.models.workbench import Workbench
from quale_gui.theme import Theme

_LAID_OUT_AT_ONCE = 1000  # genes
_WEIGHT_PER_NOTCH = 0.1
_SCROLL_PAUSE = 0.7  # seconds, after which scrolling is a new gesture
Button, Modifier = Qt.MouseButton, Qt.KeyboardModifier


class GraphView(Drawing):
    menu_wanted = Signal(QPointF)

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._selection, self._player, self._knockouts = bench.selection, bench.player, bench.knockouts
        self._layouts = bench.add_job("Laying out the genome")
        self._diagram: Diagram | None = None
        self._viewport = Viewport()
        self._hovered: Gene | None = None
        self._gesture: Gesture | None = None  # while a button is down
        self._dragging = False
        self._scrolled: tuple[Gene | None, float] = None, 0.0  # the link or None for the zoom, and when it began
        self._scrolled_at = 0.0
        self.setMinimumSize(320, 170)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._selection.changed.connect(self._lay_out)
        self._selection.picked.connect(self.fit)
        for signal in (self._selection.gene_changed, self._player.ticked, self._knockouts.changed):
            signal.connect(self.update)
        self._lay_out()

    def fit(self) -> None:
        self._look(Viewport())

    def zoom(self, factor: float, point: QPointF | None = None) -> None:
        self._look(self._viewport.zoomed(factor, QRectF(self.rect()).center() if point is None else point))

    def reveal(self, id: int) -> None:
        """Bring a node into view, large enough to read."""
        if geometry := self._live_geometry():
            at, area = geometry.centre(id), QRectF(self.rect())
            if geometry.radius < 9 or not area.contains(at):
                self.zoom(max(30 / geometry.room, 1), at)
                self._pan(area.center() - at)

    def shown_geometry(self) -> Geometry | None:
        return fitted(self._diagram, QRectF(self.rect()), self.fontMetrics(), self._viewport) if self._diagram else None

    def draw(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        if not self._diagram:
            return
        outcome, frame, fork = self._player.outcome, self._player.frame, self._selection.fork
        lighting = Lighting(frame.values if frame else {}, outcome.dead if outcome else DeadParts())
        if fork and frame and frame.tick >= fork.tick:
            lighting = lighting._replace(values=lighting.values | dict(fork.clamps), clamped=fork.clamps.keys())
        if self._knockouts.painted:
            lighting = lighting._replace(knockouts=self._knockouts.result)
        if painter.device() is self:
            lighting = lighting._replace(chosen=self._selection.genes, hovered=self._hovered)
        paint_genome(painter, fitted(self._diagram, area, painter.fontMetrics(), self._viewport), lighting, theme)
        if lighting.knockouts:
            paint_key(painter, area, theme)
        if self._gesture and self._dragging:
            self._gesture.draw(painter, theme)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        geometry, point, selection = self._live_geometry(), event.position(), self._selection
        if not geometry or self._gesture:
            return
        gene, adding = geometry.gene_at(point), bool(event.modifiers() & Modifier.ControlModifier)
        self._dragging = False
        if event.button() == Button.MiddleButton or (adding and gene is None):
            self._gesture = Pan(selection, geometry, point, self._pan)
        elif adding and gene is not None:
            selection.choose_genes(selection.genes ^ {gene})
        else:
            if gene not in selection.genes and not (gene is None and event.modifiers() & Modifier.ShiftModifier):
                selection.choose_gene(gene)
            if event.button() == Button.LeftButton:
                self._gesture = self._gesture_on(gene, geometry, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if gesture := self._gesture:
            gesture.point = event.position()
            self._dragging |= (gesture.point - gesture.start).manhattanLength() >= QApplication.startDragDistance() / 2
            if self._dragging:
                gesture.move(bool(event.modifiers() & Modifier.ShiftModifier))
                self.update()
        elif (hovered := self._gene_at(event.position())) != self._hovered:
            self._hovered = hovered
            self.setToolTip(plain_tip(self._describe(hovered)))
            self.setCursor(Qt.CursorShape.ArrowCursor if hovered is None else Qt.CursorShape.PointingHandCursor)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture and self._dragging:
            gesture.point = event.position()
            gesture.finish(bool(event.modifiers() & Modifier.ShiftModifier))
        elif isinstance(gesture, NodeDrag | WeightDrag):
            self._selection.choose_gene(self._gene_at(gesture.start))
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        geometry, point = self._live_geometry(), event.position()
        if not geometry or event.button() != Button.LeftButton or event.modifiers():
            return
        self._selection.choose_gene(gene := geometry.gene_at(point))
        # Among nodes that the layout has placed, a link's new node is placed by the layout too.
        if gene is None or (isinstance(gene, tuple) and any(self._selection.genome.node[id].position for id in gene)):
            commands.add_node(self._selection, geometry.place_at(point))
        elif isinstance(gene, tuple):
            commands.add_node(self._selection)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Over a link it changes the weight, unless zooming has only brought that link under the pointer."""
        if self._gesture:
            return
        notches, now = event.angleDelta().y() / 120, time.monotonic()
        gene = None if event.modifiers() & Modifier.ControlModifier else self._gene_at(event.position())
        crowded = len(self._selection.genome.connections) > MOST_CURVES and gene not in self._selection.genes
        link = gene if isinstance(gene, tuple) and not crowded else None
        if now - self._scrolled_at > _SCROLL_PAUSE or (self._scrolled[0] not in (None, link)):
            self._scrolled = link, now
        self._scrolled_at = now
        if link and self._scrolled[0] == link:
            weight = round(self._selection.genome.connection[link].weight + notches * _WEIGHT_PER_NOTCH, 4)
            self._selection.choose_gene(link)
            commands.change_gene(self._selection, link, "weight", weight, self._scrolled)
        else:
            self.zoom(1.2**notches, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Cancel) and self._gesture:
            self._gesture.abandon()
            self._gesture = None
            self._selection.refused.emit("")
            self.update()
        elif event.matches(QKeySequence.StandardKey.Cancel):
            self._selection.choose_gene(None)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(QPointF(event.pos()))

    def leaveEvent(self, event: object) -> None:
        self._hovered = None
        self.update()

    def _gesture_on(self, gene: Gene | None, geometry: Geometry, point: QPointF) -> Gesture:
        if gene is None:
            return RubberBand(self._selection, geometry, point)
        if isinstance(gene, int):
            return NodeDrag(self._selection, geometry, point, gene)
        return WeightDrag(self._selection, geometry, point, gene)

    def _pan(self, shift: QPointF) -> None:
        self._look(self._viewport._replace(pan=self._viewport.pan + shift))

    def _look(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self.update()

    def _live_geometry(self) -> Geometry | None:
        """None while the picture is of an earlier genome."""
        return self.shown_geometry() if self._diagram and self._diagram.genome is self._selection.genome else None

    def _gene_at(self, point: QPointF) -> Gene | None:
        geometry = self._live_geometry()
        return geometry.gene_at(point) if geometry else None

    def _describe(self, gene: Gene | None) -> str:
        genome, knockouts = self._selection.genome, self._knockouts.result
        if gene is None:
            return ""
        loss = f" Without it, {knockouts.loss(gene):.3g} is lost." if knockouts and gene in knockouts.without else ""
        if isinstance(gene, tuple):
            return f"{genome.label(gene)}: weight {genome.connection[gene].weight:.4g}.{loss}"
        node = genome.node[gene]
        rule = "" if node.kind == "input" else f": {node.activation}, bias {node.bias:.4g}"
        return f"{node.label}{rule}.{loss} {node.note}"

    def _lay_out(self) -> None:
        genome, old = self._selection.genome, self._diagram
        if old and old.genome is genome and not self._layouts.busy:
            return
        self._layouts.cancel()
        earlier = old.places if old else {}
        if old and old.has_shape_of(genome):
            self._show(Diagram(genome, earlier))
            return
        # Undo, or a new champion, may have taken away what is being dragged.
        self._gesture = None
        if len(genome.nodes) + len(genome.connections) <= _LAID_OUT_AT_ONCE:
            self._show(Diagram(genome, lay_out(genome, earlier)))
        else:
            self._layouts.start(lambda _: Diagram(genome, lay_out(genome, earlier)), self._show)

    def _show(self, diagram: Diagram) -> None:
        self._diagram = diagram
        self.update()
