"""Each sensor and output: its value now, and its course over the episode."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPixmap

from quale_core.analysis.fork import Forked
from quale_core.genome.genome import Node
from quale_gui.drawing import CENTRE, RIGHT, Drawing, Scale, polyline, stroke, write
from quale_gui.models.player import Player
from quale_gui.plots import thinning
from quale_gui.theme import Theme, see_through

_MOST_ROWS = 64
_FEW_TICKS = 100
_NAMES, _VALUES = 124, 48  # widths


class SignalsView(Drawing):
    """A click or a drag goes to that tick."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self._rows: list[tuple[Node, np.ndarray, np.ndarray]] = []  # with its ticks and values
        self._drawn = QPixmap()
        self._drawn_for: object = None
        player.simulated.connect(self._sample)
        player.ticked.connect(self.update)

    def draw(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        outcome, frame = self._player.outcome, self._player.frame
        if not (outcome and frame):
            return
        axis = 0 if painter.device() is self else 36  # a figure has no slider to tell the ticks by
        x, height = self._ticks_across(area), min((area.height() - axis) / len(self._rows), 48)
        if axis:
            self._draw_courses(painter, area, theme, height)
        else:
            painter.drawPixmap(0, 0, self._courses(theme, height))
        for row, (node, _, _) in enumerate(self._rows):
            value = f"{frame.values[node.id]:.3f}"[:7] if frame.values else "–"
            write(painter, value, x.start - 8, area.top() + (row + 0.5) * height, theme.muted, RIGHT)
        bottom = area.top() + height * len(self._rows)
        if isinstance(forked := outcome.recording, Forked) and forked.outputs_part:
            stroke(painter, theme.red, x(forked.outputs_part), area.top(), x(forked.outputs_part), bottom)
        stroke(painter, theme.ink, x(frame.tick), area.top(), x(frame.tick), bottom)
        if axis:
            for tick in x.round_values(max(70, x.factor)):
                stroke(painter, theme.muted, x(tick), bottom, x(tick), bottom + 4)
                write(
                    painter,
                    f"{tick:,.0f}",
                    x(tick),
                    bottom + 12,
                    theme.muted,
                    CENTRE if x(tick) < x.end - 20 else RIGHT,
                )
            write(painter, "tick (each row has its own scale)", (x.start + x.end) / 2, bottom + 28, theme.muted, CENTRE)

    def _courses(self, theme: Theme, height: float) -> QPixmap:
        """What is the same in every tick, drawn once."""
        ratio = self.devicePixelRatioF()
        if self._drawn_for != (key := (self.size(), ratio, theme)):
            self._drawn_for, self._drawn = key, QPixmap(self.size() * ratio)
            self._drawn.setDevicePixelRatio(ratio)
            self._drawn.fill(theme.paper)
            with QPainter(self._drawn) as painter:
                painter.setFont(self.font())
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw_courses(painter, QRectF(self.rect()), theme, height)
        return self._drawn

    def _draw_courses(self, painter: QPainter, area: QRectF, theme: Theme, height: float) -> None:
        x = self._ticks_across(area)
        for row, (node, ticks, values) in enumerate(self._rows):
            top = area.top() + row * height
            if row % 2:
                painter.fillRect(QRectF(area.left(), top, area.width(), height), see_through(theme.faint, 0.25))
            name = painter.fontMetrics().elidedText(node.name, Qt.TextElideMode.ElideRight, _NAMES - 8)
            write(painter, name, area.left() + 6, top + height / 2, theme.ink)
            low, high = (values.min(), values.max()) if len(values) else (0, 0)
            y = Scale(*((low, high) if high > low else (low - 1, low + 1)), top + height - 3, top + 3)
            painter.setPen(theme.positive if node.kind == "input" else theme.accent)
            painter.drawPolyline(polyline(x.of_all(ticks), y.of_all(values)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = self._ticks_across(QRectF(self.rect()))
        if event.buttons() & Qt.MouseButton.LeftButton and event.position().x() >= x.start - 4:
            self._player.seek(round((event.position().x() - x.start) / x.factor))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _ticks_across(self, area: QRectF) -> Scale:
        left = area.left() + _NAMES + _VALUES
        return Scale(0, self._player.length, left, max(area.right() - 8, left + 10))

    def _sample(self) -> None:
        self._rows, self._drawn_for = [], None
        if outcome := self._player.outcome:
            recording, ticks = outcome.recording, outcome.recording.sampled_ticks
            for id in recording.sensor_ids[:_MOST_ROWS] + recording.output_ids[:_MOST_ROWS]:
                values = np.nan_to_num(recording.node_samples(id)).clip(-1e100, 1e100)
                samples, values = thinning.line(values, thinning.bins(0, len(ticks)))
                at = ticks[samples.astype(int)]
                if len(ticks) <= _FEW_TICKS:  # each tick is a level stretch
                    at, values = np.column_stack([at - 1, at]).ravel(), values.repeat(2)
                self._rows.append((recording.genome.node[id], at, values))
        self.setMinimumHeight(len(self._rows) * (self.fontMetrics().height() + 2))
