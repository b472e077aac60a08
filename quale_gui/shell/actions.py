"""Making actions, each with its icon, shortcut and tooltip."""

from collections.abc import Callable

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QToolBar, QToolButton, QWidget

Keys = str | QKeySequence.StandardKey


class ActionMaker:
    """Makes actions that belong to the window, so that their shortcuts work in every dock."""

    def __init__(self, window: QWidget) -> None:
        self._window = window

    def __call__(self, text: str, tip: str, do: Callable[[], object], keys: Keys = "", icon: str = "") -> QAction:
        action = QAction(text, self._window)
        action.triggered.connect(lambda: do())
        return self.dress(action, tip, keys, icon)

    def dress(self, action: QAction, tip: str, keys: Keys = "", icon: str = "") -> QAction:
        if isinstance(keys, str):
            action.setShortcut(keys)
        else:
            action.setShortcuts(keys)
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({shortcut})" if shortcut else tip)
        set_icon(action, icon)
        self._window.addAction(action)
        return action

    def switch(self, text: str, tip: str, do: Callable[[bool], object], keys: Keys = "", icon: str = "") -> QAction:
        action = QAction(text, self._window, checkable=True)
        action.triggered.connect(do)
        return self.dress(action, tip, keys, icon)


def set_icon(action: QAction, name: str) -> None:
    if name and name != action.property("icon_name"):
        action.setProperty("icon_name", name)
        _paint_icon(action)


def repaint_icons(window: QWidget) -> None:
    """Icons take their colour from the palette when they are made."""
    for action in window.actions():
        if action.property("icon_name"):
            _paint_icon(action)


def _paint_icon(action: QAction) -> None:
    palette = QApplication.palette()
    colours = {"color": palette.buttonText().color(), "color_disabled": palette.placeholderText().color()}
    action.setIcon(qtawesome.icon(f"mdi6.{action.property('icon_name')}", **colours))


def steady_button(toolbar: QToolBar, action: QAction) -> None:
    """Keep a button's width when its text turns to Pause, so that its neighbours stay under the pointer."""
    button = toolbar.widgetForAction(action)
    if isinstance(button, QToolButton):
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setFixedWidth(toolbar.fontMetrics().horizontalAdvance("Evolve") + toolbar.iconSize().width() + 22)
