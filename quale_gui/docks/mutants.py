"""Mutating the selected genome with a chosen operator and strength: once, or a dozen times to pick from."""

import secrets

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from quale_core.analysis.comparison import describe_changes
from quale_core.analysis.mutants import Mutant, ranked_mutants
from quale_core.files.numbers import short
from quale_core.jit.threads import Crew
from quale_core.neat.by_hand import Mutation
from quale_core.neat.mutation.rates import MUTATIONS
from quale_gui.docks.rows import RowList
from quale_gui.editor import commands
from quale_gui.models.selection import NO_WORLD
from quale_gui.models.workbench import Workbench
from quale_gui.widgets import button, having, row, stack

BREED_TIP = "Rank a dozen mutants of the selected genome by fitness"
_HINT = "Breed a dozen mutants, and adopt one."


class MutantsDock(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._selection, self._player = bench.selection, bench.player
        self._job = bench.add_job("Breeding mutants")
        self.operator = having(QComboBox(minimumContentsLength=12), toolTip="The engine's mutation to apply")
        self.operator.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for name, text in (*MUTATIONS.items(), (None, "As a child would be")):
            self.operator.addItem(text, name)
        self.strength = QDoubleSpinBox(prefix="strength ", minimum=0.01, maximum=20, value=1, singleStep=0.25)
        self.strength.setToolTip("Multiplies a perturbation's steps. Other operators are applied this many times")
        self.mutate_button = button("Mutate", "Mutate the selected genome once", self._mutate)
        self.breed_button = button("Breed 12", BREED_TIP, self.breed)
        self.adopt_button = button("Adopt", "Take the marked mutant as an edit of the selected genome", self._adopt)
        self.table = RowList(["Fitness", "Gain", "Change"], wide=2, excuse=_HINT)
        choices = row(self.operator, self.strength)
        choices.setStretch(0, 1)
        stack(
            self,
            choices,
            self.table,
            row(self.mutate_button, self.breed_button, None, self.adopt_button),
            growing=self.table,
        )
        self.table.opened.connect(self._adopt)
        for signal in (self.table.chosen, self._player.simulated):
            signal.connect(self._enable)
        self._selection.replaced.connect(self._forget)
        self._enable()

    @property
    def mutation(self) -> Mutation:
        self.strength.interpretText()
        return Mutation(self.operator.currentData(), self.strength.value())

    def breed(self) -> None:
        genome, _, experiment, stage, *_ = self._selection.subject
        mutation = self.mutation

        def work(crew: Crew) -> list[tuple[Mutant, str]]:
            mutants = ranked_mutants(genome, mutation, secrets.randbits(62), stage, experiment.general.seed, crew)
            return [(each, describe_changes(genome, each.genome)) for each in mutants]

        if self._selection.subject.probe is not None:
            self.table.show_rows([], NO_WORLD)
        elif self._player.outcome:
            self._selection.stop_following()
            self._job.start(work, self._show)

    def _mutate(self) -> None:
        commands.mutate(self._selection, self.mutation)

    def _adopt(self) -> None:
        if mutant := self.table.thing:
            self._selection.edit("Adopt mutant", lambda _: mutant.genome)

    def _forget(self) -> None:
        self._job.cancel()
        if self.table.things:
            self._show([])

    def _show(self, mutants: list[tuple[Mutant, str]]) -> None:
        rows = [(each, (each.fitness, short(each.gain, 2, signed=True), change)) for each, change in mutants]
        self.table.show_rows(rows, _HINT)
        self.table.mark(mutants[0][0] if mutants else None)
        self._enable()

    def _enable(self) -> None:
        # The mutations are kernels, which must not compile on this thread.
        for each in (self.mutate_button, self.breed_button):
            each.setEnabled(self._player.outcome is not None)
        self.adopt_button.setEnabled(self.table.thing is not None)
