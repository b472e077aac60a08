"""A table's predictions against its targets."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPen

from quale_core.analysis.fork import Forked
from quale_core.worlds.table.world import TableWorld
from quale_gui.canvases.scene import Scene, Sheet
from quale_gui.drawing import CENTRE, NO_BRUSH, NO_PEN, RIGHT, Scale, stroke, write
from quale_gui.theme import see_through

_MOST_ROWS = 300
_MOST_OUTPUTS = 6


def draw_table(sheet: Sheet, world: TableWorld, scene: Scene) -> None:
    painter, area, theme = sheet
    targets = world.table.targets
    low, high = min(targets.min(), -1), max(targets.max(), 1)
    x = Scale(-0.5, len(targets) - 0.5, area.left() + 48, area.right() - 12)
    y = Scale(low - (high - low) * 0.08, high + (high - low) * 0.08, area.bottom() - 42, area.top() + 28)
    for value in y.round_values(30):
        stroke(painter, theme.faint, x.start, y(value), x.end, y(value))
        write(painter, f"{value:g}", x.start - 6, y(value), theme.muted, RIGHT)
    _draw_row_labels(sheet, world, x, y.start + 12)
    write(painter, "○ target    ● prediction", x.end, area.top() + 12, theme.muted, RIGHT)

    shown = scene.frame.tick - 1
    if shown >= 0:
        band = QRectF(QPointF(x(shown - 0.5), y.end), QPointF(x(shown + 0.5) + 1, y.start))
        painter.fillRect(band, see_through(theme.accent, 0.15))
    if not scene.recording:
        return
    recording, radius = scene.recording, min(max(x.factor / 4, 2.5), 7)
    if shown >= 0:
        output, name = scene.frame.values[recording.output_ids[0]], world.ports.outputs[0]
        status = f"row {shown + 1}: {name:.20} = {output:.3f}, target {targets[shown, 0]:.3g}"
        write(painter, status, area.left() + 8, area.top() + 12, theme.ink)

    some = slice(None, None, len(recording.sampled_ticks) // _MOST_ROWS + 1)
    rows = (recording.sampled_ticks[some] - 1).astype(int)
    for column, id in enumerate(recording.output_ids[:_MOST_OUTPUTS]):
        predictions = y.of_all(np.clip(recording.node_samples(id)[some], y.low, y.high))
        if isinstance(recording, Forked):
            painter.setPen(NO_PEN)
            painter.setBrush(see_through(theme.accent, 0.45))
            for row, was in zip(rows.tolist(), y.of_all(recording.ghost.node_samples(id)[some]), strict=False):
                painter.drawEllipse(QPointF(x(row), was), radius * 1.2, radius * 1.2)
        for row, prediction in zip(rows.tolist(), predictions.tolist(), strict=True):
            target = y(targets[row, column])
            stroke(painter, QPen(theme.red, 1.2), x(row), target, x(row), prediction)
            painter.setPen(QPen(theme.ink, 1.2))
            painter.setBrush(NO_BRUSH)
            painter.drawEllipse(QPointF(x(row), target), radius, radius)
            painter.setPen(NO_PEN)
            painter.setBrush(theme.nth(column))
            painter.drawEllipse(QPointF(x(row), prediction), radius * 0.7, radius * 0.7)


def _draw_row_labels(sheet: Sheet, world: TableWorld, x: Scale, y: float) -> None:
    """Rows go by their inputs where those are few, and else by number."""
    painter, _, theme = sheet
    inputs, by_inputs = world.table.inputs, len(world.ports.sensors) <= 3
    for row in range(0, len(inputs), int((44 * inputs.shape[1] if by_inputs else 64) // x.factor) + 1):
        label = ", ".join(f"{value:.3g}" for value in inputs[row]) if by_inputs else f"{row + 1:,}"
        write(painter, label, x(row), y, theme.muted, CENTRE)
    title = ", ".join(name[:20] for name in world.ports.sensors) if by_inputs else "row"
    write(painter, title, (x.start + x.end) / 2, y + 18, theme.muted, CENTRE)
