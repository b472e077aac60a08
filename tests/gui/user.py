"""A person at the window, who has only a mouse and a keyboard."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QTabBar,
    QToolButton,
)

from tests.making import XOR, wired

LEFT = Qt.MouseButton.LeftButton
A, B, Y, H = range(4)
START = wired(XOR, [("a", "<b>h", 1), ("<b>h", "y", 0.123456789)])
NO_KEY = Qt.KeyboardModifier.NoModifier
Button = QMessageBox.StandardButton


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.bench, self.docks = qtbot, window, window.bench, window.docks

    @property
    def genome(self):
        return self.bench.selection.genome

    @property
    def fitness(self):
        self.settle()
        return self.bench.player.outcome.score.fitness

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def settle(self):
        self.wait_until(lambda: self.bench.player.outcome and not any(job.busy for job in self.bench.jobs))

    def come_back(self):
        QApplication.processEvents()  # offscreen, a menu that has closed may still have its activation queued
        self.window.activateWindow()
        self.wait_until(self.window.isActiveWindow)

    def press(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))

    def click(self, widget, point=None):
        QTest.mouseClick(widget, LEFT, pos=point or widget.rect().center())

    def click_button(self, action):
        self.click(next(each for each in self.window.findChildren(QToolButton) if each.defaultAction() is action))

    def click_tab(self, text):
        for bar in self.window.findChildren(QTabBar):
            for index in range(bar.count()):
                if bar.isVisible() and bar.tabText(index) == text and not bar.visibleRegion().isEmpty():
                    self.click(bar, bar.tabRect(index).center())
                    self.qtbot.wait(10)
                    return
        raise LookupError(text)

    def choose(self, *path):
        """Go through the menus, by the start of each entry's text."""
        menu = self.window.menuBar()
        for text in path:
            if isinstance(menu, QMenu):
                menu.popup(QPoint(0, 0))
            action = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
            if action.menu():
                menu.hide() if isinstance(menu, QMenu) else None
                menu = action.menu()
        assert action.isEnabled()
        self.click(menu, menu.actionGeometry(action).center())

    def select(self, box, text):
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.come_back()

    def type_into(self, field, text, enter=True):
        field.activateWindow()
        self.wait_until(field.isActiveWindow)
        field.setFocus()
        self.press("Ctrl+A")
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)

    def answering(self, do, *answers):
        """Do something that opens dialogs. An answer is a path, a button, or a function of the dialog."""
        waiting, timer = list(answers), QTimer(interval=5)

        def answer():
            dialog = QApplication.activeModalWidget()
            if not (dialog and waiting):
                return
            reply = waiting.pop(0)
            if isinstance(dialog, QFileDialog):
                field = dialog.findChild(QLineEdit, "fileNameEdit")
                field.setText(str(Path(reply).resolve()))
                QTest.keyClick(field, Qt.Key.Key_Return)
            elif isinstance(dialog, QMessageBox):
                self.click(dialog.button(reply))
            else:
                reply(dialog)
                QTest.keyClick(dialog, Qt.Key.Key_Return)

        timer.timeout.connect(answer)
        timer.start()
        do()
        self.wait_until(lambda: not waiting)
        timer.stop()
        self.settle()
        if self.window.isVisible() and not QApplication.activeModalWidget():
            self.come_back()

    def complaint(self):
        """The text of the message on show, which is then dismissed."""
        self.wait_until(lambda: isinstance(QApplication.activeModalWidget(), QMessageBox))
        box = QApplication.activeModalWidget()
        text = box.text()
        assert box.textFormat() == Qt.TextFormat.PlainText
        self.click(box.button(Button.Ok))
        self.come_back()
        return text

    def open_file(self, path, *answers):
        self.answering(lambda: self.press("Ctrl+O"), path, *answers)

    def open_preset(self, name):
        self.select(self.window.evolution.presets, name)
        self.wait_until(lambda: self.bench.preset == name)
        self.settle()

    def evolve_until(self, generations):
        self.click_button(self.window.evolution.evolve)
        self.wait_until(lambda: len(self.bench.evolution.history) >= generations)
        if self.bench.evolution.running:
            self.click_button(self.window.evolution.evolve)
        self.wait_until(lambda: not self.bench.evolution.busy)
        self.settle()

    def one_generation(self):
        self.click_button(self.window.evolution.step)
        self.wait_until(lambda: not self.bench.evolution.busy)
        self.settle()

    def spot_of(self, gene):
        """A pixel of the graph at which a click finds this node or link."""
        geometry = self.docks.editor.graph.shown_geometry()
        if isinstance(gene, int):
            spots = [geometry.centres[list(self.genome.node).index(gene)]]
        else:
            spots = geometry.points_along(np.linspace(0.1, 0.9, 40))[list(self.genome.connection).index(gene)]
        pixels = (QPointF(x, y).toPoint() for x, y in spots)
        return next(pixel for pixel in pixels if geometry.gene_at(QPointF(pixel)) == gene)

    def click_gene(self, gene):
        self.click(self.docks.editor.graph, self.spot_of(gene))

    def drag_link(self, source, target, modifier=NO_KEY):
        self.drag(self.spot_of(source), self.spot_of(target), modifier=modifier)

    def drag(self, start, end, button=LEFT, modifier=NO_KEY):
        graph = self.docks.editor.graph
        QTest.mousePress(graph, button, modifier, start)
        for share in (0.5, 1):
            QTest.mouseMove(graph, start + (end - start) * share)
        QTest.mouseRelease(graph, button, modifier, end)

    def scroll(self, point, notches):
        wheel = QWheelEvent(
            point,
            point,
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            NO_KEY,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(self.docks.editor.graph, wheel)

    def click_row(self, table, row, double=False):
        self.settle()
        table.scrollToItem(item := table.topLevelItem(row))
        self.click(table.viewport(), table.visualItemRect(item).center())
        if double:
            QTest.mouseDClick(table.viewport(), LEFT, pos=table.visualItemRect(item).center())

    def read(self, table):
        self.settle()
        items = map(table.topLevelItem, range(table.topLevelItemCount()))
        return [[item.text(column) for column in range(table.columnCount())] for item in items]

    def spot_of_generation(self, name, generation):
        plot = self.docks.plots[name].plot
        self.qtbot.wait(20)
        return plot.mapFromScene(plot.view.mapViewToScene(QPointF(generation, np.mean(plot.view.viewRange()[1]))))

    def click_generation(self, generation):
        viewport, spot = self.docks.plots["fitness"].plot.viewport(), self.spot_of_generation("fitness", generation)
        QTest.mouseMove(viewport, spot)
        self.click(viewport, spot)
        self.settle()
