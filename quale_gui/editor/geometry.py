"""A laid-out genome in pixels, and what lies under the pointer."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from quale_core.genome.genome import Genome
from quale_core.jit.records import Floats
from quale_gui.editor.layout import Places
from quale_gui.models.selection import Gene

MOST_CURVES = 400  # links beyond this many are drawn straight and thin
_REACH = 5


class Diagram:
    """A genome with its layout, as arrays in the order of its nodes and connections."""

    def __init__(self, genome: Genome, places: Places) -> None:
        self.genome, self.places = genome, places
        row = {node.id: index for index, node in enumerate(genome.nodes)}
        self.points = np.array([places[id] for id in row]).reshape(-1, 2)
        self.ends = np.array([(row[c.source], row[c.target]) for c in genome.connections], int).reshape(-1, 2)
        self.weights = np.array([connection.weight * connection.enabled for connection in genome.connections])
        self.columns, counts = np.unique(self.points[:, 0], return_counts=True)
        self.tallest = int(counts.max(initial=1))


class Geometry(NamedTuple):
    diagram: Diagram
    centres: Floats  # by node
    radius: float
    pitch: float  # between the nodes of the tallest column
    curves: Floats  # by connection: the four points of a cubic Bézier curve

    def gene_at(self, point: QPointF) -> Gene | None:
        genome, spot = self.diagram.genome, np.array([point.x(), point.y()])
        gaps = np.hypot(*(self.centres - spot).T)
        if len(gaps) and gaps.min() <= self.radius + 3:
            return genome.nodes[int(gaps.argmin())].id
        gaps = self._gaps_to_curves(spot)
        return genome.connections[int(gaps.argmin())].ends if len(gaps) and gaps.min() <= _REACH else None

    def points_along(self, shares: Floats) -> Floats:
        """By connection and share."""
        rest = 1 - shares
        points: Floats = np.array([rest**3, 3 * rest**2 * shares, 3 * rest * shares**2, shares**3]).T @ self.curves
        return points

    def _gaps_to_curves(self, spot: Floats) -> Floats:
        points = self.points_along(np.linspace(0, 1, 17 if len(self.curves) <= MOST_CURVES else 2))
        start, step = points[:, :-1], np.diff(points, axis=1)
        share = (((spot - start) * step).sum(-1) / ((step**2).sum(-1) + 1e-9)).clip(0, 1)
        gaps: Floats = np.linalg.norm(start + share[..., None] * step - spot, axis=-1).min(axis=1)
        return gaps


def geometry_of(diagram: Diagram, square: QRectF) -> Geometry:
    """`square` is where the layout's unit square lies."""
    centres = diagram.points * (square.width(), square.height()) + (square.left(), square.top())
    pitch = square.height() / diagram.tallest
    room = min(pitch, square.width() / max(len(diagram.columns) - 1, 1))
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
    return Geometry(diagram, centres, radius, pitch, curves)
