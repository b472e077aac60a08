"""The strip under the graph in which the chosen gene is edited."""

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QHBoxLayout, QWidget

from quale_core.genome.genome import ACTIVATIONS
from quale_gui.editor import commands
from quale_gui.labels import plain_label
from quale_gui.models.selection import Selection
from quale_gui.widgets import having

_HINT = "Drag a node onto another to link them. Double-click to add one."


class NumberBox(QDoubleSpinBox):
    """Leaves undo and redo to the window, which undoes the edit rather than the typing."""

    def __init__(self) -> None:
        super().__init__(decimals=4, singleStep=0.1, minimum=-1e100, maximum=1e100)
        self.setKeyboardTracking(False)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("weight -000.0000") + 26)

    def event(self, event: QEvent) -> bool:
        undoing = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and any(map(event.matches, undoing))
        ):
            return False
        return super().event(event)


class GeneBar(QWidget):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._gesture = object()
        self.title = plain_label(_HINT)
        self.number = NumberBox()
        self.enabled = having(QCheckBox("on"), toolTip="A disabled link carries nothing")
        self.delayed = having(QCheckBox("delayed"), toolTip="A delayed link reads its source as it was a tick ago")
        self.activation = having(QComboBox(), toolTip="The node's activation function")
        self.activation.addItems(ACTIVATIONS)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(6, 2, 4, 2)
        layout.addWidget(self.title, stretch=1)
        for field in (self.number, self.enabled, self.delayed, self.activation):
            layout.addWidget(field)
        self.setFixedHeight(self.number.sizeHint().height() + 6)

        self.number.valueChanged.connect(self._change_number)
        self.number.editingFinished.connect(self._end_gesture)
        self.enabled.clicked.connect(lambda on: self._change("enabled", on))
        self.delayed.clicked.connect(lambda on: self._change("delayed", on))
        self.activation.textActivated.connect(lambda name: self._change("activation", name))
        for box in (self.enabled, self.delayed):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        selection.gene_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        genome, gene = self._selection.genome, self._selection.gene
        link = genome.connection[gene] if isinstance(gene, tuple) else None
        node = genome.node[gene] if isinstance(gene, int) else None
        many = f"{len(self._selection.genes):,} genes chosen" if self._selection.genes else _HINT
        neuron = node if node and node.kind != "input" else None
        self.title.setText(genome.label(link.ends) if link else node.label if node else many)
        self.number.setVisible(bool(link or neuron))
        self.enabled.setVisible(bool(link))
        self.delayed.setVisible(bool(link))
        self.activation.setVisible(bool(neuron))
        with QSignalBlocker(self.number):
            if link:
                self.number.setPrefix("weight ")
                self.number.setValue(link.weight)
                self.enabled.setChecked(link.enabled)
                self.delayed.setChecked(link.delayed)
            elif neuron:
                self.number.setPrefix("bias ")
                self.number.setValue(neuron.bias)
                self.activation.setCurrentText(neuron.activation)
        self._shown = self.number.value()

    def _change_number(self, value: float) -> None:
        # Enter reports the value even when it is unchanged, and the box shows it rounded.
        if value != self._shown:
            gene = self._selection.gene
            self._change("weight" if isinstance(gene, tuple) else "bias", value, (gene, self._gesture))

    def _end_gesture(self) -> None:
        self._gesture = object()

    def _change(self, field: str, value: object, gesture: object = None) -> None:
        gene = self._selection.gene
        if gene is not None and not commands.change_gene(self._selection, gene, field, value, gesture):
            self._show()
