"""The slider that scrubs through an episode, with a fork's ticks marked on it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider, QStyle

from quale_core.analysis.fork import Forked
from quale_gui.drawing import stroke
from quale_gui.models.player import Player
from quale_gui.theme import theme_of


class Timeline(QSlider):
    def __init__(self, player: Player) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._player = player
        self.setToolTip("Scrub through the episode")
        self.setMinimumSize(90, 24)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        player.simulated.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not (self._player.outcome and isinstance(recording := self._player.outcome.recording, Forked)):
            return
        handle, theme = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength), theme_of(self)
        with QPainter(self) as painter:
            for tick, colour in ((recording.fork.tick, theme.accent), (recording.outputs_part, theme.red)):
                if tick is not None:
                    x = handle / 2 + (self.width() - handle) * min(tick / max(self.maximum(), 1), 1)
                    stroke(painter, QPen(colour, 2), x, 0, x, self.height())
