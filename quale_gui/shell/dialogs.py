"""The window's questions and complaints."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QSpinBox, QWidget

from quale_core.errors import QualeError
from quale_gui.figures import DEFAULT_SIZE
from quale_gui.widgets import ask_for

Button = QMessageBox.StandardButton


class Dialogs:
    def __init__(self, window: QWidget, preferences: QSettings) -> None:
        self._window, self._preferences = window, preferences
        self._figure_size = DEFAULT_SIZE

    def complain(self, text: str) -> None:
        """Show a message without waiting, so that evolution and playback go on behind it."""
        if not any(box.isVisible() and box.text() == text for box in self._window.findChildren(QMessageBox)):
            self._box(QMessageBox.Icon.Warning, text, Button.Ok).open()

    def attempt(self, work: Callable[[], object]) -> bool:
        """Do the work, or show why it failed."""
        try:
            work()
        except QualeError as error:
            self.complain(str(error))
            return False
        return True

    def inform(self, text: str) -> None:
        self._box(QMessageBox.Icon.Information, text, Button.Ok).open()

    def ask(
        self, text: str, buttons: QMessageBox.StandardButton, default: QMessageBox.StandardButton = Button.NoButton
    ) -> QMessageBox.StandardButton:
        box = self._box(QMessageBox.Icon.Question, text, buttons)
        box.setDefaultButton(default)
        return Button(box.exec())

    def ask_for(self, title: str, fields: dict[str, QWidget]) -> bool:
        return ask_for(self._window, title, fields)

    def file_to_open(self, title: str, kinds: list[str], folder: Path | None = None) -> Path | None:
        dialog = self._file_dialog(title, kinds, folder)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        return self._chosen(dialog, remember=folder is None)

    def file_to_save(self, title: str, kinds: list[str], name: str) -> Path | None:
        """Each kind is a filter such as `Genomes (*.json)`, which also gives a bare name its suffix."""
        dialog = self._file_dialog(title, kinds, None)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_suffix(kind)))
        dialog.setDefaultSuffix(_suffix(kinds[0]))
        dialog.selectFile(name)
        return self._chosen(dialog, remember=True)

    def figure_size(self) -> QSize | None:
        width, height = (
            QSpinBox(minimum=200, maximum=4000, value=value, singleStep=50, suffix=" px at 96 dpi")
            for value in (self._figure_size.width(), self._figure_size.height())
        )
        if not self.ask_for("Figure Size", {"&Width": width, "&Height": height}):
            return None
        self._figure_size = QSize(width.value(), height.value())
        return self._figure_size

    def _box(self, icon: QMessageBox.Icon, text: str, buttons: QMessageBox.StandardButton) -> QMessageBox:
        box = QMessageBox(icon, "Quale", text, buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.finished.connect(box.deleteLater)
        return box

    def _file_dialog(self, title: str, kinds: list[str], folder: Path | None) -> QFileDialog:
        dialog = QFileDialog(self._window, title, str(folder or self._preferences.value("folder", "")))
        dialog.setNameFilters(kinds)
        return dialog

    def _chosen(self, dialog: QFileDialog, remember: bool) -> Path | None:
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if path and remember:
            self._preferences.setValue("folder", str(path.parent))
        return path


def _suffix(kind: str) -> str:
    return kind.rpartition(".")[2].rstrip(")")
