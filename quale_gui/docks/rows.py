"""A plain list with columns, whose rows stand for things."""

from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from quale_core.files.numbers import short
from quale_gui.labels import plain_tip
from quale_gui.theme import theme_of

_MOST_ROWS = 1000


class RowList(QTreeWidget):
    """One column takes the room that the others leave. With no rows, it says why."""

    chosen = Signal(object)
    opened = Signal(object)  # by a double-click or Enter

    def __init__(self, headers: Sequence[str], wide: int | None = 0, excuse: str = "") -> None:
        super().__init__()
        self.things: list[Any] = []
        self._excuse, self._wide = excuse, wide
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setMinimumHeight(4 * self.fontMetrics().height())
        self.header().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(24)
        self.header().setResizeContentsPrecision(40)
        self.set_headers(headers)
        self.itemSelectionChanged.connect(lambda: self.chosen.emit(self.thing))
        self.itemActivated.connect(lambda: self.opened.emit(self.thing))

    @property
    def thing(self) -> Any:
        items = self.selectedItems()
        return self.things[self.indexOfTopLevelItem(items[0])] if items else None

    def set_headers(self, headers: Sequence[str]) -> None:
        self.setColumnCount(len(headers))
        self.setHeaderLabels(list(headers))
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        if self._wide is not None:
            self.header().setSectionResizeMode(self._wide, QHeaderView.ResizeMode.Stretch)

    def show_rows(self, rows: Iterable[tuple[Any, Sequence[object]]], excuse: str = "") -> None:
        """Each is a thing and its cells. Only the first thousand are listed."""
        scrolled, marked = self.verticalScrollBar().value(), self.thing
        self.blockSignals(True)
        self.clear()
        self.things, self._excuse = [], excuse
        for thing, cells in rows:
            if len(self.things) == _MOST_ROWS:
                QTreeWidgetItem(self, ["…"]).setFlags(Qt.ItemFlag.NoItemFlags)
                break
            item = QTreeWidgetItem(self, [short(cell) if isinstance(cell, float) else str(cell) for cell in cells])
            item.setToolTip(self._wide or 0, plain_tip(item.text(self._wide or 0)))
            self.things.append(thing)
        self.blockSignals(False)
        self.mark(marked)
        self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def mark(self, thing: object) -> None:
        self.blockSignals(True)
        self.clearSelection()
        if thing is not None and thing in self.things and (item := self.topLevelItem(self.things.index(thing))):
            self.setCurrentItem(item)
        self.blockSignals(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.things:
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme_of(self).muted)
                area = self.viewport().rect().adjusted(12, 0, -12, 0)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._excuse)
