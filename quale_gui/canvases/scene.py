"""What a canvas is given to draw."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from quale_core.analysis.fork import Forked
from quale_core.runs.playback import Frame, Recording
from quale_gui.models.crowd import Others
from quale_gui.theme import Theme


class Look(NamedTuple):
    """How the user has chosen to see an arena."""

    zoom: float
    pan: QPointF
    heat: bool  # shade the cells by their visits
    species: tuple[int, ...]  # by founder


class Scene(NamedTuple):
    """Until the engine has compiled, there is no recording, and an arena has no state either."""

    frame: Frame
    recording: Recording | None
    others: Others | None
    look: Look

    @property
    def ghost(self) -> Scene | None:
        """The original of a fork, at the same tick."""
        if not isinstance(self.recording, Forked):
            return None
        return self._replace(frame=self.recording.ghost.frame(self.frame.tick), recording=self.recording.ghost)


class Canvas(NamedTuple):
    draw: Callable[..., None]  # takes a Sheet, its own kind of world, and a Scene
    ticks_per_second: int


class Sheet(NamedTuple):
    painter: QPainter
    area: QRectF
    theme: Theme
