"""The railway: a close-up that follows the train, the whole line, and the speed along it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPen, QPolygonF

from quale_core.jit.records import Floats
from quale_core.worlds.rail.rules import GREEN, PASSED_AT_DANGER
from quale_core.worlds.rail.world import RailWorld
from quale_gui.canvases.scene import Scene, Sheet
from quale_gui.canvases.speed_chart import draw_speed_chart
from quale_gui.drawing import CENTRE, NO_PEN, RIGHT, Scale, stroke, write
from quale_gui.theme import see_through

_BEHIND, _AHEAD = 250.0, 650.0  # metres in the close-up
_MOST_THINGS = 400


def draw_track(sheet: Sheet, world: RailWorld, scene: Scene) -> None:
    painter, area, theme = sheet
    train, left, right = scene.frame.state.trains[0], area.left() + 44, area.right() - 16
    limit = world.line.limits[train.section]
    status = f"{train.position:,.0f} m    {train.speed:.1f} m/s (limit {limit:g})" + "    doors open" * _doors_open(
        scene
    )
    write(painter, status, area.left() + 8, area.top() + 12, theme.red if train.speed > limit else theme.ink)
    tally = f"served {train.served}/{len(world.settings.stations)}    SPADs {train.spads}"
    write(painter, tally, right, area.top() + 12, theme.red if train.spads else theme.muted, RIGHT)

    top = area.top() + 22
    if area.height() >= 230:
        close_up = Scale(train.position - _BEHIND, train.position + _AHEAD, area.left() + 8, right)
        painter.save()
        painter.setClipRect(QRectF(close_up.start, top, close_up.end - close_up.start, 80))
        _draw_line(sheet, world, scene, close_up, top + 46, size=1.6)
        _draw_distances(sheet, world, close_up, top + 46)
        painter.restore()
        top += 80
    whole = Scale(0, world.line.length, left, right)
    _draw_line(sheet, world, scene, whole, top + 30, size=1.0)
    chart = QRectF(QPointF(left, top + 52), QPointF(right, area.bottom() - 20))
    if chart.height() > 24:
        draw_speed_chart(sheet._replace(area=chart), world, scene, whole)


def _draw_line(sheet: Sheet, world: RailWorld, scene: Scene, x: Scale, rail: float, size: float) -> None:
    painter, _, theme = sheet
    line, state = world.line, scene.frame.state
    start, end = x(max(x.low, -_BEHIND)), x(min(x.high, line.length))
    stroke(painter, QPen(theme.muted, 1.4 * size), start, rail, end, rail)
    if line.length <= x.high:
        stroke(
            painter,
            QPen(theme.ink, 3 * size, c=Qt.PenCapStyle.FlatCap),
            end + size,
            rail + 2,
            end + size,
            rail - 13 * size,
        )

    for index in _in_view(line.stations, x, line.half_platform):
        half = max(line.half_platform * x.factor, 5)
        platform = QRectF(x(line.stations[index]) - half, rail + 3 * size, 2 * half, 5 * size)
        painter.setPen(theme.green if state.served[0, index] else theme.muted)
        painter.setBrush(theme.green if state.served[0, index] else theme.faint)
        painter.drawRect(platform)
        if state.served[0, index]:
            write(painter, "✓", platform.right() + 2, platform.center().y(), theme.green)
    for index in _in_view(line.signals, x):
        at, aspect = x(line.signals[index]), state.aspects[0, index]
        if aspect != GREEN and line.clearing:
            reach = line.approach * x.factor
            painter.fillRect(QRectF(at - reach, rail - 2 * size, reach, 4 * size), see_through(theme.red, 0.3))
        _draw_signal(sheet, at, rail, size, aspect)
    _draw_stops(sheet, scene, x, rail + 11 * size)
    _draw_others(sheet, scene, x, rail, size)
    if ghost := scene.ghost:
        painter.setOpacity(0.4)
        _draw_train(sheet._replace(theme=theme._replace(positive=theme.accent)), world, ghost, x, rail, size, False)
        painter.setOpacity(1)
    _draw_train(sheet, world, scene, x, rail, size)


def _doors_open(scene: Scene) -> bool:
    return bool(scene.recording and scene.frame.values.get(scene.recording.output_ids[1], 0) > 0)


def _in_view(positions: Floats, x: Scale, margin: float = 0) -> range:
    first, stop = positions.searchsorted(x.low - margin), positions.searchsorted(x.high + margin, "right")
    return range(first, stop, (stop - first) // _MOST_THINGS + 1)


def _draw_signal(sheet: Sheet, at: float, rail: float, size: float, aspect: int) -> None:
    """Green is a circle and red a barred square, so colour is never the only sign."""
    painter, _, theme = sheet
    head, radius = QPointF(at, rail - 21 * size), 5 * size
    stroke(painter, QPen(theme.muted, size), at, rail, at, head.y())
    painter.setPen(NO_PEN)
    painter.setBrush(theme.green if aspect == GREEN else theme.red)
    if aspect == GREEN:
        painter.drawEllipse(head, radius, radius)
        return
    painter.drawRect(QRectF(at - radius, head.y() - radius, 2 * radius, 2 * radius))
    stroke(painter, QPen(theme.paper, 1.6 * size), at - radius / 2, head.y(), at + radius / 2, head.y())
    if aspect == PASSED_AT_DANGER:
        write(painter, "✕ SPAD", at + radius + 3, head.y(), theme.red)


def _draw_stops(sheet: Sheet, scene: Scene, x: Scale, y: float) -> None:
    """A wedge under each place where the train has come to rest."""
    if not scene.recording:
        return
    painter, _, theme = sheet
    so_far = scene.recording.sampled_ticks <= scene.frame.tick
    position, speed = (scene.recording.column_samples(name)[so_far] for name in ("position", "velocity"))
    stops = position[(speed == 0) & (position > max(x.low, 0)) & (position <= x.high)]
    painter.setPen(NO_PEN)
    painter.setBrush(theme.muted)
    for at in np.unique(x.of_all(stops).round()).tolist():
        painter.drawPolygon(QPolygonF([QPointF(at, y - 2), QPointF(at - 3.5, y + 4), QPointF(at + 3.5, y + 4)]))


def _draw_others(sheet: Sheet, scene: Scene, x: Scale, rail: float, size: float) -> None:
    if not scene.others:
        return
    painter, _, theme = sheet
    position, colours = scene.others.state.trains["position"], len(theme.series)
    seen = (position >= x.low) & (position <= x.high)
    marks = set(
        zip(x.of_all(position[seen]).round().tolist(), (scene.others.species[seen] % colours).tolist(), strict=True)
    )
    for nose, colour in marks:
        painter.fillRect(
            QRectF(nose - 14 * size, rail - 8 * size, 14 * size, 6 * size), see_through(theme.nth(colour), 0.2)
        )


def _draw_train(
    sheet: Sheet, world: RailWorld, scene: Scene, x: Scale, rail: float, size: float, labelled: bool = True
) -> None:
    painter, _, theme = sheet
    train, length, height = scene.frame.state.trains[0], 26 * size**1.6, 10 * size
    nose = x(train.position)
    braking = min(train.speed**2 / (2 * world.line.braking), x.high - train.position) * x.factor
    painter.fillRect(QRectF(nose, rail - 5 * size, braking, 2.5 * size), theme.negative)
    if labelled and size > 1 and braking > 60:
        write(painter, "braking", nose + braking, rail - 5 * size - 8, theme.negative, RIGHT)

    body = QRectF(nose - length, rail - height - 1.5, length, height)
    painter.setPen(theme.paper)
    painter.setBrush(theme.positive)
    painter.drawRoundedRect(body, 2.5 * size, 2.5 * size)
    for share in (0.25, 0.65):
        door = QRectF(body.left() + share * length, body.top() + 2 * size, length / 7, height - 3 * size)
        painter.fillRect(door, theme.nth(1) if _doors_open(scene) else see_through(theme.paper, 0.35))


def _draw_distances(sheet: Sheet, world: RailWorld, x: Scale, rail: float) -> None:
    painter, _, theme = sheet
    for metres in x.round_values(80):
        if 0 <= metres <= world.line.length and x.start + 24 < x(metres) < x.end - 24:
            stroke(painter, theme.muted, x(metres), rail, x(metres), rail + 4)
            write(painter, f"{metres:,.0f}", x(metres), rail + 28, theme.muted, CENTRE)
