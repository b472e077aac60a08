"""What each part of the selected genome is worth, and taking away those that are worth nothing."""

from PySide6.QtWidgets import QCheckBox, QWidget

from quale_core.analysis.simplify import Simplified, simplify
from quale_core.files.numbers import short
from quale_core.genome.edits import Gene, label_of
from quale_core.genome.genome import Genome
from quale_gui.docks.rows import RowList
from quale_gui.labels import plain_label
from quale_gui.models.workbench import Workbench
from quale_gui.widgets import button, having, row, stack

PAINT_TIP = "Colour the graph by the fitness that is lost without each part"
SIMPLIFY_TIP = "Remove parts for as long as the fitness stays within 1%"


class KnockoutsDock(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._selection, self._knockouts = bench, bench.selection, bench.knockouts
        self._job = bench.add_job("Simplifying")
        self.painted = having(QCheckBox("Paint on the graph"), toolTip=PAINT_TIP)
        self.simplify_button = button("Simplify", SIMPLIFY_TIP, self.simplify)
        self.table = RowList(["Without", "Loss", "Terms that move"], wide=2)
        self.message = plain_label(wrap=True)
        self.message.setContentsMargins(6, 2, 6, 2)
        self.message.hide()
        stack(self, row(self.painted, None, self.simplify_button), self.table, self.message, growing=self.table)
        self.painted.clicked.connect(self._knockouts.set_painted)
        self.table.chosen.connect(self._choose)
        self._knockouts.changed.connect(self._show)
        self._selection.gene_changed.connect(lambda: self.table.mark(self._selection.gene))
        self._selection.changed.connect(self._job.cancel)
        self._selection.changed.connect(self.message.hide)

    def set_on_show(self, on_show: bool) -> None:
        self._knockouts.set_listed(on_show)

    def simplify(self) -> None:
        if self._bench.player.outcome and self._selection.subject.probe is None:
            self._selection.stop_following()
            genome, _, experiment, stage, *_ = self._selection.subject
            self._job.start(lambda crew: simplify(genome, stage, experiment.general.seed, crew), self._take)

    def _take(self, result: Simplified) -> None:
        old = self._selection.genome
        self._selection.edit("Simplify", lambda _: result.genome)
        self.message.setText(
            f"From {_size(old)} to {_size(result.genome)}, and from fitness {result.before.fitness:.4g} to "
            f"{result.after.fitness:.4g}."
            if result.genome != old
            else "No part can go."
        )
        self.message.show()

    def _choose(self, gene: Gene | None) -> None:
        if gene is None or self._selection.has(gene):
            self._selection.choose_gene(gene)

    def _show(self) -> None:
        result, genome = self._knockouts.result, self._selection.genome
        self.painted.setChecked(self._knockouts.painted)
        genes = filter(self._selection.has, result.without) if result else ()
        rows = (
            (gene, (label_of(genome, gene), short(result.loss(gene), 3), result.describe(gene)))
            for gene in genes
            if result
        )
        self.table.show_rows(rows, self._knockouts.excuse)
        self.table.mark(self._selection.gene)


def _size(genome: Genome) -> str:
    return f"{len(genome.connections):,} links and {len(genome.of_kind('hidden')):,} hidden nodes"
