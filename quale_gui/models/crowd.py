"""The rest of the population, kept at the tick that is on show."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from quale_core.genome.packed import chosen
from quale_core.jit.records import Ints
from quale_core.runs.playback import Crowd
from quale_core.worlds.arena.world import ArenaWorld
from quale_core.worlds.own.world import OwnWorld
from quale_core.worlds.world import State, same_kind
from quale_gui.models.evolution import Evolution
from quale_gui.models.player import Player
from quale_gui.workers.job import Job

MOST_SHOWN = 500


class Others(NamedTuple):
    state: State
    species: Ints  # the id of each agent's


class CrowdModel(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, evolution: Evolution, player: Player) -> None:
        super().__init__(parent)
        self.others: Others | None = None
        self.job = Job(self, "Simulating the population")
        self._shown = False
        self._evolution, self._player = evolution, player
        self._crowd: tuple[Crowd, Ints] | None = None
        self._tick = 0
        evolution.advanced.connect(self._gather)
        player.simulated.connect(self._gather)
        player.ticked.connect(self._catch_up)

    def set_shown(self, shown: bool) -> None:
        self._shown = shown
        self._gather()

    def _gather(self) -> None:
        last, outcome = self._evolution.last, self._player.outcome
        self.job.cancel()
        if not (
            self._shown and last and outcome and same_kind(last.stage.world, outcome.recording.world)
        ) or isinstance(last.stage.world, ArenaWorld | OwnWorld):
            self._crowd = None
            if self.others:
                self._take(None)
            return
        census = last.census
        # An even sample of the ranking covers every species in proportion.
        ranks = np.arange(0, len(census.ranking), -(-len(census.ranking) // MOST_SHOWN))
        species = np.repeat(census.species["id"], census.species["size"])[ranks]
        genomes = chosen(census.population.genomes, census.ranking[ranks])
        self._crowd = Crowd(genomes, outcome.recording.world, outcome.recording.scenario), species
        self._catch_up()

    def _catch_up(self) -> None:
        if self._crowd and not self.job.busy:
            crowd, species = self._crowd
            tick = self._tick = self._player.tick
            self.job.start(lambda crew: Others(crowd.state_at(tick, crew), species), self._take)

    def _take(self, others: Others | None) -> None:
        self.others = others
        self.changed.emit()
        if self._tick != self._player.tick:
            self._catch_up()
