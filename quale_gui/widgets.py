"""Short ways to put widgets together."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QVBoxLayout,
    QWidget,
)


class StillSlider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a list past it must not move it."""
        event.ignore()


def having[Made: QObject](made: Made, **properties: object) -> Made:
    """Set Qt properties in passing. Constructors take them too, but their type stubs omit the inherited ones."""
    for name, value in properties.items():
        if not made.setProperty(name, value):
            raise TypeError(f"{type(made).__name__} has no property {name} that takes {value!r}")
    return made


def stack(parent: QWidget, *parts: QWidget | QLayout, growing: QWidget | None) -> QVBoxLayout:
    """Fill the parent with the parts from top to bottom, edge to edge."""
    layout = having(QVBoxLayout(parent), spacing=0)
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part, stretch=part is growing)
    return layout


def row(*parts: QWidget | None) -> QHBoxLayout:
    """The parts from left to right. None, or a label that takes any width, fills what is left."""
    layout = having(QHBoxLayout(), spacing=4)
    layout.setContentsMargins(6, 3, 4, 3)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part, stretch=part.sizePolicy().horizontalPolicy() == QSizePolicy.Policy.Ignored)
    return layout


def button(text: str, tip: str, do: Callable[[], object]) -> QPushButton:
    """A click leaves the focus where it was, so that Space still plays."""
    made = having(QPushButton(text), toolTip=tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(finish_typing)
    made.clicked.connect(lambda: do())
    return made


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(widget)
    return area


def ask_for(parent: QWidget, title: str, fields: dict[str, QWidget]) -> bool:
    """Show labelled fields, and say whether the user accepted. Read them before returning to the event loop."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    form = QFormLayout(dialog)
    for label, field in fields.items():
        form.addRow(label, field)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    accepted = dialog.exec()
    dialog.deleteLater()
    return bool(accepted)


def finish_typing() -> None:
    """A field takes what was typed when it loses the focus, which a shortcut or a menu does not cause."""
    if field := QApplication.focusWidget():
        field.clearFocus()
        if field.isVisible():
            field.setFocus()
