"""Adding a link from the keyboard."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from quale_gui.editor import commands
from quale_gui.models.selection import Selection
from quale_gui.widgets import ask_for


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
