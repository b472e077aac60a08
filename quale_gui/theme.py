"""Colours for light and dark, from Okabe and Ito's palette for colour-blind readers."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget


class Theme(NamedTuple):
    paper: QColor
    ink: QColor
    muted: QColor  # secondary text
    faint: QColor  # grids and idle outlines
    positive: QColor
    negative: QColor
    red: QColor
    green: QColor
    accent: QColor
    series: tuple[QColor, ...]

    def nth(self, index: int) -> QColor:
        return self.series[index % len(self.series)]


def _colours(names: str) -> tuple[QColor, ...]:
    return tuple(map(QColor, names.split()))


LIGHT = Theme(
    paper=QColor("#ffffff"),
    ink=QColor("#1d2329"),
    muted=QColor("#5c6670"),
    faint=QColor("#d5dae0"),
    positive=QColor("#0072b2"),
    negative=QColor("#e07b00"),
    red=QColor("#d0400a"),
    green=QColor("#009e73"),
    accent=QColor("#b8509a"),
    series=_colours("#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #5c6670 #b5a800 #332288 #882255"),
)
DARK = Theme(
    paper=QColor("#1e2227"),
    ink=QColor("#e6e9ec"),
    muted=QColor("#a0a9b2"),
    faint=QColor("#3d444c"),
    positive=QColor("#56b4e9"),
    negative=QColor("#e69f00"),
    red=QColor("#f2662e"),
    green=QColor("#1fbf92"),
    accent=QColor("#e48fc6"),
    series=_colours("#56b4e9 #e69f00 #1fbf92 #e48fc6 #3d85c6 #f2662e #a0a9b2 #f0e442 #9c8cf0 #c8577f"),
)
SCHEMES = {
    "System": (Qt.ColorScheme.Unknown, None),
    "Light": (Qt.ColorScheme.Light, LIGHT),
    "Dark": (Qt.ColorScheme.Dark, DARK),
}


def theme_of(widget: QWidget) -> Theme:
    return DARK if widget.palette().color(QPalette.ColorRole.Window).lightness() < 128 else LIGHT


def see_through(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


def blend(start: QColor, end: QColor, share: float) -> QColor:
    channels = ((start.red(), end.red()), (start.green(), end.green()), (start.blue(), end.blue()))
    red, green, blue = (round(old + (new - old) * share) for old, new in channels)
    return QColor(red, green, blue)


def use_scheme(name: str) -> None:
    """One of `SCHEMES`. Bare X11 ignores the hint, and there the palette has to be set too."""
    scheme, theme = SCHEMES[name]
    QApplication.styleHints().setColorScheme(scheme)
    palette = QPalette()
    if theme and QApplication.styleHints().colorScheme() != scheme:
        # Fusion outlines boxes and grooves by darkening this colour, so it cannot be very dark itself.
        palette = QPalette(blend(theme.paper, theme.faint, 0.8 if theme is DARK else 0.4))
        palette.setColor(QPalette.ColorRole.Base, theme.paper)
        palette.setColor(QPalette.ColorRole.AlternateBase, blend(theme.paper, theme.faint, 0.25))
        palette.setColor(QPalette.ColorRole.PlaceholderText, see_through(theme.muted, 0.6))
        palette.setColor(QPalette.ColorRole.Link, theme.positive)
        palette.setColor(QPalette.ColorRole.Highlight, LIGHT.positive)
        palette.setColor(QPalette.ColorRole.HighlightedText, LIGHT.paper)
        for role in (QPalette.ColorRole.Text, QPalette.ColorRole.ButtonText, QPalette.ColorRole.WindowText):
            palette.setColor(role, theme.ink)
            palette.setColor(QPalette.ColorGroup.Disabled, role, blend(theme.paper, theme.muted, 0.6))
    QApplication.setPalette(palette)
