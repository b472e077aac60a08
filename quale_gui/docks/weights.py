"""Fitness as term × weight, with a slider for each weight."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QSlider, QWidget

from quale_core.files.numbers import short
from quale_core.runs.experiment import Stage
from quale_gui.labels import plain_label, plain_tip
from quale_gui.widgets import StillSlider, having

_STEPS = 60  # to either side of 0
_REACH = 3  # in multiples of the weight in force
_HEAVIEST = 1e12


class Term(NamedTuple):
    value: QLabel
    slider: QSlider
    weight: QLineEdit
    adds: QLabel
    step: float


class WeightsForm(QWidget):
    """It is built for one stage."""

    changed = Signal()

    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.weights = dict(stage.fitness)
        self.terms: dict[str, Term] = {}
        self._grid = grid = QGridLayout(self)
        grid.setVerticalSpacing(1)
        grid.setContentsMargins(6, 2, 4, 2)
        grid.setColumnStretch(2, 1)
        for column, text in ((0, "Term"), (1, "Value"), (3, "× Weight"), (4, "= Adds")):
            grid.addWidget(QLabel(text), 0, column)
            grid.setColumnMinimumWidth(column, self.fontMetrics().horizontalAdvance("-0.00000"))
        heaviest = max(map(abs, stage.fitness.values())) or 1.0
        for name, weight in stage.fitness.items():
            self._add(name, stage.world.terms[name], (abs(weight) or heaviest / _REACH) * _REACH / _STEPS)
        grid.setRowStretch(grid.rowCount(), 1)

    def show_terms(self, values: Mapping[str, float]) -> None:
        for name, term in self.terms.items():
            term.value.setText(short(values[name], 3))
            term.adds.setText(short(values[name] * self.weights[name], 3))

    def set_weight(self, name: str, weight: float) -> None:
        term, self.weights[name] = self.terms[name], weight
        with QSignalBlocker(term.slider):
            term.slider.setValue(round(min(max(weight / term.step, -_STEPS), _STEPS)))
        term.weight.setText(f"{weight:.6g}")
        self.changed.emit()

    def _add(self, name: str, help: str, step: float) -> None:
        slider = having(StillSlider(Qt.Orientation.Horizontal), minimum=-_STEPS, maximum=_STEPS)
        self.terms[name] = term = Term(plain_label(), slider, QLineEdit(), plain_label(), step)
        title, metrics, row = plain_label(name), self.fontMetrics(), self._grid.rowCount()
        self._grid.setColumnMinimumWidth(
            0, max(self._grid.columnMinimumWidth(0), min(metrics.horizontalAdvance(name), 130))
        )
        for column, widget in enumerate((title, *term[:4])):
            widget.setToolTip(plain_tip(help))
            self._grid.addWidget(widget, row, column)
        term.weight.setFixedWidth(metrics.horizontalAdvance("-0.00000"))
        slider.setMinimumWidth(40)
        for field in (slider, term.weight):
            field.setAccessibleName(f"weight of {name}")
        self.set_weight(name, self.weights[name])
        slider.valueChanged.connect(lambda steps: self.set_weight(name, float(f"{steps * step:.4g}")))
        term.weight.editingFinished.connect(lambda: self._read(name))

    def _read(self, name: str) -> None:
        """What is not a weight gives way to the one before."""
        field, weight = self.terms[name].weight, self.weights[name]
        with suppress(ValueError):
            if field.isModified() and abs(typed := float(field.text())) <= _HEAVIEST:
                weight = typed
        self.set_weight(name, weight)
