"""The Study view in a window of its own. It is loaded on first use, which keeps the launch quick."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from quale_gui.models.workbench import Workbench
from quale_gui.shell.dialogs import Dialogs
lazy from quale_gui.studies.view import StudyView


class StudyWindow(QObject):
    run_chosen = Signal(Path)

    def __init__(self, window: QWidget, bench: Workbench, dialogs: Dialogs) -> None:
        super().__init__(window)
        self.view: StudyView | None = None
        self._window, self._bench, self._dialogs = window, bench, dialogs

    def show(self, source: str | Path | None = None) -> None:
        if not self.view:
            self.view = StudyView(self._bench, self._dialogs)
            self.view.setParent(self._window, Qt.WindowType.Window)
            self.view.setWindowTitle("Study – Quale")
            self.view.run_chosen.connect(self.run_chosen)
        if source:
            self.view.open(source)
        self.view.show()
        self.view.raise_()

    def may_drop(self) -> bool:
        return not self.view or self.view.may_drop()
