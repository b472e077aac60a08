"""Showing the window, and running until it closes."""

import signal
import sys
import traceback
from importlib.resources import files
from types import TracebackType

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from quale_gui.shell.window import MainWindow


def show_window(source: str | None) -> int:
    QApplication.setApplicationName("Quale")
    QApplication.setStyle("Fusion")
    QApplication.setWindowIcon(QIcon(str(files("quale_resources") / "icon.svg")))
    window = MainWindow(QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "quale", "window"), source)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        traceback.print_exception(kind, error, trace)
        window.dialogs.complain(f"Something went wrong inside Quale: {error!r}. Your work is still open.")

    sys.excepthook = report
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close_interrupted))
    # Python sees a signal only while it runs, which an idle window never does.
    heartbeat = QTimer(window, interval=200)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()

    window.show()
    if not source:
        QTimer.singleShot(0, window.documents.offer_recovery)
    QApplication.exec()
    return 130 if window.interrupted else 0
