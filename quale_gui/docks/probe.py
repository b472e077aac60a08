"""In place of a canvas, for a genome with no world: a slider for each input, and what the outputs answer."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QLabel, QScrollArea, QSlider, QWidget

from quale_core.genome.packed import Ports
from quale_gui.editor.gene_bar import NumberBox
from quale_gui.labels import plain_label
from quale_gui.models import subjects
from quale_gui.models.workbench import Workbench
from quale_gui.widgets import StillSlider, having

_STEPS, _REACH = 300, 3.0  # of a slider, to either side of 0
_MOST_ROWS = 256


class ProbePanel(QScrollArea):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(self.Shape.NoFrame)
        self._selection, self._player = bench.selection, bench.player
        self.inputs: list[tuple[QSlider, QDoubleSpinBox]] = []
        self.outputs: list[QLabel] = []
        self._selection.replaced.connect(self._build)
        self._player.ticked.connect(self._show_outputs)

    def _build(self) -> None:
        if old := self.takeWidget():
            old.deleteLater()
        self.inputs, self.outputs = [], []
        if self._selection.subject.probe is not None:
            self.setWidget(self._form(self._selection.subject.stage.world.ports))

    def _form(self, ports: Ports) -> QWidget:
        form = QWidget()
        grid = QGridLayout(form)
        grid.setVerticalSpacing(2)
        grid.setColumnMinimumWidth(0, 120)
        grid.setColumnStretch(1, 1)
        for name in ports.outputs[:_MOST_ROWS]:
            self.outputs.append(value := plain_label())
            value.setStyleSheet("font-weight: bold")
            grid.addWidget(plain_label(name), row := grid.rowCount(), 0)
            grid.addWidget(value, row, 1, 1, 2)
        grid.setRowMinimumHeight(grid.rowCount(), 8)
        for index, name in enumerate(ports.sensors[:_MOST_ROWS]):
            slider = having(
                StillSlider(Qt.Orientation.Horizontal), minimum=-_STEPS, maximum=_STEPS, accessibleName=name
            )
            self.inputs.append((slider, box := NumberBox()))
            slider.valueChanged.connect(lambda steps, box=box: box.setValue(steps / _STEPS * _REACH))
            box.valueChanged.connect(lambda value, index=index: self._set(index, value))
            row = grid.rowCount()
            for column, widget in enumerate((plain_label(name), slider, box)):
                grid.addWidget(widget, row, column)
        grid.setRowStretch(grid.rowCount(), 1)
        return form

    def _set(self, index: int, value: float) -> None:
        with QSignalBlocker(slider := self.inputs[index][0]):
            slider.setValue(round(min(max(value / _REACH, -1), 1) * _STEPS))
        subject = self._selection.subject
        readings = list(subject.probe or ())
        readings[index] = value
        self._selection.revise(subjects.probed(subject.genome, subject.title, subject.path, tuple(readings)))

    def _show_outputs(self) -> None:
        if self._player.outcome and (frame := self._player.frame):
            for label, id in zip(self.outputs, self._player.outcome.recording.output_ids, strict=False):
                label.setText(f"{frame.values[id]:.6g}" if frame.values else "–")
