"""What a user's world draws with. It only notes the shapes, and the window paints them."""

from typing import NamedTuple


class Shape(NamedTuple):
    kind: str
    numbers: tuple[float, ...]
    colour: str
    text: str = ""


class Pen:
    """Coordinates are the world's own, with y upward.

    A colour is one of the theme's (ink, muted, faint, positive, negative, red, green, accent), or as in CSS.
    """

    def __init__(self) -> None:
        self.shapes: list[Shape] = []
        self.bounds = (-1.0, -1.0, 1.0, 1.0)

    def view(self, left: float, bottom: float, right: float, top: float) -> None:
        """The part of the plane to show."""
        if not (left < right and bottom < top):
            raise ValueError("a view needs left < right and bottom < top")
        self.bounds = float(left), float(bottom), float(right), float(top)

    def line(self, x0: float, y0: float, x1: float, y1: float, colour: str = "ink", width: float = 2) -> None:
        """The width is in pixels."""
        self._note("line", (x0, y0, x1, y1, width), colour)

    def circle(self, x: float, y: float, radius: float, colour: str = "ink") -> None:
        self._note("circle", (x, y, radius), colour)

    def rectangle(self, left: float, bottom: float, right: float, top: float, colour: str = "ink") -> None:
        self._note("rectangle", (left, bottom, right, top), colour)

    def text(self, x: float, y: float, text: str, colour: str = "ink") -> None:
        """One line, centred on the point."""
        self._note("text", (x, y), colour, text)

    def _note(self, kind: str, numbers: tuple[float, ...], colour: str, text: str = "") -> None:
        self.shapes.append(Shape(kind, tuple(map(float, numbers)), str(colour), str(text)))
