"""How the selected genome's fitness adds up, and who would lead under other weights."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from quale_core.analysis.reweighing import reweighed
from quale_core.files.numbers import short
from quale_core.runs.evolution import Generation
from quale_core.runs.experiment import Experiment, Stage
from quale_core.worlds.world import same_kind
from quale_gui.docks.rows import RowList
from quale_gui.docks.weights import WeightsForm
from quale_gui.labels import plain_label
from quale_gui.models import subjects
from quale_gui.models.selection import Subject
from quale_gui.models.workbench import Workbench
from quale_gui.widgets import button, row, scrolling, stack


class ScoreDock(QWidget):
    genome_picked = Signal(Subject)
    applied = Signal(Experiment)

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._on_show = False
        self._stage: Stage = bench.selection.subject.stage
        self._ranked: Generation | None = None
        self._area = scrolling(QWidget())
        self.total = plain_label()
        self.apply_button = button("Apply", "Use these weights from the next generation on", self._apply)
        self.revert_button = button("Revert", "Go back to the weights in force", self._rebuild)
        self.ranking = RowList(["Leaders under these weights", "Fitness", "Was"])
        self.ranking.setFixedHeight(self.fontMetrics().height() * 6 + 10)
        stack(
            self, self._area, row(self.total, self.apply_button, self.revert_button), self.ranking, growing=self._area
        )
        self.ranking.itemClicked.connect(self._pick)
        self.ranking.opened.connect(self._pick)
        for signal in (bench.player.simulated, bench.evolution.advanced):
            signal.connect(self._refresh)
        self._rebuild()

    def set_on_show(self, on_show: bool) -> None:
        self._on_show = on_show
        self._refresh()

    def _rebuild(self) -> None:
        self.form = WeightsForm(self._stage)
        if old := self._area.takeWidget():
            old.deleteLater()
        self._area.setWidget(self.form)
        self.form.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        outcome, evolution = self._bench.player.outcome, self._bench.evolution
        if not (self._on_show and outcome):
            return
        old, self._stage = self._stage, outcome.subject.stage
        if old.fitness != self._stage.fitness:
            self._rebuild()
            return
        weights, score = self.form.weights, outcome.score
        moved, belongs = weights != self._stage.fitness, same_kind(self._stage.world, evolution.history.world)
        fitness = sum(weights[term] * value for term, value in score.terms.items())
        was = f", from {short(score.fitness)}" if moved else ""
        self.form.show_terms(score.terms)
        self.form.setVisible(has_world := outcome.subject.probe is None)
        self.total.setText(
            f"Fitness {short(fitness if moved else score.fitness)}{was}" if has_world else "It has no world."
        )
        self.apply_button.setEnabled(moved and belongs)
        self.revert_button.setEnabled(moved)

        self._ranked = last = evolution.last if belongs else None
        ranks = reweighed(last, weights) if last else []
        rows = [
            (rank.genome, (f"{place}. genome {last.census.population.origins[rank.genome].id}", rank.fitness, rank.was))
            for place, rank in enumerate(ranks, 1)
            if last
        ]
        self.ranking.show_rows(rows, "Evolve, and the population is ranked here under these weights.")

    def _pick(self) -> None:
        if self._ranked and self.ranking.thing is not None:
            self.genome_picked.emit(subjects.member_of(self._ranked, self.ranking.thing))

    def _apply(self) -> None:
        """The weights that were moved go to the phase that is watched, or else to the whole task."""
        table, phase = self._bench.evolution.experiment.table(), self._stage.phase
        section = table["phase"][phase - 1] if phase and phase <= len(table.get("phase", ())) else table
        moved = {term: weight for term, weight in self.form.weights.items() if weight != self._stage.fitness[term]}
        section["fitness"] = section.get("fitness", {}) | moved
        self.applied.emit(Experiment.from_table(table))
