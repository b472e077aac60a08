"""A table of the selected genome's links and nodes, in which they can be edited from the keyboard."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from quale_core.genome.genome import Connection, Node
from quale_gui.editor import commands
from quale_gui.models.selection import Gene, Selection

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_HEADERS = ("Gene", "Weight or bias", "On", "Kind")
NAME, NUMBER, ENABLED, KIND = range(4)


class _Genes(QAbstractTableModel):
    def __init__(self, table: QTableView, selection: Selection) -> None:
        super().__init__(table)
        self._selection = selection
        self._genome = selection.genome
        self.keys: list[Gene] = []
        self.refresh()

    def refresh(self) -> None:
        """An edit that adds and removes nothing keeps the rows, and so the cursor."""
        genome = self._selection.genome
        keys: list[Gene] = [*genome.connection, *(node.id for node in genome.nodes if node.kind != "input")]
        if keys == self.keys:
            self._genome = genome
            self.dataChanged.emit(self.index(0, 0), self.index(len(keys) - 1, KIND))
        else:
            self.beginResetModel()
            self._genome, self.keys = genome, keys
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.keys)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return _HEADERS[section] if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if index.column() == ENABLED and isinstance(self.keys[index.row()], tuple):
            return flags | Qt.ItemFlag.ItemIsUserCheckable
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == NUMBER else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.EditRole, Role.CheckStateRole):
            return None
        key = self.keys[index.row()]
        gene: Node | Connection = self._genome.node[key] if isinstance(key, int) else self._genome.connection[key]
        if role == Role.CheckStateRole:
            if index.column() == ENABLED and isinstance(gene, Connection):
                return Qt.CheckState.Checked if gene.enabled else Qt.CheckState.Unchecked
            return None
        if isinstance(gene, Node):
            name, number, kind = gene.label, gene.bias, gene.activation
            return (name, repr(number) if role == Role.EditRole else f"{number:.4f}", None, kind)[index.column()]
        text = repr(gene.weight) if role == Role.EditRole else f"{gene.weight:.4f}"
        return (self._genome.label(gene.ends), text, None, "delayed" if gene.delayed else "link")[index.column()]

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        key = self.keys[index.row()]
        if role == Role.CheckStateRole:
            return commands.change_gene(self._selection, key, "enabled", Qt.CheckState(value) == Qt.CheckState.Checked)
        try:
            number = float(value)
        except ValueError:
            self._selection.refused.emit(f"{value!r} is not a number. Write it like -0.25.")
            return False
        return commands.change_gene(self._selection, key, "bias" if isinstance(key, int) else "weight", number)


class GeneTable(QTableView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self._selection, self._genes = selection, _Genes(self, selection)
        self.setModel(self._genes)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.setColumnWidth(ENABLED, 36)
        self.setColumnWidth(KIND, 64)
        self.selectionModel().currentRowChanged.connect(self._choose)
        selection.changed.connect(self._genes.refresh)
        selection.gene_changed.connect(self._follow)

    def _choose(self, current: QModelIndex) -> None:
        if current.isValid() and self._genes.keys[current.row()] != self._selection.gene:
            self._selection.choose_gene(self._genes.keys[current.row()])

    def _follow(self) -> None:
        gene = self._selection.gene
        if gene is None or gene not in self._genes.keys:
            self.selectionModel().clear()
        elif (row := self._genes.keys.index(gene)) != self.currentIndex().row():
            self.setCurrentIndex(self._genes.index(row, NUMBER))
