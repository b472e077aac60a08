"""The editor's questions: a link's ends, a node's name and note, and the value to clamp it at."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from quale_core.runs.playback import Frame
from quale_gui.editor import commands
from quale_gui.editor.gene_bar import NumberBox
from quale_gui.models.selection import Selection
from quale_gui.widgets import ask_for, having

_LONGEST_TEXT = 2**20


def ask_for_link(parent: QWidget, selection: Selection) -> None:
    # Evolution must not swap the genome while its nodes are on offer.
    selection.stop_following()
    source, target, delayed = QComboBox(), QComboBox(), QCheckBox("&Delayed by one tick")
    for node in selection.genome.nodes:
        source.addItem(node.label[:60], node.id)
        if node.kind != "input":
            target.addItem(node.label[:60], node.id)
    if isinstance(selection.gene, int):
        source.setCurrentIndex(source.findData(selection.gene))
    if ask_for(parent, "Add Link", {"&From": source, "&To": target, "": delayed}):
        commands.add_link(selection, (source.currentData(), target.currentData()), delayed.isChecked())


def ask_for_name(parent: QWidget, selection: Selection) -> None:
    """A sensor's or an output's name is its world's, so it takes only a note."""
    if not isinstance(id := selection.gene, int):
        return
    node = selection.genome.node[id]
    name, note = QLineEdit(maxLength=_LONGEST_TEXT), having(QPlainTextEdit(), tabChangesFocus=True)
    name.setText(node.name)
    name.selectAll()
    name.setEnabled(node.kind == "hidden")
    note.setPlainText(node.note)
    if ask_for(parent, "Name and Note", {"&Name": name, "N&ote": note}):
        # The fields tidy line ends, so what was not touched is kept as it was.
        changes = {"name": name.text().strip()} if name.isModified() else {}
        changes |= {"note": note.toPlainText()[:_LONGEST_TEXT]} if note.document().isModified() else {}
        commands.change_genes(selection, "Name node", {id: changes})


def ask_for_clamp(parent: QWidget, selection: Selection, frame: Frame) -> None:
    if isinstance(id := selection.gene, int):
        value = NumberBox()
        value.setValue(frame.values.get(id, 0.0))
        value.selectAll()
        tick = selection.fork.tick if selection.fork else frame.tick
        if ask_for(parent, "Clamp Node", {f"From tick {tick:,}, &hold it at": value}):
            value.interpretText()
            selection.clamp(id, value.value(), tick)
