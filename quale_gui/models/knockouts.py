"""The selected genome's knockouts, which their table and the graph share."""

from quale_core.analysis.knockouts import Knockouts, knockouts
from quale_gui.models.inquiry import Inquiry, Question
from quale_gui.models.player import Player
from quale_gui.models.selection import NO_WORLD
from quale_gui.workers.job import Job


class KnockoutMap(Inquiry[Knockouts]):
    def __init__(self, job: Job, player: Player) -> None:
        super().__init__(job, self._question)
        self.painted = self._listed = False
        self._player = player
        player.simulated.connect(self.refresh)

    def set_painted(self, painted: bool) -> None:
        self.painted = painted
        self.set_wanted(self.painted or self._listed)
        self.changed.emit()

    def set_listed(self, listed: bool) -> None:
        self._listed = listed
        self.set_wanted(self.painted or self._listed)

    def _question(self) -> Question[Knockouts] | str:
        if not self._player.outcome:
            return "The engine is loading."
        subject = self._player.outcome.subject
        if subject.probe is not None:
            return NO_WORLD
        trial = subject.genome, subject.stage, subject.experiment.general.seed
        return Question(trial, lambda crew: knockouts(*trial, crew))
