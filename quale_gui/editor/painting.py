"""Drawing a genome. Colour is a weight's sign, width its size, and brightness what it carries this tick."""

import math
from collections.abc import Collection, Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPainterPath, QPen, QPolygonF

from quale_core.analysis.knockouts import Knockouts
from quale_core.genome.edits import Gene
from quale_core.genome.genome import Connection, Kind, Node
from quale_core.genome.structure import DeadParts
from quale_gui.drawing import CENTRE, LEFT, NO_BRUSH, NO_PEN, RIGHT, write
from quale_gui.editor.geometry import MOST_CURVES, Diagram, Geometry, Viewport, geometry_of
from quale_gui.theme import Theme, blend, see_through

_LONGEST_LABEL = 130
_MOST_STRAIGHT_LINKS = 20_000
_MOST_SINGLED_OUT = 60
_TANGLE = 24  # links


class Lighting(NamedTuple):
    values: dict[int, float]  # by node id; empty when no tick is on show
    dead: DeadParts
    chosen: Collection[Gene] = ()
    hovered: Gene | None = None
    clamped: Collection[int] = ()
    knockouts: Knockouts | None = None  # if given, they colour the genes instead

    def halo(self, gene: Gene, theme: Theme) -> QColor | None:
        opacity = 0.6 if gene in self.chosen else 0.3 if gene == self.hovered else 0
        return see_through(theme.accent, opacity) if opacity else None

    def loss(self, gene: Gene) -> float:
        """As a share of the whole fitness or the greatest loss, from -1 to 1."""
        if not self.knockouts or gene not in self.knockouts.without:
            return 0.0
        loss, greatest = (self.knockouts.loss(each) for each in (gene, next(iter(self.knockouts.without))))
        scale = max(greatest if math.isfinite(greatest) else abs(self.knockouts.fitness), 1e-12)
        return 0.0 if math.isnan(loss / scale) else min(max(loss / scale, -1.0), 1.0)


def fitted(diagram: Diagram, area: QRectF, metrics: QFontMetrics, viewport: Viewport) -> Geometry:
    """With margins for the names and values of the inputs and the outputs."""

    def margin(kind: Kind) -> int:
        widest = max((metrics.horizontalAdvance(node.name) for node in diagram.genome.of_kind(kind)[:100]), default=0)
        return 22 + max(min(widest, _LONGEST_LABEL), metrics.horizontalAdvance("−0.00"))

    square = area.adjusted(margin("input"), 6, -margin("output"), -10)
    corner, size = square.topLeft() * viewport.zoom + viewport.pan, square.size() * viewport.zoom
    return geometry_of(diagram, corner.x(), corner.y(), size.width(), size.height())


def paint_genome(painter: QPainter, geometry: Geometry, lighting: Lighting, theme: Theme) -> None:
    genome = geometry.diagram.genome
    rows: Iterable[int] = range(len(genome.connections))
    if len(genome.connections) > MOST_CURVES:
        _paint_straight_links(painter, geometry, theme, faint=lighting.knockouts is not None)
        worst = islice(lighting.knockouts.without, _MOST_SINGLED_OUT) if lighting.knockouts else ()
        singled_out = {lighting.hovered, *islice(lighting.chosen, _MOST_SINGLED_OUT), *worst}
        rows = [row for row, ends in enumerate(genome.connection) if ends in singled_out or lighting.hovered in ends][
            :MOST_CURVES
        ]
    if lighting.knockouts:
        rows = sorted(rows, key=lambda row: abs(lighting.loss(genome.connections[row].ends)))
    # In a tangle, the links of the node under the pointer stand out.
    focus = lighting.hovered if isinstance(lighting.hovered, int) and len(genome.connections) > _TANGLE else None
    for row in rows:
        curve = [QPointF(x, y) for x, y in geometry.curves[row].tolist()]
        painter.setOpacity(1 if focus is None or focus in genome.connections[row].ends else 0.2)
        _paint_link(painter, genome.connections[row], curve, lighting, theme)
    painter.setOpacity(1)

    view = QRectF(painter.viewport()).adjusted(-150, -30, 150, 30)
    nodes = [
        (node, at)
        for node, xy in zip(genome.nodes, geometry.centres.tolist(), strict=True)
        if view.contains(at := QPointF(*xy))
    ]
    for node, at in nodes:
        _paint_node(painter, node, at, geometry.radius, lighting, theme)
    for node, at in nodes if geometry.radius >= 4 else ():
        _label_node(painter, node, at, geometry, lighting, theme)


def paint_key(painter: QPainter, area: QRectF, theme: Theme) -> None:
    """What the colours of knockouts mean."""
    x = area.right() - 6
    for text, colour in (("a gain", theme.green), ("a loss, ", theme.red), ("cutting it is ", theme.muted)):
        write(painter, text, x, area.bottom() - 9, colour, RIGHT)
        x -= painter.fontMetrics().horizontalAdvance(text)


def _harm(loss: float, theme: Theme) -> QColor:
    return blend(theme.faint, theme.red if loss > 0 else theme.green, math.sqrt(abs(loss)))


def _signed(value: float, theme: Theme) -> QColor:
    return theme.negative if value < 0 else theme.positive


def _strength(value: float) -> float:
    return min(abs(value), 1.0) if math.isfinite(value) else 1.0


def _paint_link(painter: QPainter, link: Connection, curve: list[QPointF], lighting: Lighting, theme: Theme) -> None:
    path = QPainterPath(curve[0])
    path.cubicTo(curve[1], curve[2], curve[3])
    loss = lighting.loss(link.ends)
    width = 1 + 4 * math.sqrt(abs(loss)) if lighting.knockouts else min(0.8 + 1.2 * math.log1p(abs(link.weight)), 4.5)
    painter.setBrush(NO_BRUSH)
    if halo := lighting.halo(link.ends, theme):
        painter.setPen(QPen(halo, width + 6))
        painter.drawPath(path)

    if not link.enabled:
        pen = QPen(see_through(theme.muted, 0.55), 1, Qt.PenStyle.DotLine)
    elif lighting.knockouts or link.ends in lighting.dead.connections:
        pen = QPen(_harm(loss, theme), width)
    else:
        carried = _strength(link.weight * lighting.values[link.source]) if link.source in lighting.values else 0.8
        pen = QPen(see_through(_signed(link.weight, theme), 0.2 + 0.7 * carried), width)
    if link.delayed and link.enabled:
        pen.setStyle(Qt.PenStyle.DashLine)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    painter.setPen(pen)
    painter.drawPath(path)

    # Only a link that runs against the flow needs an arrow to say so.
    if curve[3].x() <= curve[0].x():
        tangent = QLineF(path.pointAtPercent(0.5), path.pointAtPercent(0.52)).unitVector()
        tip, along = tangent.p1(), tangent.p2() - tangent.p1()
        side = QPointF(along.y(), -along.x()) * (2.5 + width / 2)
        painter.setPen(NO_PEN)
        painter.setBrush(pen.color())
        painter.drawPolygon(QPolygonF([tip + along * 5, tip - along * 4 + side, tip - along * 4 - side]))


def _paint_straight_links(painter: QPainter, geometry: Geometry, theme: Theme, faint: bool) -> None:
    """In batches by sign and strength, the strongest on top. Of very many, only the strongest are drawn."""
    weights, lines = geometry.diagram.weights, geometry.curves[:, ::3].reshape(-1, 4)
    order = np.argsort(np.abs(weights))[-_MOST_STRAIGHT_LINKS:]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for strength, part in zip((0.15, 0.3, 0.6), np.array_split(order, 3), strict=True):
        for sign in (-1, 0, 1):
            batch, chosen = PrimitiveArray(QLineF, 4), lines[part[np.sign(weights[part]) == sign]]
            if len(chosen):
                batch.resize(len(chosen))
                batch.ndarray()[:] = chosen
                painter.setPen(
                    QPen(
                        blend(
                            theme.paper,
                            _signed(sign, theme) if sign and not faint else theme.muted,
                            strength / (1 + faint),
                        ),
                        0,
                    )
                )
                painter.drawLines(*batch.drawargs())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _paint_node(painter: QPainter, node: Node, at: QPointF, radius: float, lighting: Lighting, theme: Theme) -> None:
    dead, value = node.id in lighting.dead.nodes, lighting.values.get(node.id)
    if halo := lighting.halo(node.id, theme):
        painter.setPen(NO_PEN)
        painter.setBrush(halo)
        painter.drawEllipse(at, radius + 4, radius + 4)
    outline = Qt.PenStyle.DotLine if dead else Qt.PenStyle.SolidLine
    painter.setPen(QPen(theme.muted if dead else theme.ink, 1, outline))
    painter.setBrush(theme.paper if value is None else blend(theme.paper, _signed(value, theme), _strength(value)))
    if lighting.knockouts:
        painter.setBrush(_harm(loss, theme) if (loss := lighting.loss(node.id)) else theme.paper)
    if node.id in lighting.clamped:
        painter.setPen(QPen(theme.ink, 2))
        painter.drawRect(QRectF(at.x() - radius, at.y() - radius, 2 * radius, 2 * radius))
    else:
        painter.drawEllipse(at, radius, radius)
    if node.note:
        painter.setPen(NO_PEN)
        painter.setBrush(theme.accent)
        painter.drawEllipse(at + QPointF(radius, -radius) * 0.8, radius / 4, radius / 4)


def _label_node(
    painter: QPainter, node: Node, at: QPointF, geometry: Geometry, lighting: Lighting, theme: Theme
) -> None:
    metrics, radius, value = painter.fontMetrics(), geometry.radius, lighting.values.get(node.id)
    name = metrics.elidedText(node.name, Qt.TextElideMode.ElideRight, _LONGEST_LABEL) if node.name else ""
    if node.kind == "hidden":
        if radius >= 9:
            caption = " ".join(filter(None, [name or str(node.id), node.activation * (node.activation != "tanh")]))
            width, height = metrics.horizontalAdvance(caption), metrics.capHeight() + 4
            backing = QRectF(at.x() - width / 2, at.y() + radius + 2, width, height)
            painter.fillRect(backing, see_through(theme.paper, 0.8))
            write(painter, caption, at.x(), backing.center().y(), theme.muted, CENTRE)
        return
    x, align = (at.x() - radius - 5, RIGHT) if node.kind == "input" else (at.x() + radius + 5, LEFT)
    lift = metrics.height() / 2 if value is not None and geometry.pitch >= 2 * metrics.height() else 0
    write(painter, name, x, at.y() - lift, theme.muted if node.id in lighting.dead.nodes else theme.ink, align)
    if lift and value is not None:
        number = f"{value:.2f}" if abs(value) < 10 else f"{value:.2g}"
        write(painter, number.replace("-", "−"), x, at.y() + lift, theme.muted, align)
