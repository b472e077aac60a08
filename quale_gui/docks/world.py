"""The canvas, with what is being watched in it."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QStackedWidget, QToolButton, QWidget

from quale_core.analysis.fork import Forked
from quale_gui.canvases.view import WorldView
from quale_gui.docks.probe import ProbePanel
from quale_gui.labels import plain_label, plain_tip
from quale_gui.models.selection import NO_WORLD
from quale_gui.models.workbench import Workbench
from quale_gui.widgets import having, stack

_MOST_SCENARIOS = 2000


class WorldDock(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._selection = bench, bench.selection
        self._listed: object = None
        self.view = WorldView(bench)
        self.title, self.verdict = plain_label(), plain_label(wrap=True)
        font = self.title.font()
        font.setBold(True)
        self.title.setFont(font)
        self.stages = _narrow_choice("The phase of the curriculum to watch it under")
        self.scenarios = _narrow_choice("The scenario to watch")
        self._bar = having(QHBoxLayout(), spacing=4)
        self._bar.setContentsMargins(6, 2, 4, 2)
        self._bar.addWidget(self.title, stretch=1)
        self._bar.addWidget(self.stages)
        self._bar.addWidget(self.scenarios)
        self.verdict.setContentsMargins(6, 3, 6, 3)
        self.probe = ProbePanel(bench)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.view)
        self._pages.addWidget(self.probe)
        stack(self, self._bar, self._pages, self.verdict, growing=self._pages)

        self.scenarios.activated.connect(self._selection.choose_scenario)
        self.stages.activated.connect(self._choose_stage)
        for signal in (self._selection.changed, self._selection.state_changed, bench.evolution.replaced):
            signal.connect(self._show_selection)
        bench.player.simulated.connect(self._show_verdict)
        self._show_selection()

    def add_tools(self, *actions: QAction) -> None:
        for action in actions:
            button = QToolButton(autoRaise=True)
            button.setDefaultAction(action)
            action.visibleChanged.connect(lambda button=button, action=action: button.setVisible(action.isVisible()))
            self._bar.addWidget(button)
            button.setVisible(action.isVisible())

    def _choose_stage(self, index: int) -> None:
        experiment = self._selection.subject.experiment
        self._selection.stop_following()
        self._selection.watch_under(experiment, experiment.stages[index])

    def _show_selection(self) -> None:
        subject = self._selection.subject
        self._pages.setCurrentWidget(self.view if subject.probe is None else self.probe)
        name = subject.experiment.general.name
        elsewhere = f", in {name}" if name != self._bench.evolution.experiment.general.name else ""
        self.title.setText(subject.title + elsewhere + (" (edited)" if self._selection.unsaved else ""))
        self.title.setToolTip(plain_tip(self.title.text()))
        if self._listed is not subject.stage:
            self._listed = subject.stage
            names = map(subject.stage.world.scenario_name, self._selection.scenarios[:_MOST_SCENARIOS])
            _offer(self.scenarios, [name[:40] for name in names])
            _offer(self.stages, [stage.title[:60] for stage in subject.experiment.stages])
        self.scenarios.setCurrentIndex(self._selection.scenario)
        self.stages.setCurrentIndex(subject.experiment.stages.index(subject.stage))

    def _show_verdict(self) -> None:
        if not (outcome := self._bench.player.outcome):
            self.verdict.clear()
        elif outcome.subject.probe is not None:
            self.verdict.setText(NO_WORLD)
        elif isinstance(outcome.recording, Forked) and not outcome.recording.broken:
            self.verdict.setText(_fork_story(outcome.recording))
        elif outcome.recording.broken:
            self.verdict.setText("An output stopped being a finite number, so this genome has no fitness.")
        else:
            behaviour = outcome.recording.world.describe(outcome.recording.measures)
            kind = "Solo fitness" if outcome.recording.world.founders > 1 else "Fitness"
            count = len(self._selection.scenarios)
            scope = f" in {count:,} scenarios. Here" if count > 1 else ""
            self.verdict.setText(f"{kind} {outcome.score.fitness:.5g}{scope}: {behaviour}.")


def _fork_story(forked: Forked) -> str:
    start, describe = f"Forked at tick {forked.fork.tick:,}.", forked.world.describe
    if forked.outputs_part is None:
        return f"{start} It never leaves its ghost: edit the genome, or clamp a node."
    world = "never" if forked.worlds_part is None else f"from {forked.worlds_part:,}"
    return (
        f"{start} Outputs differ from tick {forked.outputs_part:,}, and the world {world}. "
        f"Fork: {describe(forked.measures)}. Ghost: {describe(forked.ghost.measures)}."
    )


def _narrow_choice(tip: str) -> QComboBox:
    return having(
        QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents), toolTip=tip, maximumWidth=136
    )


def _offer(box: QComboBox, choices: list[str]) -> None:
    box.clear()
    box.addItems(choices)
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 32)
    box.setVisible(len(choices) > 1)
