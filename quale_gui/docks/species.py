"""The species of the latest generation, each opening onto its genomes."""

from typing import cast

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QStyledItemDelegate, QTreeWidget, QTreeWidgetItem

from quale_core.neat.selection import deal_offspring
from quale_core.runs.evolution import Generation
from quale_gui.models import subjects
from quale_gui.models.evolution import Evolution
from quale_gui.models.selection import Subject
from quale_gui.theme import theme_of

_COLUMNS = {
    "Id": "The species. Open it to pick one of its genomes, best first",
    "Size": "How many genomes it has",
    "Best": "The fitness of its best genome, in the scenarios that this generation met",
    "Mean": "Its mean fitness",
    "Share": "Its shared fitness: 0 at the population's worst, 1 at its best",
    "Due": "The offspring that it gets",
    "Age": "Generations since it arose",
    "Stale": "Generations since it improved (stagnation)",
}
_BEST = 2
_MOST_GENOMES = 200
_INDEX = Qt.ItemDataRole.UserRole


class _Numbers(QStyledItemDelegate):
    def displayText(self, value: object, locale: QLocale | QLocale.Language) -> str:
        if not isinstance(value, float):
            return str(value)
        for below, style in ((10, ".3f"), (100, ".2f"), (1000, ".1f"), (100_000, ".0f")):
            if abs(value) < below:
                return format(value, style)
        return f"{value:.0e}".replace("e+0", "e").replace("e+", "e")


class SpeciesDock(QTreeWidget):
    genome_picked = Signal(Subject)

    def __init__(self, evolution: Evolution) -> None:
        super().__init__()
        self._evolution = evolution
        self._shown: Generation | None = None
        self._rows: dict[int, QTreeWidgetItem] = {}  # by species id
        self.setHeaderLabels(list(_COLUMNS))
        for column, tip in enumerate(_COLUMNS.values()):
            self.headerItem().setToolTip(column, tip)
        self.setItemDelegate(_Numbers(self))
        self.setUniformRowHeights(True)
        self.setIndentation(12)
        self.setSortingEnabled(True)
        self.sortByColumn(_BEST, Qt.SortOrder.DescendingOrder)
        self.header().setMinimumSectionSize(24)
        self.header().setSortIndicatorShown(False)
        self.header().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for column, widest in enumerate(("0000000", "0000", "-0.000", "-0.000", "Share", "000", "000", "0")):
            self.setColumnWidth(column, self.fontMetrics().horizontalAdvance(widest) + (22 if column == 0 else 8))

        self.itemExpanded.connect(self._expand)
        self.itemClicked.connect(self._pick)
        self.itemActivated.connect(self._pick)
        evolution.advanced.connect(self._refresh)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme_of(self).muted)
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, "Press Evolve to start a run.")

    def unmark(self) -> None:
        """A genome was picked. Unless that was here, no row stands for it."""
        if not self.hasFocus():
            self.clearSelection()

    def _refresh(self) -> None:
        self._shown = last = self._evolution.last
        if not last:
            self.clear()
            self._rows.clear()
            return
        self.clearSelection()  # its row is about to stand for another genome
        table = last.census.species
        for id in self._rows.keys() - set(table["id"].tolist()):
            self.invisibleRootItem().removeChild(self._rows.pop(id))
        due = deal_offspring(last.census, self._evolution.experiment.stage_at(last.number + 1).neat)
        fields = [table[name].tolist() for name in ("id", "size", "best", "mean", "shared")]
        fields += [due.tolist(), table["age"].tolist(), table["stagnation"].tolist()]
        self.setSortingEnabled(False)
        for row, values in enumerate(zip(*fields, strict=True)):
            item = self._rows.get(values[0]) or self._add(values[0])
            _fill(item, row, values)
            if item.isExpanded():
                self._list_genomes(item)
        self._sort()

    def _add(self, id: int) -> QTreeWidgetItem:
        swatch = QPixmap(10, 10)
        swatch.fill(theme_of(self).nth(id))
        self._rows[id] = item = QTreeWidgetItem(self)
        item.setIcon(0, QIcon(swatch))
        item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        return item

    def _expand(self, species: QTreeWidgetItem) -> None:
        self.setSortingEnabled(False)
        self._list_genomes(species)
        self._sort()

    def _sort(self) -> None:
        self.setSortingEnabled(True)
        self.header().setSortIndicatorShown(False)  # it would cover the narrow headings

    def _list_genomes(self, species: QTreeWidgetItem) -> None:
        assert self._shown
        census = self._shown.census
        members = census.members(species.data(0, _INDEX))[:_MOST_GENOMES].tolist()
        while species.childCount() > len(members):
            species.takeChild(species.childCount() - 1)
        species.addChildren([QTreeWidgetItem() for _ in members[species.childCount() :]])
        for row, index in enumerate(members):
            values = int(census.population.origins[index].id), "", float(census.fitness[index])
            _fill(cast(QTreeWidgetItem, species.child(row)), index, values)

    def _pick(self, item: QTreeWidgetItem) -> None:
        """A species stands for its best genome."""
        assert self._shown
        index = item.data(0, _INDEX)
        genome = index if item.parent() else int(self._shown.census.members(index)[0])
        self.genome_picked.emit(subjects.member_of(self._shown, genome))


def _fill(item: QTreeWidgetItem, index: int, values: tuple[object, ...]) -> None:
    item.setData(0, _INDEX, index)
    for column, value in enumerate(values):
        item.setData(column, Qt.ItemDataRole.DisplayRole, value)
