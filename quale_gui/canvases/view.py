"""The widget that shows the selection's world on the canvas made for it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent

from quale_core.runs.playback import Frame, Stroke
from quale_core.worlds.arena.state import FOOD
from quale_core.worlds.arena.world import ArenaWorld
from quale_gui.canvases.grid import Board, board_of, draw_grid
from quale_gui.canvases.own import draw_own
from quale_gui.canvases.pictures import Pictures
from quale_gui.canvases.poles import draw_poles
from quale_gui.canvases.scene import Canvas, Look, Scene, Sheet
from quale_gui.canvases.table import draw_table
from quale_gui.canvases.track import draw_track
from quale_gui.docks.signals import SignalsView
from quale_gui.drawing import Drawing
from quale_gui.models.workbench import Workbench
from quale_gui.theme import Theme

_REACH = 6  # pixels

CANVASES = {
    "rail": Canvas(draw_track, ticks_per_second=50),
    "grid": Canvas(draw_grid, ticks_per_second=10),
    "survival": Canvas(draw_grid, ticks_per_second=10),
    "table": Canvas(draw_table, ticks_per_second=2),
    "poles": Canvas(draw_poles, ticks_per_second=50),
}


class WorldView(Drawing):
    """In an arena, a click picks an organism and a drag pans; with `painting`, they add and remove food."""

    organism_clicked = Signal(int, int)  # its founder and its id

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._kind = ""
        self._zoom, self._pan, self._heat = 1.0, QPointF(), False
        self._painting = False
        self._pointer = QPointF()
        self._adds_food = True
        self.pictures = Pictures(self, bench)
        signals = SignalsView(bench.player)
        signals.setParent(self)
        signals.hide()
        own = partial(draw_own, pictures=self.pictures, signals=signals)
        self._canvases = CANVASES | {"python": Canvas(own, ticks_per_second=25), "gymnasium": Canvas(own, 50)}
        self.pictures.changed.connect(self.update)
        self.setMinimumSize(360, 150)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        bench.player.ticked.connect(self.update)
        bench.player.simulated.connect(self.update)
        bench.crowd.changed.connect(self.update)
        bench.selection.changed.connect(self._suit_the_world)
        self._suit_the_world()

    def draw(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        player, selection = self._bench.player, self._bench.selection
        look = Look(self._zoom, self._pan, self._heat, player.outcome.subject.company.species if player.outcome else ())
        if player.outcome and player.frame:
            recording = player.outcome.recording
            world, scene = recording.world, Scene(player.frame, recording, self._bench.crowd.others, look)
        else:
            world = selection.subject.stage.world
            start = None if world.is_arena else world.start(np.array([selection.scenarios[selection.scenario]]))
            scene = Scene(Frame(0, start, {}, np.zeros(0)), None, None, look)
        self._canvases[world.kind].draw(Sheet(painter, area, theme), world, scene)

    def show_heat(self, shown: bool) -> None:
        self._heat = shown
        self.update()

    def set_painting(self, painting: bool) -> None:
        self._painting = painting
        self.setCursor(Qt.CursorShape.CrossCursor if painting else Qt.CursorShape.ArrowCursor)

    def board(self) -> Board | None:
        world = self._bench.player.outcome.recording.world if self._bench.player.outcome else None
        return board_of(QRectF(self.rect()), world, self._zoom, self._pan) if isinstance(world, ArenaWorld) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        board, frame, self._pointer = self.board(), self._bench.player.frame, event.position()
        if not (
            board and frame and event.button() == Qt.MouseButton.LeftButton and board.window.contains(self._pointer)
        ):
            return
        (x, y), state = board.cell_at(self._pointer), frame.state
        if self._painting:
            # A stroke that starts on food erases.
            self._adds_food = not (state.cells[0, max(y, 0) : y + 1, max(x, 0) : x + 1] >= FOOD).any()
            self.mouseMoveEvent(event)
            return
        living = state.bodies[state.order[0, : state.arenas["living"][0]]]
        gaps = np.hypot(living["x"] - x, living["y"] - y) * board.cell
        if len(gaps) and gaps.min() < _REACH:
            self.organism_clicked.emit(int(living["founder"][gaps.argmin()]), int(living["id"][gaps.argmin()]))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (board := self.board()) or not event.buttons() & Qt.MouseButton.LeftButton:
            return
        if self._painting and board.window.contains(event.position()):
            self._bench.player.pause()
            self._bench.selection.paint(
                Stroke(self._bench.player.tick, *board.cell_at(event.position()), self._adds_food)
            )
        elif self._zoom > 1:
            self._pan += event.position() - self._pointer
            self.update()
        self._pointer = event.position()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if board := self.board():
            zoom = min(max(self._zoom * 1.0015 ** event.angleDelta().y(), 1), max(self._zoom * 80 / board.cell, 1))
            pointer = event.position() - board.window.center()
            self._zoom, self._pan = (
                zoom,
                pointer - (pointer - self._pan) * (zoom / self._zoom) if zoom > 1 else QPointF(),
            )
            self.update()

    def _suit_the_world(self) -> None:
        if (kind := self._bench.selection.subject.stage.world.kind) != self._kind:
            self._kind, self._zoom, self._pan = kind, 1.0, QPointF()
            self._bench.player.set_speed(self._canvases[kind].ticks_per_second)
            self.update()
