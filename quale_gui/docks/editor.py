"""The genome editor: its tools, the graph, and the chosen gene."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar, QToolButton, QWidget

from quale_gui.editor.gene_bar import GeneBar
from quale_gui.editor.view import GraphView
from quale_gui.labels import plain_label, sentence
from quale_gui.models.workbench import Workbench
from quale_gui.theme import theme_of
from quale_gui.widgets import stack


class EditorDock(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.tools = QToolBar(iconSize=QSize(18, 18))
        self.graph = GraphView(bench)
        self.gene_bar = GeneBar(bench.selection)
        self.refusal = plain_label(wrap=True)
        self.refusal.setContentsMargins(6, 2, 6, 2)
        self.refusal.hide()
        stack(self, self.tools, self.graph, self.refusal, self.gene_bar, growing=self.graph)
        bench.selection.refused.connect(self._explain)
        bench.selection.gene_changed.connect(self.refusal.hide)

    def add_tools(self, *groups: list[QAction]) -> None:
        """An action that opens a menu shows its text."""
        for group in groups:
            self.tools.addActions(group)
            self.tools.addSeparator()
        for button in self.tools.findChildren(QToolButton):
            if (action := button.defaultAction()) and action.menu():
                button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _explain(self, reason: str) -> None:
        self.refusal.setStyleSheet(f"color: {theme_of(self).red.name()}")
        self.refusal.setText(f"Not done. {sentence(reason)}")
        self.refusal.show()
