"""The selection's properties: where it came from, and how its fitness adds up."""

import math
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTabWidget, QTreeWidget, QTreeWidgetItem, QWidget

from quale_gui.docks.genes import GeneTable
from quale_gui.docks.signals import SignalsView
from quale_gui.labels import plain_label, plain_tip
from quale_gui.models.player import Player
from quale_gui.models.workbench import Workbench
from quale_gui.widgets import having, scrolling, stack


class InspectorDock(QTabWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(documentMode=True)
        self.score = ScoreView(bench.player)
        self.signals = SignalsView(bench.player)
        self.genes = GeneTable(bench.selection)
        self.addTab(scrolling(self.signals), "Sensors and outputs")
        self.addTab(self.score, "Score")
        self.addTab(self.genes, "Genes")


class ScoreView(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.summary = plain_label(wrap=True)
        self.summary.setContentsMargins(6, 4, 6, 4)
        self.table = having(QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True, alternatingRowColors=True)
        self.table.setHeaderLabels(["Term or metric", "Value", "Weight", "Adds"])
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.table.header().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        stack(self, self.summary, self.table, growing=self.table)
        player.simulated.connect(self._show)

    def _show(self) -> None:
        scrolled = self.table.verticalScrollBar().value()
        self.table.clear()
        self.summary.clear()
        if not (outcome := self._player.outcome):
            return
        subject, score = outcome.subject, outcome.score
        genome, weights, world = subject.genome, subject.stage.fitness, subject.stage.world
        enabled = sum(connection.enabled for connection in genome.connections)
        self.summary.setText(
            f"Fitness {score.fitness:.6g}{', which solves it' if score.solved else ''}. "
            f"Hidden nodes: {len(genome.of_kind('hidden'))}. Links: {len(genome.connections)}, {enabled} of them "
            f"enabled and {len(outcome.dead.connections)} dead. {subject.origin}"
        )
        helps = {**world.terms, **world.metrics, **world.population_metrics}
        rows: list[tuple[Any, ...]] = [
            (name, value, weights[name], value * weights[name] + 0.0) for name, value in score.terms.items()
        ]
        for name, *numbers in [*rows, *score.metrics.items()]:
            item = QTreeWidgetItem(
                self.table, [str(name), *("–" if math.isnan(number) else f"{number:.5g}" for number in numbers)]
            )
            item.setToolTip(0, plain_tip(helps.get(str(name), "The same for an agent that acts at random.")))
        self.table.verticalScrollBar().setValue(scrolled)
