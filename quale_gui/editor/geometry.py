"""A laid-out genome in pixels, and what lies under the pointer."""

import math
from collections import Counter
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from quale_core.genome.edits import Gene
from quale_core.genome.genome import Genome
from quale_core.jit.records import Floats, Ints
from quale_gui.editor.layout import Place, Places

MOST_CURVES = 400  # links beyond this many are drawn straight and thin
_REACH = 5
_MOST_ZOOM = 200
_MOST_DETOUR_CHECKS = 3000  # links times nodes


class Viewport(NamedTuple):
    zoom: float = 1.0
    pan: QPointF = QPointF()

    def zoomed(self, factor: float, point: QPointF) -> Viewport:
        """What is at the point stays there. Zooming all the way out fits the graph again."""
        zoom = min(self.zoom * factor, _MOST_ZOOM)
        return Viewport(zoom, point - (point - self.pan) * (zoom / self.zoom)) if zoom > 1 else Viewport()


class Diagram:
    """A genome with its layout, as arrays in the order of its nodes and connections."""

    def __init__(self, genome: Genome, places: Places) -> None:
        self.genome, self.places = genome, places
        self.row = row = {node.id: index for index, node in enumerate(genome.nodes)}
        self.points = np.array([node.position or places[node.id] for node in genome.nodes]).reshape(-1, 2)
        self.ends = np.array([(row[c.source], row[c.target]) for c in genome.connections], int).reshape(-1, 2)
        self.weights = np.array([connection.weight * connection.enabled for connection in genome.connections])

        placed = np.array([node.position is not None for node in genome.nodes], bool)
        if ((own := self.points[placed] / 2) < 0).any() or (own > 0.5).any():  # a file may use any units
            low, high = own.min(axis=0), own.max(axis=0)
            self.points[placed] = np.where(high > low, (own - low) / np.where(high > low, high - low, 1), 0.5)
        counts, spread = Counter(x for x, _ in places.values()), math.ceil(math.sqrt(2 * placed.sum()))
        self.columns, self.tallest = max(len(counts), spread), max(*counts.values(), spread, 1)

    def has_shape_of(self, genome: Genome) -> bool:
        """Whether this layout suits that genome too."""
        return _shape(self.genome) == _shape(genome)


def _shape(genome: Genome) -> object:
    nodes = [(node.id, node.kind, node.position is None) for node in genome.nodes]
    return nodes, [(link.source, link.target, link.enabled, link.delayed) for link in genome.connections]


class Geometry(NamedTuple):
    diagram: Diagram
    square: QRectF  # where the layout's unit square lies
    centres: Floats  # by node
    radius: float
    pitch: float  # between the nodes of the tallest column
    room: float  # between nodes, either way
    curves: Floats  # by connection: the four points of a cubic Bézier curve

    def centre(self, id: int) -> QPointF:
        return QPointF(*self.centres[self.diagram.row[id]])

    def place_at(self, point: QPointF) -> Place:
        offset = point - self.square.topLeft()
        x, y = offset.x() / self.square.width(), offset.y() / self.square.height()
        return round(min(max(x, 0.0), 1.0), 5), round(min(max(y, 0.03), 0.97), 5)

    def node_at(self, point: QPointF) -> int | None:
        gaps = np.hypot(*(self.centres - (point.x(), point.y())).T)
        return self.diagram.genome.nodes[int(gaps.argmin())].id if len(gaps) and gaps.min() <= self.radius + 3 else None

    def gene_at(self, point: QPointF) -> Gene | None:
        if (id := self.node_at(point)) is not None:
            return id
        gaps = self._gaps_to_curves(np.array([point.x(), point.y()]))
        return self.diagram.genome.connections[int(gaps.argmin())].ends if len(gaps) and gaps.min() <= _REACH else None

    def genes_in(self, area: QRectF) -> set[Gene]:
        """The nodes in the area, and the links whose middles are."""

        def inside(points: Floats) -> Any:
            return ((points >= area.topLeft().toTuple()) & (points <= area.bottomRight().toTuple())).all(axis=1)

        genome, middles = self.diagram.genome, self.points_along(np.array([0.5]))[:, 0]
        return {*compress(genome.node, inside(self.centres)), *compress(genome.connection, inside(middles))}

    def points_along(self, shares: Floats) -> Floats:
        """By connection and share."""
        return _points_along(self.curves, shares)

    def _gaps_to_curves(self, spot: Floats) -> Floats:
        points = self.points_along(np.linspace(0, 1, 17 if len(self.curves) <= MOST_CURVES else 2))
        start, step = points[:, :-1], np.diff(points, axis=1)
        share = (((spot - start) * step).sum(-1) / ((step**2).sum(-1) + 1e-9)).clip(0, 1)
        gaps: Floats = np.linalg.norm(start + share[..., None] * step - spot, axis=-1).min(axis=1)
        return gaps


def _points_along(curves: Floats, shares: Floats) -> Floats:
    rest = 1 - shares
    points: Floats = np.array([rest**3, 3 * rest**2 * shares, 3 * rest * shares**2, shares**3]).T @ curves
    return points


def _around_nodes(curves: Floats, centres: Floats, ends: Ints, radius: float, square: QRectF) -> Floats:
    """Bend each link as little as clears the nodes in its way, or it would seem to end at them."""
    bends = radius * np.array([0, -2, 2, -4, 4, -6, 6])[:, None, None, None] * [(0, 0), (0, 1), (0, 1), (0, 0)]
    options = curves + bends
    points = _points_along(options, np.linspace(0.05, 0.95, 24)) @ (1, 1j)
    gaps = np.abs(points[..., None] - centres @ (1, 1j)).min(axis=2)
    gaps[:, np.arange(len(ends))[:, None], ends] = np.inf
    gaps[1:][(points.imag[1:].min(axis=2) < square.top()) | (points.imag[1:].max(axis=2) > square.bottom())] = 0
    chosen: Floats = options[gaps.min(axis=2, initial=1.5 * radius).argmax(axis=0), np.arange(len(curves))]
    return chosen


@lru_cache(maxsize=2)
def geometry_of(diagram: Diagram, *corner_and_size: float) -> Geometry:
    square = QRectF(*corner_and_size)
    centres = diagram.points * (square.width(), square.height()) + (square.left(), square.top())
    pitch = square.height() / diagram.tallest
    room = min(pitch, square.width() / max(diagram.columns - 1, 1))
    radius = min(max(room * 0.36, 2.0), 11.0)
    source, target = centres[diagram.ends[:, 0]], centres[diagram.ends[:, 1]]
    across, down = (target - source).T

    # A link leaves to the right and arrives from the left.
    rim, reach = np.array([radius, 0]), np.outer(across - 2 * radius, (0.45, 0))
    onward = np.stack([source + rim, source + rim + reach, target - rim - reach, target - rim], axis=1)
    # One that runs back bows upward, one within a column to the left, clear of the labels, and a loop stands up.
    bow = np.where((across == 0)[:, None], np.outer(np.abs(down) * 0.2 + 2 * radius, (-1, 0)), (0, -3.5 * radius))
    third = (target - source) / 3
    back = np.stack([source, source + third + bow, target - third + bow, target], axis=1)
    loop = source[:, None] + radius * np.array([(0, 0), (2.5, -3.8), (-2.5, -3.8), (0, 0)])
    curves = np.select(
        [each[:, None, None] for each in (across > 0, (across == 0) & (down == 0))], [onward, loop], back
    )
    if len(curves) * len(centres) <= _MOST_DETOUR_CHECKS:
        curves = _around_nodes(curves, centres, diagram.ends, radius, square)
    return Geometry(diagram, square, centres, radius, pitch, room, curves)
