"""The widget that shows the selection's world on the canvas made for it."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from quale_core.runs.playback import Frame
from quale_gui.canvases.poles import draw_poles
from quale_gui.canvases.scene import Canvas, Scene, Sheet
from quale_gui.canvases.table import draw_table
from quale_gui.canvases.track import draw_track
from quale_gui.drawing import Drawing
from quale_gui.models.workbench import Workbench
from quale_gui.theme import Theme

CANVASES = {
    "rail": Canvas(draw_track, ticks_per_second=50),
    "table": Canvas(draw_table, ticks_per_second=2),
    "poles": Canvas(draw_poles, ticks_per_second=50),
}


class WorldView(Drawing):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._kind = ""
        self.setMinimumSize(360, 150)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        bench.player.ticked.connect(self.update)
        bench.crowd.changed.connect(self.update)
        bench.selection.changed.connect(self._suit_the_world)
        self._suit_the_world()

    def draw(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        player, selection = self._bench.player, self._bench.selection
        if player.outcome and player.frame:
            recording = player.outcome.recording
            world, scene = recording.world, Scene(player.frame, recording, self._bench.crowd.others)
        else:
            world = selection.subject.stage.world
            start = world.start(np.array([selection.scenarios[selection.scenario]]))
            scene = Scene(Frame(0, start, {}, np.zeros(0)), None, None)
        CANVASES[world.kind].draw(Sheet(painter, area, theme), world, scene)

    def _suit_the_world(self) -> None:
        if (kind := self._bench.selection.subject.stage.world.kind) != self._kind:
            self._kind = kind
            self._bench.player.set_speed(CANVASES[kind].ticks_per_second)
            self.update()
