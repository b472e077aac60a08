"""What a canvas is given to draw."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from quale_core.runs.playback import Frame, Recording
from quale_gui.models.crowd import Others
from quale_gui.theme import Theme


class Scene(NamedTuple):
    """Until the engine has compiled, there is a world at its start but no recording of it."""

    frame: Frame
    recording: Recording | None
    others: Others | None


class Canvas(NamedTuple):
    draw: Callable[..., None]  # takes a Sheet, its own kind of world, and a Scene
    ticks_per_second: int


class Sheet(NamedTuple):
    painter: QPainter
    area: QRectF
    theme: Theme
