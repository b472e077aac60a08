"""An arena: its food and water, its organisms, and the watched one's trail and senses."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from quale_core.worlds.arena.state import BODY, FOOD, POISON, WATER, Arenas, Body
from quale_core.worlds.arena.world import ArenaWorld
from quale_gui.canvases.scene import Scene, Sheet
from quale_gui.drawing import NO_BRUSH, NO_PEN, polyline, stroke, write
from quale_gui.theme import Theme, blend, see_through

_PANEL = 150
_SMALLEST_SHAPES = 7  # pixels to a cell, below which a cell is just a colour
_TRAIL_TICKS = 40


class Board(NamedTuple):
    """Where an arena lies on the sheet. North is up."""

    window: QRectF  # what shows of it
    corner: QPointF  # its south-west one
    cell: float

    def centre(self, x: float, y: float) -> QPointF:
        return self.corner + QPointF(x + 0.5, -y - 0.5) * self.cell

    def cell_at(self, point: QPointF) -> tuple[int, int]:
        return math.floor((point.x() - self.corner.x()) / self.cell), math.floor(
            (self.corner.y() - point.y()) / self.cell
        )


def board_of(area: QRectF, world: ArenaWorld, zoom: float, pan: QPointF) -> Board:
    window, ground = area.adjusted(8, 8, -_PANEL - 8, -8), world.ground
    cell = min(window.width() / ground.width, window.height() / ground.height) * zoom
    return Board(window, window.center() + pan + QPointF(-ground.width, ground.height) * cell / 2, cell)


def draw_grid(sheet: Sheet, world: ArenaWorld, scene: Scene) -> None:
    painter, area, theme = sheet
    if scene.frame.state is None:
        return
    state: Arenas = scene.frame.state
    board = board_of(area, world, scene.look.zoom, scene.look.pan)
    (west, north), (east, south) = board.cell_at(board.window.topLeft()), board.cell_at(board.window.bottomRight())
    columns = slice(max(west, 0), max(min(east + 1, world.ground.width), 0))
    rows = slice(max(south, 0), max(min(north + 1, world.ground.height), 0))
    living = state.bodies[state.order[0, : state.arenas["living"][0]]]
    row = world.row_of(state, scene.recording.staging.agent) if scene.recording else None

    painter.save()
    painter.setClipRect(board.window.adjusted(-1, -1, 1, 1))
    _draw_cells(sheet, board, state, scene, rows, columns)
    if board.cell >= _SMALLEST_SHAPES:
        _draw_items(sheet, board, state, rows, columns)
        seen = (living["x"] >= west) & (living["x"] <= east) & (living["y"] >= south) & (living["y"] <= north)
        for body in living[seen]:
            _draw_body(painter, board, body, _colour_of(body.founder, scene, theme), theme)
    painter.setPen(QPen(theme.muted, 1.5))
    painter.setBrush(NO_BRUSH)
    painter.drawRect(
        QRectF(board.centre(-0.5, world.ground.height - 0.5), board.centre(world.ground.width - 0.5, -0.5))
    )
    if ghost := scene.ghost:
        _draw_ghost(sheet, board, world, ghost)
    if row is not None:
        _draw_watched(sheet, board, world, scene, state.bodies[row])
    painter.restore()
    _draw_panel(sheet, world, scene, None if row is None else state.bodies[row])


def _colour_of(founder: int, scene: Scene, theme: Theme) -> QColor:
    return theme.nth(scene.look.species[founder] if founder < len(scene.look.species) else 0)


def _draw_cells(sheet: Sheet, board: Board, state: Arenas, scene: Scene, rows: slice, columns: slice) -> None:
    """As one image, so that its cost does not depend on what the arena holds."""
    painter, _, theme = sheet
    cells = state.cells[0, rows, columns]
    if not cells.size:
        return
    pixels = np.full(cells.shape, blend(theme.paper, theme.faint, 0.2).rgb(), np.uint32)
    if scene.look.heat:
        shades = np.array([blend(theme.paper, theme.muted, 0.022 * step).rgb() for step in range(24)], np.uint32)
        heat = np.sqrt(state.visits[0, rows, columns] / state.visits.max(initial=1))
        pixels = shades[np.ceil(heat * 23).astype(int)]
    if board.cell < _SMALLEST_SHAPES:
        for content, colour in ((FOOD, theme.green), (POISON, theme.red), (WATER, theme.positive), (BODY, theme.ink)):
            pixels[cells == content] = colour.rgb()
    flipped = np.ascontiguousarray(pixels[::-1])
    image = QImage(flipped.data, cells.shape[1], cells.shape[0], QImage.Format.Format_RGB32)
    corners = board.centre(columns.start - 0.5, rows.stop - 0.5), board.centre(columns.stop - 0.5, rows.start - 0.5)
    painter.drawImage(QRectF(*corners), image.copy())


def _draw_items(sheet: Sheet, board: Board, state: Arenas, rows: slice, columns: slice) -> None:
    cells = state.cells[0, rows, columns]
    for y, x in np.argwhere(cells >= FOOD).tolist():
        _draw_item(sheet, board.centre(x + columns.start, y + rows.start), board.cell * 0.27, cells[y, x])


def _draw_item(sheet: Sheet, at: QPointF, radius: float, content: int) -> None:
    """Food is a disc, poison a cross and water a square."""
    painter, _, theme = sheet
    if content == POISON:
        for slope in (-radius, radius):
            stroke(
                painter, QPen(theme.red, radius * 0.7), at.x() - radius, at.y() - slope, at.x() + radius, at.y() + slope
            )
    elif content == WATER:
        painter.fillRect(QRectF(at.x() - radius, at.y() - radius, 2 * radius, 2 * radius), theme.nth(4))
    else:
        painter.setPen(NO_PEN)
        painter.setBrush(theme.green)
        painter.drawEllipse(at, radius, radius)


def _draw_body(painter: QPainter, board: Board, body: Body, colour: QColor, theme: Theme) -> None:
    """An arrowhead that faces its way, and pales as its reserves run out."""
    at, ahead = board.centre(body.x, body.y), QPointF(body.east, -body.north) * board.cell * 0.44
    side = QPointF(ahead.y(), -ahead.x()) * 0.85
    painter.setPen(colour)
    painter.setBrush(blend(theme.paper, colour, min(max(min(body.energy, body.water) * 1.3, 0), 1)))
    painter.drawPolygon(QPolygonF([at + ahead, at - ahead + side, at - ahead * 0.45, at - ahead - side]))


def _draw_ghost(sheet: Sheet, board: Board, world: ArenaWorld, ghost: Scene) -> None:
    """Where the watched organism would be without the fork."""
    painter, _, theme = sheet
    if ghost.recording and (row := world.row_of(ghost.frame.state, ghost.recording.staging.agent)) is not None:
        painter.setOpacity(0.55)
        _draw_trail(painter, board, ghost, QPen(theme.ink, 1.5, Qt.PenStyle.DotLine))
        _draw_body(painter, board, ghost.frame.state.bodies[row], theme.accent, theme)
        painter.setOpacity(1)


def _draw_trail(painter: QPainter, board: Board, scene: Scene, pen: QPen) -> None:
    assert scene.recording
    ticks = scene.recording.sampled_ticks
    recent = (ticks <= scene.frame.tick) & (ticks > scene.frame.tick - _TRAIL_TICKS)
    xs, ys = (scene.recording.column_samples(name)[recent] for name in ("cell_x", "cell_y"))
    origin = board.centre(0, 0)
    painter.setPen(pen)
    painter.drawPolyline(polyline(origin.x() + xs * board.cell, origin.y() - ys * board.cell))


def _draw_watched(sheet: Sheet, board: Board, world: ArenaWorld, scene: Scene, body: Body) -> None:
    (painter, _, theme), at = sheet, board.centre(body.x, body.y)
    _draw_trail(painter, board, scene, QPen(see_through(theme.accent, 0.7), 2))
    painter.setBrush(NO_BRUSH)
    painter.setPen(QPen(theme.accent, 2))
    painter.drawEllipse(at, max(board.cell * 0.7, 5), max(board.cell * 0.7, 5))
    if world.sight < max(world.ground.width, world.ground.height):
        reach = (world.sight + 0.5) * board.cell
        painter.setPen(QPen(theme.accent, 1, Qt.PenStyle.DashLine))
        window = QRectF(at.x() - reach, at.y() - reach, 2 * reach, 2 * reach)
        (painter.drawRect if world.kind == "grid" else painter.drawEllipse)(window)


def _draw_panel(sheet: Sheet, world: ArenaWorld, scene: Scene, body: Body | None) -> None:
    painter, area, theme = sheet
    state, left, step = scene.frame.state, area.right() - _PANEL + 4, painter.fontMetrics().height() + 3
    y = area.top() + 16
    write(painter, f"{state.arenas['living'][0]:,} alive", left, y, theme.ink)
    for content, name in ((FOOD, "food"), (POISON, "poison"), (WATER, "water")):
        if (count := np.count_nonzero(state.cells == content)) or content == FOOD:
            y += step
            _draw_item(sheet, QPointF(left + 5, y), 4, content)
            write(painter, f"{count:,} {name}", left + 15, y, theme.ink)
    if not scene.recording:
        return
    y += step * 1.6
    write(painter, f"Organism {scene.recording.staging.agent}", left, y, theme.accent)
    if body is None:
        lines = ["is dead" if scene.recording.staging.agent < state.arenas["born"][0] else "is not yet born"]
    else:
        needs = [f"hunger {1 - body.energy:.2f}", f"thirst {1 - body.water:.2f}"]
        lines = [f"age {body.age:,}", *([f"energy {body.energy:.2f}"] if world.kind == "grid" else needs)]
        lines += [f"chose {world.ports.outputs[body.action]}"] if body.age else []
    for index, text in enumerate(lines, 1):
        write(painter, text, left, y + step * index, theme.ink)
