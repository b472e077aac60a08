"""The Simulation menu and its toolbar."""

from functools import partial

from PySide6.QtCore import QObject, QSignalBlocker
from PySide6.QtWidgets import QComboBox, QLabel, QMainWindow, QMenu, QToolBar

from quale_core.worlds.own.world import OwnWorld
from quale_gui.canvases.view import WorldView
from quale_gui.models.player import SPEEDS
from quale_gui.models.workbench import Workbench
from quale_gui.shell.actions import ActionMaker, set_icon, steady_button
from quale_gui.shell.timeline import Timeline
from quale_gui.widgets import having


class PlaybackControls(QObject):
    def __init__(self, window: QMainWindow, bench: Workbench, view: WorldView) -> None:
        super().__init__(window)
        self._player = player = bench.player
        self._selection = bench.selection
        make = ActionMaker(window)
        self.rewind = make("To the &Start", "Go to tick 0", partial(player.seek, 0), "Home", "skip-backward")
        self.back = make("Tick &Back", "Go back one tick", partial(player.step, -1), "Left", "chevron-left")
        self.play = make("Play", "Play or pause the selected genome", self._play_or_pause, "Space", "play")
        self.forward = make("Tick &Forward", "Go on one tick", partial(player.step, 1), "Right", "chevron-right")
        self.finish = make(
            "To the &End", "Go to the last tick", lambda: player.seek(player.length), "End", "skip-forward"
        )
        tip = "Show the rest of the population: as rivals in an arena, and elsewhere faintly"
        self.crowd = make.switch("Show &Population", tip, bench.show_population, "Ctrl+P", "account-group-outline")
        self.heat = make.switch(
            "Show &Visits", "Shade an arena's cells by their visits", view.show_heat, "Ctrl+H", "blur"
        )
        tip = "Click or drag in an arena to add food, or from food to erase it"
        self.brush = make.switch("Paint F&ood", tip, view.set_painting, "Ctrl+B", "brush")
        transport = [self.rewind, self.back, self.play, self.forward, self.finish]

        self.menu = QMenu("&Simulation", window, toolTipsVisible=True)
        self.menu.addActions(transport)
        self.menu.addSeparator()
        self.menu.addAction(make("F&aster", "Play faster", partial(self._shift_speed, 1), "]"))
        self.menu.addAction(make("S&lower", "Play slower", partial(self._shift_speed, -1), "["))
        self.menu.addSeparator()
        self.menu.addAction(
            make("&Next Scenario", "Watch the next scenario", partial(self._shift_scenario, 1), "Ctrl+]")
        )
        self.menu.addAction(
            make("P&revious Scenario", "Watch the one before", partial(self._shift_scenario, -1), "Ctrl+[")
        )
        self.menu.addActions([self.crowd, self.heat, self.brush])

        self.slider = Timeline(player)
        self.tick = having(
            QLabel(), minimumWidth=window.fontMetrics().horizontalAdvance("tick 0,000/0,000") + 12, indent=6
        )
        self.speed = having(QComboBox(), toolTip="Playback speed")
        self.speed.addItems([f"{speed:,} ticks/s" for speed in SPEEDS])
        self.toolbar = having(QToolBar("Simulation", window), objectName="simulation")
        self.toolbar.addActions(transport)
        for widget in (self.slider, self.tick, self.speed):
            self.toolbar.addWidget(widget)
        steady_button(self.toolbar, self.play)

        self.slider.valueChanged.connect(player.seek)
        self.slider.sliderPressed.connect(player.pause)
        self.speed.activated.connect(lambda index: player.set_speed(SPEEDS[index]))
        player.ticked.connect(self._show_tick)
        player.state_changed.connect(self._show_state)
        bench.selection.changed.connect(self._suit_the_world)
        self._suit_the_world()
        self._show_tick()
        self._show_state()

    def _play_or_pause(self) -> None:
        if self._player.playing:
            self._player.pause()
        else:
            self._player.play()

    def _shift_speed(self, steps: int) -> None:
        self._player.set_speed(SPEEDS[min(max(SPEEDS.index(self._player.speed) + steps, 0), len(SPEEDS) - 1)])

    def _shift_scenario(self, steps: int) -> None:
        self._selection.choose_scenario((self._selection.scenario + steps) % len(self._selection.scenarios))

    def _suit_the_world(self) -> None:
        world = self._selection.subject.stage.world
        is_arena = world.is_arena
        self.crowd.setVisible(not isinstance(world, OwnWorld))
        for control in (self.rewind, self.back, self.play, self.forward, self.finish, self.slider, self.speed):
            control.setEnabled(world.has_ticks)
        if self.brush.isChecked() and not is_arena:
            self.brush.trigger()
        for action in (self.heat, self.brush):
            action.setVisible(is_arena)

    def _show_tick(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, self._player.length)
            self.slider.setPageStep(self._player.length // 10 + 1)
            self.slider.setValue(self._player.tick)
        self.tick.setText(f"tick {self._player.tick:,}/{self._player.length:,}")

    def _show_state(self) -> None:
        self.play.setText("Pause" if self._player.playing else "Play")
        set_icon(self.play, "pause" if self._player.playing else "play")
        self.speed.setCurrentIndex(SPEEDS.index(self._player.speed))
