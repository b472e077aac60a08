"""The Evolution menu and its toolbar."""

import secrets
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QComboBox, QLabel, QMainWindow, QMenu, QToolBar

from quale_core.runs.experiment import Experiment
from quale_core.runs.presets import preset_descriptions
from quale_gui.models.evolution import PACES
from quale_gui.models.workbench import Workbench
from quale_gui.shell.actions import ActionMaker, set_icon, steady_button
from quale_gui.shell.dialogs import Button, Dialogs
from quale_gui.shell.documents import Documents
from quale_gui.widgets import finish_typing, having


class EvolutionControls(QObject):
    def __init__(self, window: QMainWindow, bench: Workbench, documents: Documents, dialogs: Dialogs) -> None:
        super().__init__(window)
        self._dialogs = dialogs
        self._bench, self._evolution, self._documents = bench, bench.evolution, documents
        make = ActionMaker(window)
        self.evolve = make("Evolve", "Start or pause evolution", self._evolve_or_pause, "F5", "sprout")
        self.step = make("One &Generation", "Evolve one generation", self._step, "F6", "plus")
        self.step.setIconText("1 gen")
        self.reset = make(
            "&Reset", "Go back to before generation 0; the run stays on disk", self._reset, "Ctrl+R", "restart"
        )
        self.reseed = make("Reset with a New &Seed", "Start over with a random seed", self._reseed, "Ctrl+Shift+R")
        self.branch = make("&Branch from Here", "Start a new run from the selected generation", documents.branch)
        tip = "Put the selected genome and a few mutants of it into the next generation. With no run, it founds one"
        self.inject = make("Put Genome &into Population", tip, self._inject, "Ctrl+I")
        tip = "Follow the champion: keep it selected as evolution goes on"
        self.follow = make.switch("&Follow Champion", tip, self._follow, "Ctrl+J", "trophy-outline")

        self.menu = QMenu("E&volution", window, toolTipsVisible=True)
        self.menu.addActions([self.evolve, self.step, self.reset, self.reseed, self.branch, self.inject])
        self.menu.addSeparator()
        self.menu.addAction(self.follow)
        self._paces = QActionGroup(self)
        for pace in PACES:
            self._paces.addAction(
                make(pace, "How fast generations come", partial(self._evolution.set_pace, pace))
            ).setCheckable(True)
        self.menu.addMenu("&Pace").addActions(self._paces.actions())

        self.presets = having(QComboBox(), toolTip="Open a preset", placeholderText="Preset", minimumContentsLength=10)
        for index, (name, description) in enumerate(preset_descriptions().items()):
            self.presets.addItem(name)
            self.presets.setItemData(index, description, Qt.ItemDataRole.ToolTipRole)
        self.pace = having(QComboBox(), toolTip="How fast generations come")
        self.pace.addItems(list(PACES))
        self.progress = having(
            QLabel(), minimumWidth=window.fontMetrics().horizontalAdvance("gen 0000/0000") + 12, indent=6
        )
        self.toolbar = having(QToolBar("Evolution", window), objectName="evolution")
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.addWidget(self.presets)
        self.toolbar.addActions([self.evolve, self.step, self.reset])
        self.toolbar.addWidget(self.pace)
        self.toolbar.addWidget(self.progress)
        steady_button(self.toolbar, self.evolve)

        self.presets.textActivated.connect(documents.open)
        self.pace.textActivated.connect(self._evolution.set_pace)
        evolution, selection = self._evolution, bench.selection
        for signal in (evolution.state_changed, evolution.advanced, selection.state_changed, documents.settled):
            signal.connect(self._refresh)
        self._refresh()

    def _evolve_or_pause(self) -> None:
        if self._evolution.running:
            self._evolution.pause()
        elif not self._documents.saving.apply_form():
            return
        elif self._evolution.is_over:
            self._offer_to_go_on()
        else:
            self._evolution.evolve()

    def _offer_to_go_on(self) -> None:
        general, done = self._evolution.experiment.general, len(self._evolution.history)
        if done >= general.generations:
            question = f"The run has had its {general.generations:,} generations. Evolve {done:,} more?"
            change = {"generations": 2 * done}
        else:
            question, change = "The task is solved, which ends the run. Keep evolving anyway?", {}
        if self._dialogs.ask(question, Button.Yes | Button.No) == Button.Yes:
            table = self._evolution.experiment.table() | change
            if self._evolution.last and self._evolution.last.solved:
                table["stop_when_solved"] = False
            self._bench.change_experiment(Experiment.from_table(table))
            self._evolution.evolve()

    def _step(self) -> None:
        if self._documents.saving.apply_form():
            self._evolution.step()

    def _inject(self) -> None:
        finish_typing()
        if self._documents.saving.apply_form():
            self._dialogs.attempt(lambda: self._evolution.inject(self._bench.selection.genome))

    def _reset(self) -> None:
        if self._documents.saving.apply_form():
            self._bench.reset()

    def _reseed(self) -> None:
        if self._documents.saving.apply_form():
            table = self._evolution.experiment.table() | {"seed": secrets.randbelow(1_000_000)}
            self._bench.reset()
            self._bench.change_experiment(Experiment.from_table(table))

    def _follow(self, follow: bool) -> None:
        if not follow:
            self._bench.selection.stop_following()
        elif self._documents.saving.may_drop_genome():
            self._bench.follow_champion()
        self._refresh()

    def _refresh(self) -> None:
        evolution, selection = self._evolution, self._bench.selection
        self.evolve.setText("Pause" if evolution.running else "Evolve")
        set_icon(self.evolve, "pause" if evolution.running else "sprout")
        self.reset.setEnabled(evolution.last is not None or evolution.busy)
        self.branch.setEnabled(evolution.path is not None and selection.subject.generation is not None)
        self.follow.setChecked(selection.following)
        self.pace.setCurrentText(evolution.pace)
        self._paces.actions()[list(PACES).index(evolution.pace)].setChecked(True)
        if not self.presets.view().isVisible():
            self.presets.setCurrentIndex(self.presets.findText(self._bench.preset or ""))
        self.progress.setText(f"gen {len(evolution.history):,}/{evolution.experiment.general.generations:,}")
