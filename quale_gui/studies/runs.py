"""A study's runs as a table."""

import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from quale_core.studies.results import Results
from quale_core.studies.study import Trial
from quale_core.studies.tables import number
from quale_gui.labels import plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_FIRST = ("condition", "seed", "state")


class RunsModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.results: Results | None = None
        self.trials: list[Trial] = []
        self._columns = list(_FIRST)

    def show_results(self, results: Results) -> None:
        if self.results and self.results.study is results.study:
            self.results = results
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.trials) - 1, len(self._columns) - 1))
            return
        self.beginResetModel()
        file = results.study.file
        cost = "goal_evaluations" if file.goal else "evaluations"
        self._columns = [
            *_FIRST,
            *([file.walkers.measure] if file.walkers else ["best_fitness", "judged_fitness", cost]),
        ]
        self.results, self.trials = results, list(results.study.trials)
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.trials)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        wanted = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._columns[section].replace("_", " ") if wanted else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        assert self.results
        trial, column = self.trials[index.row()], self._columns[index.column()]
        if role == Role.DisplayRole:
            value = self._value(trial, column)
            return ("" if math.isnan(value) else number(value)) if isinstance(value, float) else str(value)
        if role == Role.ToolTipRole:
            return plain_tip(self.results.failures.get(trial, trial.condition.name))
        if role == Role.TextAlignmentRole and column != "condition":
            centred = column in _FIRST
            return (
                Qt.AlignmentFlag.AlignCenter if centred else Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            )
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        def key(trial: Trial) -> Any:
            value = trial.condition.number if column <= 0 else self._value(trial, self._columns[column])
            return -math.inf if value != value else value

        if self.results:
            self.beginResetModel()
            self.trials = sorted(self.results.study.trials, key=key, reverse=order == Qt.SortOrder.DescendingOrder)
            self.endResetModel()

    def _value(self, trial: Trial, column: str) -> str | int | float:
        results = self.results
        assert results
        match column:
            case "condition":
                return trial.condition.name
            case "seed":
                return trial.seed
            case "state" if trial in results.running:
                return f"{results.running[trial] / trial.condition.experiment.general.generations:.0%}"
            case "state":
                return "finished" if trial in results.outcomes else "failed" if trial in results.failures else "to do"
        return results.value(trial, column)


class RunsTable(QTableView):
    chosen = Signal(object)  # a Trial

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False, cornerButtonEnabled=False)
        self.runs = RunsModel(self)
        self.setModel(self.runs)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.runs.modelReset.connect(self._fit_columns)
        self.doubleClicked.connect(self._choose)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        self.chosen.emit(self.runs.trials[index.row()])

    def _fit_columns(self) -> None:
        header = self.horizontalHeader()
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column in range(1, header.count()):
            title = self.runs.headerData(column, Qt.Orientation.Horizontal)
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(title.ljust(7, "0")) + 14)
