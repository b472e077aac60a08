"""Random actions in the window while evolution runs. For a long bout, with its memory:

python -m tests.gui.monkey [--actions 5000] [--seed 1]
"""

import argparse
import faulthandler
import os
import random
import sys
import tempfile
import traceback
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QTabBar,
    QWidget,
)

from quale_core.genome.file import save_genome
from quale_core.runs.presets import bundled_champion, preset_names
from quale_gui.drawing import Drawing
from quale_gui.shell.window import MainWindow
from tests.gui.user import LEFT, NO_KEY
from tests.making import bad_files

TEXTS = ("0", "1", "-2.5", "7", "40", "1e400", "nan", "", "<b>x", "[]", "true", "0.5, 0.5")
KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Escape, Qt.Key.Key_PageDown)
# These would end the bout, or start work that outlasts it.
SPARED = ("Quit", "Start", "Continue", "Report")


class Monkey:
    """It works in the current folder, and only ever names files there."""

    def __init__(self, window, seed):
        self.window, self.random = window, random.Random(seed)
        self.complaints = []
        for name, (text, _) in bad_files().items():
            Path(name).write_text(text)
        for name in preset_names():
            save_genome(bundled_champion(name), Path(f"{name}.json"))
        self._answering = QTimer(window, interval=5)
        self._answering.timeout.connect(self._answer)

    def play(self, presets, actions):
        """So many actions in each preset."""
        moves = [self.trigger] * 6 + [self.poke_drawing] * 5 + [self.poke_control] * 6 + [self.open_file]
        self._answering.start()
        for preset in presets:
            self.window.documents.open(preset)
            for _ in range(actions):
                if not self.window.bench.evolution.running and self.random.random() < 0.3:
                    self.window.evolution.evolve.trigger()
                if self.random.random() < 0.04:
                    self.window.documents.open(preset)
                if self.random.random() < 0.02:
                    self.window.docks.arrange()
                self.random.choice(moves)()
                self.wait(self.random.choice((0, 0, 1, 20)))
        self.window.bench.evolution.pause()
        self.wait(50)
        self._answering.stop()

    def wait(self, milliseconds):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def trigger(self):
        actions = [each for each in self.window.actions() if each.isEnabled() and each.isVisible()]
        actions = [each for each in actions if each.text() not in preset_names() or self.random.random() < 0.05]
        if (action := self.random.choice(actions)).text().replace("&", "") not in SPARED:
            action.trigger()

    def open_file(self):
        files = sorted(Path().glob("*.*")) + sorted(Path().rglob("*.quale"))[-2:]
        self.window.documents.open(self.random.choice(files).resolve())

    def poke_drawing(self):
        if not (view := self._visible(Drawing)):
            return
        start, end, button = (
            self._spot(view),
            self._spot(view),
            self.random.choice((LEFT, LEFT, Qt.MouseButton.MiddleButton)),
        )
        match self.random.randrange(4):
            case 0:
                QTest.mouseDClick(view, LEFT, pos=start)
                QTest.mouseRelease(view, LEFT, pos=start)
            case 1:
                turn, none = QPoint(0, self.random.randint(-600, 600)), Qt.MouseButton.NoButton
                QApplication.sendEvent(
                    view, QWheelEvent(start, start, QPoint(), turn, none, NO_KEY, Qt.ScrollPhase.NoScrollPhase, False)
                )
            case _:
                QTest.mousePress(view, button, pos=start)
                QTest.mouseMove(view, (start + end) / 2)
                if self.random.random() < 0.2:
                    self.trigger()
                QTest.mouseMove(view, end)
                QTest.mouseRelease(view, button, pos=end)

    def poke_control(self):
        kind = self.random.choice(
            (
                QAbstractButton,
                QAbstractButton,
                QTabBar,
                QTabBar,
                QAbstractItemView,
                QLineEdit,
                QComboBox,
                QAbstractSlider,
            )
        )
        widget = self._visible(kind)
        if isinstance(widget, QAbstractButton):
            if widget.text().replace("&", "") not in SPARED and not getattr(widget, "defaultAction", lambda: None)():
                widget.click()
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(TEXTS))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, QAbstractItemView):
            QTest.mouseClick(widget.viewport(), LEFT, pos=self._spot(widget.viewport()))
            QTest.keyClick(widget, self.random.choice(KEYS))
        elif isinstance(widget, QComboBox):
            QTest.keyClick(widget, self.random.choice(KEYS[:2]))
        elif widget:
            QTest.mouseClick(widget, LEFT, pos=self._spot(widget))

    def _visible(self, kind):
        widgets = self.window.findChildren(kind)
        widgets = [each for each in widgets if each.isEnabled() and not each.visibleRegion().isEmpty()]
        widgets = [each for each in widgets if not isinstance(each.window(), QDialog)]
        return self.random.choice(widgets) if widgets else None

    def _spot(self, widget: QWidget):
        graph = self.window.docks.editor.graph
        if widget is graph and (geometry := graph.shown_geometry()) and self.random.random() < 0.6:
            return geometry.centre(self.random.choice(list(geometry.diagram.row))).toPoint()
        return QPoint(self.random.randint(1, max(widget.width(), 1)), self.random.randint(1, max(widget.height(), 1)))

    def _answer(self):
        if popup := QApplication.activePopupWidget():
            popup.close()
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            self.complaints.append(dialog.text())
            self.random.choice(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog):
            if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave and not dialog.property("tried"):
                dialog.setProperty("tried", True)
                dialog.findChild(QLineEdit, "fileNameEdit").setText(
                    str(Path(f"saved-{self.random.getrandbits(40)}").resolve())
                )
                QTimer.singleShot(0, dialog.accept)
            else:
                dialog.reject()
        elif dialog:
            dialog.done(self.random.randrange(2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options, failures = parser.parse_args(), []
    show = traceback.print_exception
    sys.excepthook = traceback.print_exception = lambda *error: (failures.append(error), show(*error))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_DATA_HOME"] = folder
        QApplication(["monkey", "-platform", "offscreen"])
        window = MainWindow(QSettings("window.ini", QSettings.Format.IniFormat))
        window.show()
        monkey, rounds = Monkey(window, options.seed), 5
        for number in range(1, rounds + 1):
            faulthandler.dump_traceback_later(900, exit=True)
            monkey.play(preset_names(), options.actions // rounds // len(preset_names()))
            memory, widgets = psutil.Process().memory_info().rss / 2**20, len(QApplication.allWidgets())
            print(
                f"round {number}: {len(failures)} exceptions, {memory:.0f} MB, {widgets} widgets",
                flush=True,
            )
        window.bench.close()
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
