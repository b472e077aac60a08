"""An input widget for one setting, chosen by its declaration."""

from typing import Any, Literal, get_args, get_origin

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from quale_core.runs.experiment_file import format_value, parse_value

_MOST_ENTRIES = 500


class _Choice(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the form past it must not change a setting."""
        event.ignore()


class Field(QObject):
    edited = Signal()
    entered = Signal()

    def __init__(self, annotation: Any) -> None:
        super().__init__()
        self._is_text = annotation is str
        self._given: Any = None
        self._locked = False
        self.widget: QWidget
        if annotation is bool:
            self.widget = QCheckBox()
            self.widget.clicked.connect(self.edited)
        elif get_origin(annotation) is Literal:
            self.widget = _Choice()
            self.widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.widget.setEnabled(len(get_args(annotation)) > 1)
            self.widget.addItems(get_args(annotation))
            self.widget.activated.connect(self.edited)
        else:
            self.widget = QLineEdit(maxLength=2**30)
            self.widget.textEdited.connect(self.edited)
            self.widget.returnPressed.connect(self.entered)
        self.setParent(self.widget)

    def lock(self) -> None:
        """Show text that can be copied, but not changed."""
        self._locked = True

    def value(self) -> Any:
        if isinstance(self.widget, QCheckBox):
            return self.widget.isChecked()
        if isinstance(self.widget, QComboBox):
            return self.widget.currentText()
        assert isinstance(self.widget, QLineEdit)
        if self.widget.isReadOnly() or self.widget.text() == self._text:
            return self._given
        return self.widget.text() if self._is_text else parse_value(self.widget.text())

    def set_value(self, value: Any) -> None:
        self._given = value
        if isinstance(self.widget, QCheckBox):
            self.widget.setChecked(value)
        elif isinstance(self.widget, QComboBox):
            self.widget.setCurrentText(value)
        elif isinstance(self.widget, QLineEdit):
            too_long = isinstance(value, list) and len(value) > _MOST_ENTRIES
            text = f"{len(value):,} entries: edit them in the file" if too_long else None
            self.widget.setReadOnly(too_long or self._locked)
            self.widget.setText(text or (value if self._is_text else format_value(value)))
            self.widget.setCursorPosition(0)
            self._text = self.widget.text()
