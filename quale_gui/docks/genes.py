"""A table of the selected genome's links and nodes, in which they can be edited from the keyboard."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from quale_core.genome.edits import Gene
from quale_core.genome.genome import ACTIVATIONS, Connection, Node
from quale_gui.editor import commands
from quale_gui.models.selection import Selection

Index = QModelIndex | QPersistentModelIndex
Role, Flag = Qt.ItemDataRole, Qt.ItemFlag
_HEADERS = ("Gene", "Weight or bias", "On", "Kind", "Position", "Note")
NAME, NUMBER, ENABLED, KIND, POSITION, NOTE = range(len(_HEADERS))
# The field that each column edits, by the kind of gene.
_FIELDS = {
    "link": {NUMBER: "weight", KIND: "delayed"},
    "input": {POSITION: "position", NOTE: "note"},
    "output": {NUMBER: "bias", KIND: "activation", POSITION: "position", NOTE: "note"},
    "hidden": {NAME: "name", NUMBER: "bias", KIND: "activation", POSITION: "position", NOTE: "note"},
}
_LINK_KINDS = ("link", "delayed")
_MOST_MARKED = 500
_OWN_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_Space, Qt.Key.Key_F2)


def _text(field: str, value: Any, whole: bool) -> str:
    if field in ("weight", "bias"):
        return repr(value) if whole else f"{value:.4f}"
    if field == "position":
        return ", ".join(repr(each) if whole else f"{each:.2f}" for each in value or ())
    return _LINK_KINDS[value] if field == "delayed" else str(value)


def _value(field: str, text: str) -> Any:
    if field in ("weight", "bias"):
        return float(text)
    if field == "position" and text.strip():
        x, y = map(float, text.replace(",", " ").split())
        if not (0 <= x <= 1 and 0 <= y <= 1):
            raise ValueError
        return x, y
    return None if field == "position" else text == "delayed" if field == "delayed" else text


class _Genes(QAbstractTableModel):
    def __init__(self, table: QTableView, selection: Selection) -> None:
        super().__init__(table)
        self._selection = selection
        self._genome = selection.genome
        self.rows: dict[Gene, int] = {}
        self.keys: list[Gene] = []
        self.refresh()

    def refresh(self) -> None:
        """An edit that adds and removes nothing keeps the rows, and so the cursor."""
        genome = self._selection.genome
        keys: list[Gene] = [*genome.connection, *genome.node]
        if keys == self.keys:
            self._genome = genome
            self.dataChanged.emit(self.index(0, 0), self.index(len(keys) - 1, NOTE))
        else:
            self.beginResetModel()
            self._genome, self.keys, self.rows = genome, keys, {key: row for row, key in enumerate(keys)}
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.keys)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return _HEADERS[section] if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        gene, field = self._cell(index)
        if index.column() == ENABLED and isinstance(gene, Connection):
            return Flag.ItemIsEnabled | Flag.ItemIsSelectable | Flag.ItemIsUserCheckable
        return Flag.ItemIsEnabled | Flag.ItemIsSelectable | (Flag.ItemIsEditable if field else Flag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.EditRole, Role.CheckStateRole):
            return None
        gene, field = self._cell(index)
        if role == Role.CheckStateRole:
            if index.column() == ENABLED and isinstance(gene, Connection):
                return Qt.CheckState.Checked if gene.enabled else Qt.CheckState.Unchecked
            return None
        if index.column() == NAME and role == Role.DisplayRole:
            return gene.label if isinstance(gene, Node) else self._genome.label(gene.ends)
        if field:
            return _text(field, getattr(gene, field), whole=role == Role.EditRole)
        return "sensor" if index.column() == KIND else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        key, field = self.keys[index.row()], self._cell(index)[1]
        if role == Role.CheckStateRole:
            return commands.change_gene(self._selection, key, "enabled", Qt.CheckState(value) == Qt.CheckState.Checked)
        try:
            return value == self.data(index, role) or commands.change_gene(
                self._selection, key, field, _value(field, value)
            )
        except ValueError:
            form = "two numbers from 0 to 1, like 0.5, 0.25" if field == "position" else "a number, like -0.25"
            self._selection.refused.emit(f"{value!r} is not a {field}. Write {form}.")
            return False

    def _cell(self, index: Index) -> tuple[Node | Connection, str]:
        key = self.keys[index.row()]
        gene = self._genome.node[key] if isinstance(key, int) else self._genome.connection[key]
        return gene, _FIELDS[gene.kind if isinstance(gene, Node) else "link"].get(index.column(), "")


class _Kinds(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        box = QComboBox(parent)
        box.addItems(_LINK_KINDS if index.data() in _LINK_KINDS else ACTIVATIONS)
        return box


class GeneTable(QTableView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self._selection, self._genes = selection, _Genes(self, selection)
        self._following = False
        self.setModel(self._genes)
        self.setItemDelegateForColumn(KIND, _Kinds(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setMinimumSectionSize(30)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        widest = ("signal_distance → throttle", _HEADERS[NUMBER], "On", "neat_tanh", "0.00, 0.00", "Note")
        for column, text in enumerate(widest):
            self.setColumnWidth(column, self.fontMetrics().horizontalAdvance(text) + 12)
        self.selectionModel().selectionChanged.connect(self._choose)
        selection.changed.connect(self._genes.refresh)
        selection.gene_changed.connect(self._follow)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.state() != self.State.EditingState:
            self.edit(self.currentIndex(), self.EditTrigger.AllEditTriggers, event)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        """While it has the focus, the keys that move its cursor are not the player's or the menu's."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in _OWN_KEYS:
            event.accept()
            return True
        return super().event(event)

    def _marked(self) -> set[Gene]:
        spans = self.selectionModel().selection()
        return {key for span in spans for key in self._genes.keys[span.top() : span.bottom() + 1]}  # type: ignore[attr-defined]

    def _choose(self) -> None:
        if not self._following:
            self._selection.choose_genes(self._marked())

    def _follow(self) -> None:
        genes = self._selection.genes
        if genes == self._marked():
            return
        rows, marks = sorted(self._genes.rows[gene] for gene in genes)[:_MOST_MARKED], QItemSelection()
        for row in rows:
            marks.select(self._genes.index(row, 0), self._genes.index(row, NOTE))
        self._following = True
        if rows:
            self.setCurrentIndex(self._genes.index(rows[0], NUMBER))
        self.selectionModel().select(marks, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._following = False
