"""The train's speed over distance, against the limits."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from quale_core.analysis.fork import Forked
from quale_core.jit.records import Floats
from quale_core.runs.playback import Recording
from quale_core.worlds.rail.world import RailWorld
from quale_gui.canvases.scene import Scene, Sheet
from quale_gui.drawing import CENTRE, NO_PEN, RIGHT, Scale, polyline, stroke, write
from quale_gui.theme import see_through


def draw_speed_chart(sheet: Sheet, world: RailWorld, scene: Scene, x: Scale) -> None:
    painter, area, theme = sheet
    line = world.line
    y = Scale(0, line.top_speed * 1.08, area.bottom(), area.top())
    for speed in y.round_values(22):
        stroke(painter, theme.faint, area.left(), y(speed), area.right(), y(speed))
        write(painter, f"{speed:g}", area.left() - 5, y(speed), theme.muted, RIGHT)
    write(painter, "m/s", area.left() - 5, area.top() - 9, theme.muted, RIGHT)
    for metres in x.round_values(70):
        if x(metres) < area.right() - 20:
            write(painter, f"{metres:,.0f} m", x(metres), area.bottom() + 11, theme.muted, CENTRE)

    edges = np.concatenate([[0], line.sections]).clip(0, line.length)
    limits = np.repeat(line.limits.clip(0, y.high), 2)
    steps = slice(2 * int(edges[1] == 0), None)
    painter.setPen(QPen(theme.red, 1, Qt.PenStyle.DashLine))
    painter.drawPolyline(polyline(x.of_all(np.repeat(edges, 2)[1:-1][steps]), y.of_all(limits[steps])))
    write(painter, "limit", area.right() - 2, y(limits[-1]) - 8, theme.red, RIGHT)
    if not scene.recording:
        return

    recording, train = scene.recording, scene.frame.state.trains[0]

    def course(journey: Recording) -> tuple[Floats, Floats]:
        position, velocity = (np.append(0, journey.column_samples(name)) for name in ("position", "velocity"))
        return x.of_all(position), y.of_all(velocity)

    if isinstance(recording, Forked):
        painter.setPen(QPen(theme.accent, 1, Qt.PenStyle.DotLine))
        painter.drawPolyline(polyline(*course(recording.ghost)))
    xs, ys = course(recording)
    done = 1 + int(recording.sampled_ticks.searchsorted(scene.frame.tick, "right"))
    painter.setPen(NO_PEN)
    painter.setBrush(see_through(theme.positive, 0.25))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPolygon(polyline(np.append(xs[:done], xs[done - 1]), np.append(ys[:done], y(0))))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(theme.positive)
    painter.drawPolyline(polyline(xs, ys))
    painter.setBrush(theme.positive)
    painter.drawEllipse(QPointF(x(train.position), y(train.speed)), 3, 3)
