"""The pictures that a user's world draws of itself, fetched from its worker without holding up the window."""

from PySide6.QtCore import QObject, Signal

from quale_core.errors import QualeError
from quale_core.jit.threads import Crew
from quale_core.runs.playback import Frame
from quale_core.worlds.own.rules import Picture
from quale_core.worlds.own.world import OwnWorld
from quale_gui.models.workbench import Workbench


class Pictures(QObject):
    """A world that draws more slowly than it is played skips ticks."""

    changed = Signal()

    def __init__(self, parent: QObject, bench: Workbench) -> None:
        super().__init__(parent)
        self.latest: Picture | None = None
        self.fault = ""  # why the world could not draw
        self._player, self._job = bench.player, bench.add_job("Drawing")
        self._world: object = None
        self._asked: Frame | None = None
        bench.player.ticked.connect(self._catch_up)

    def _catch_up(self) -> None:
        outcome, frame = self._player.outcome, self._player.frame
        world = outcome.recording.world if outcome else None
        if not (isinstance(world, OwnWorld) and world.settings == self._world):
            self._job.cancel()
            self._world, self.latest, self.fault = world and world.settings, None, ""
        if not (isinstance(world, OwnWorld) and world.found.draws and frame):
            return
        if self.fault or self._job.busy or frame is self._asked:
            return

        def fetch(crew: Crew) -> Picture | QualeError:
            try:
                return world.picture(frame.state, crew)
            except QualeError as error:
                return error

        self._asked = frame
        self._job.start(fetch, self._take)

    def _take(self, result: Picture | QualeError) -> None:
        self.latest, self.fault = (None, str(result)) if isinstance(result, QualeError) else (result, "")
        self.changed.emit()
        self._catch_up()
