"""The selection's properties: its signals, its genes, where it came from and how it behaves."""

from PySide6.QtWidgets import QTabWidget, QWidget

from quale_gui.docks.genes import GeneTable
from quale_gui.docks.rows import RowList
from quale_gui.docks.signals import SignalsView
from quale_gui.labels import plain_label
from quale_gui.models.player import Player
from quale_gui.models.workbench import Workbench
from quale_gui.widgets import scrolling, stack


class InspectorDock(QTabWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(documentMode=True)
        self.properties = PropertiesView(bench.player)
        self.signals = SignalsView(bench.player)
        self.genes = GeneTable(bench.selection)
        self.addTab(scrolling(self.signals), "Sensors and outputs")
        self.addTab(self.genes, "Genes")
        self.addTab(self.properties, "Properties")


class PropertiesView(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.summary = plain_label(wrap=True)
        self.summary.setContentsMargins(6, 4, 6, 4)
        self.table = RowList(["Metric", "Value", "Meaning"], wide=2)
        stack(self, self.summary, self.table, growing=self.table)
        player.simulated.connect(self._show)

    def _show(self) -> None:
        if not (outcome := self._player.outcome):
            self.summary.clear()
            self.table.show_rows([])
            return
        subject, score = outcome.subject, outcome.score
        genome, world = subject.genome, subject.stage.world
        enabled = sum(connection.enabled for connection in genome.connections)
        fitness = f"Fitness {score.fitness:.6g}{', which solves it' if score.solved else ''}."
        size = (
            f"Hidden nodes: {len(genome.of_kind('hidden'))}. Links: {len(genome.connections)}, {enabled} of them "
            f"enabled and {len(outcome.dead.connections)} dead."
        )
        self.summary.setText(f"{fitness} {size} {subject.origin}" if subject.probe is None else size)
        helps, walker = {**world.metrics, **world.population_metrics}, "The same for an agent that acts at random."
        rows = [(None, (name, value, helps.get(name, walker))) for name, value in score.metrics.items()]
        self.table.show_rows(rows if subject.probe is None else [], "There are no metrics.")
