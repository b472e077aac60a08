"""The genome editor: its tools, the graph, and the chosen gene."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar, QToolButton, QVBoxLayout, QWidget

from quale_gui.editor.gene_bar import GeneBar
from quale_gui.editor.search import SearchField
from quale_gui.editor.view import GraphView
from quale_gui.labels import plain_label, sentence
from quale_gui.models.workbench import Workbench
from quale_gui.theme import theme_of
from quale_gui.widgets import stack


class EditorDock(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.tools = QToolBar(iconSize=QSize(18, 18))
        self.search = SearchField(bench.selection)
        self.graph = GraphView(bench)
        self.gene_bar = GeneBar(bench.selection)
        stack(self, self.tools, self.graph, self.gene_bar, growing=self.graph)

        # It lies over the graph, which must not move under a drag.
        self.refusal = plain_label(wrap=True)
        self.refusal.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.refusal.hide()
        overlay = QVBoxLayout(self.graph)
        overlay.setContentsMargins(4, 4, 4, 4)
        overlay.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        overlay.addStretch()
        overlay.addWidget(self.refusal)

        self.search.found.connect(self.graph.reveal)
        bench.selection.refused.connect(self._explain)
        bench.selection.gene_changed.connect(self.refusal.hide)

    def add_tools(self, *groups: list[QAction]) -> None:
        for group in groups:
            self.tools.addActions(group)
            self.tools.addSeparator()
        self.tools.addWidget(self.search)
        for button in self.tools.findChildren(QToolButton):
            if (action := button.defaultAction()) and action.menu():
                button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _explain(self, reason: str) -> None:
        red, paper = theme_of(self).red.name(), theme_of(self).paper.name()
        self.refusal.setStyleSheet(f"color: {red}; background: {paper}; border: 1px solid {red}; padding: 3px")
        self.refusal.setText(sentence(reason[:400]))
        self.refusal.setVisible(bool(reason))
