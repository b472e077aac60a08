"""The cart and its two poles."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from quale_core.worlds.poles.rules import FALLEN, HALF_LENGTHS, TRACK, Cart
from quale_core.worlds.poles.world import PolesWorld
from quale_gui.canvases.scene import Scene, Sheet
from quale_gui.drawing import CENTRE, NO_PEN, RIGHT, Scale, stroke, write
from quale_gui.theme import see_through

_HALF_CART, _CART_HEIGHT = 0.25, 0.14  # metres, for the picture only
_MOST_OTHERS = 100


def draw_poles(sheet: Sheet, world: PolesWorld, scene: Scene) -> None:
    painter, area, theme = sheet
    half_width = max(min(area.width() / 2 - 10, (area.height() - 80) / 1.2 * (TRACK + 0.3)), 20)
    x = Scale(-TRACK - 0.3, TRACK + 0.3, area.center().x() - half_width, area.center().x() + half_width)
    ground = min(area.center().y() + 0.65 * x.factor, area.bottom() - 40)
    stroke(painter, QPen(theme.muted, 2), x(-TRACK), ground, x(TRACK), ground)
    for metres in (-TRACK, -TRACK / 2, 0, TRACK / 2, TRACK):
        colour = theme.red if abs(metres) == TRACK else theme.muted
        stroke(painter, QPen(colour, 1.5), x(metres), ground, x(metres), ground + 6)
        write(painter, f"{metres:g} m", x(metres), ground + 16, colour, CENTRE)

    if scene.others:
        every = len(scene.others.species) // _MOST_OTHERS + 1
        for other, species in zip(scene.others.state.carts[::every], scene.others.species[::every], strict=True):
            colour = see_through(theme.nth(species), 0.15)
            _draw_cart(sheet, other, x, ground, (colour, colour, colour), 1)
    if ghost := scene.ghost:
        _draw_cart(sheet, ghost.frame.state.carts[0], x, ground, (see_through(theme.accent, 0.45),) * 3, 3)
    cart = scene.frame.state.carts[0]
    hinge = QPointF(x(cart.x), ground - _CART_HEIGHT * x.factor)
    for side in (-FALLEN, FALLEN):
        limit = hinge + QPointF(math.sin(side), -math.cos(side)) * x.factor
        stroke(painter, QPen(theme.faint, 1, Qt.PenStyle.DashLine), hinge.x(), hinge.y(), limit.x(), limit.y())
    _draw_cart(sheet, cart, x, ground, (theme.muted, theme.positive, theme.negative), 4)

    angles = f"long {math.degrees(cart.angle_1):+.1f}°    short {math.degrees(cart.angle_2):+.1f}°"
    write(painter, f"x {cart.x:+.2f} m    {angles}", area.left() + 8, area.top() + 12, theme.ink)
    if scene.recording and scene.frame.values and not scene.recording.broken:
        push = min(max(scene.frame.values[scene.recording.output_ids[0]], -1), 1)
        write(painter, f"force {10 * push:+.1f} N", area.right() - 10, area.top() + 12, theme.accent, RIGHT)
        side, middle = x(cart.x + math.copysign(_HALF_CART, push)), ground - _CART_HEIGHT * x.factor / 2
        stroke(painter, QPen(theme.accent, 3), side, middle, side + push * 0.6 * x.factor, middle)


def _draw_cart(sheet: Sheet, cart: Cart, x: Scale, ground: float, colours: tuple[QColor, ...], width: float) -> None:
    painter, top = sheet.painter, ground - _CART_HEIGHT * x.factor
    painter.setPen(NO_PEN)
    painter.setBrush(colours[0])
    painter.drawRoundedRect(
        QRectF(QPointF(x(cart.x - _HALF_CART), top), QPointF(x(cart.x + _HALF_CART), ground - 1)), 3, 3
    )
    for angle, half_length, colour in zip((cart.angle_1, cart.angle_2), HALF_LENGTHS, colours[1:], strict=True):
        length = 2 * half_length * x.factor
        pen = QPen(colour, width, c=Qt.PenCapStyle.RoundCap)
        stroke(painter, pen, x(cart.x), top, x(cart.x) + length * math.sin(angle), top - length * math.cos(angle))
